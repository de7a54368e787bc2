#pragma once

#include "operations/settings/OptionList.h"

namespace raysum {

/// Each option with its meaning, by subject, in the layout that the shells' completion scripts read.
std::string helpText(const OptionList& list);

/// The same with the options' names alone, so that the viewer's fits one screen.
std::string overviewText(const OptionList& list);

} // namespace raysum
