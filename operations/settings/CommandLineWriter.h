#pragma once

#include "operations/settings/OptionList.h"

namespace raysum {

/// A command line, sorted into its parts.
struct CommandInvocation {
    Command command = Command::Viewer;
    std::string source;
    std::vector<OptionText> options;
    std::vector<std::string> inputOptions; ///< The names of those that name a file to read.
};

/// The command line that gives these settings.
template <typename Settings>
CommandInvocation invocationOf(Command command, const std::string& source, Settings settings) {
    return {command, source, formatOptions(command, settings), optionsOf(command, settings).inputOptions()};
}

/// A line for a POSIX shell that works from any folder.
std::string commandText(CommandInvocation invocation);

/// The same with no folder in it, for a file that others will get.
std::string sharedCommandText(CommandInvocation invocation);

} // namespace raysum
