#pragma once

#include "operations/settings/CommandLineWriter.h"

#include <span>

namespace raysum {

/// The command that the first argument names, or else the viewer.
Command commandOf(std::span<const std::string> arguments);

/// Sorts the arguments after the program's name into an invocation for each source, with CLI11, and checks the rows'
/// rules. Nothing is applied yet. For --help and --version it prints them and returns none. Throws UsageError.
std::vector<CommandInvocation> parseCommandLine(std::span<const std::string> arguments, const OptionList& list);

} // namespace raysum
