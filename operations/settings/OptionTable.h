#pragma once

#include "operations/settings/Options.h"

namespace raysum {

/// One option, declared once for the command line, its help, saved views and Copy as Command.
struct OptionSpec {
    std::string name;        ///< Without the dashes.
    std::string placeholder; ///< Empty for a flag.
    std::string help;
    std::vector<Command> commands;
    std::function<void(Options&, std::string_view)> parse;            ///< Throws UsageError.
    std::function<std::optional<std::string>(const Options&)> format; ///< Nothing for the default value.

    [[nodiscard]] bool appliesTo(Command command) const;
};

/// In the order in which options must be applied.
const std::vector<OptionSpec>& optionTable();

struct CommandSpec {
    Command command;
    std::string_view name; ///< Empty for the viewer.
    std::string_view operands;
    std::string_view summary;
};

std::span<const CommandSpec> commandTable();
const CommandSpec& commandSpec(Command command);

/// Options as a command has them before any is given.
Options defaultOptions(Command command);

struct OptionText {
    std::string name;
    std::string value; ///< Empty for a flag.

    bool operator==(const OptionText&) const = default;
};

/// Throws UsageError for a name that the command does not take, or a bad value. Of repeated options the last one
/// counts.
Options parseOptions(Command command, const std::vector<OptionText>& given);

/// The same, on top of other options than the defaults.
Options parseOptions(Command command, const std::vector<OptionText>& given, Options options);

/// The command's options that differ from their defaults. The source's path is not an option.
std::vector<OptionText> formatOptions(Command command, const Options& options);

} // namespace raysum
