#pragma once

#include "operations/settings/ViewerSettings.h"

namespace raysum {

/// --rulers for the `captured` view, and --slice-rulers and so on for the others.
void addRulerOptions(OptionList& list, ViewSettings& views, const ViewName& captured);

} // namespace raysum
