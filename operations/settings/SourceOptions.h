#pragma once

#include "io/SourceSettings.h"
#include "operations/settings/OptionList.h"

namespace raysum {

/// What opens when no source is named.
inline constexpr std::string_view defaultSource = "phantom:head";

void addOptions(OptionList& list, SourceSettings& source);

} // namespace raysum
