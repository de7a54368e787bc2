#pragma once

#include "core/display/DisplaySettings.h"
#include "operations/settings/OptionList.h"

namespace raysum {

/// For an image that has no channels.
void addDisplayOptions(OptionList& list, DisplaySettings& display);

/// All of them but --window. `display` is asked each time, since another option may say which view is meant. With a
/// prefix, such as "slice-", the help leaves them out.
void addColorAndZoomOptions(OptionList& list, const std::function<DisplaySettings&()>& display,
                            const std::string& prefix);

} // namespace raysum
