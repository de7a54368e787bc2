#pragma once

#include "operations/settings/OptionList.h"

namespace raysum {

struct Invocation {
    Command command = Command::Viewer;
    std::string source;
    std::vector<OptionText> options;
    bool wantsHelp = false;
    bool wantsVersion = false;
};

/// Sorts the words after the program's name into a command, a source and options. Throws UsageError.
Invocation splitArguments(std::span<const std::string> arguments);

/// Parses the options, checks that they make sense together, and reads the files that they name. Throws Error.
Options optionsOf(const Invocation& invocation);

std::string helpText(Command command);

} // namespace raysum
