#include "app/CommandLine.h"

#include "app/Help.h"
#include "core/Error.h"
#include "core/Format.h"
#include "operations/Batch.h"

#include <CLI/CLI.hpp>

#include <iostream>

namespace raysum {
namespace {

void declare(CLI::App& app, const OptionList& list) {
    for (const Option& row : list.options()) {
        const auto isNoOption = [&row](const std::string& value) {
            return value.starts_with("--") || value == "-o" ? "it needs a value, " + row.placeholder : std::string();
        };
        const std::string names = "--" + row.name + (row.alias.empty() ? "" : "," + row.alias);
        CLI::Option* option = row.placeholder.empty() ? app.add_flag(names) : app.add_option(names)->check(isNoOption);
        option->required(row.isRequired);
        // Otherwise the option that was taken for a value would be reported as missing.
        option->callback_priority(CLI::CallbackPriority::PreRequirementsCheck);
        option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }
    for (const Option& row : list.options()) {
        CLI::Option* option = app.get_option("--" + row.name);
        for (const std::string& name : row.excluded) {
            if (CLI::Option* other = app.get_option_no_throw("--" + name)) {
                option->excludes(other);
            }
        }
        for (const std::string& name : row.needed) {
            option->needs(app.get_option("--" + name));
        }
    }
}

std::vector<std::string> operandsOf(const CLI::App& app, const CommandSpec& spec) {
    std::vector<std::string> operands;
    for (bool optionsEnded = false; const std::string& word : app.remaining()) {
        if (optionsEnded || !word.starts_with('-')) {
            operands.push_back(word);
        } else if (word != "--") {
            throw UsageError(formatted("{} has no option {:.60}", spec.name.empty() ? "the viewer" : spec.name, word));
        } else {
            optionsEnded = true;
        }
    }
    return operands;
}

/// At least one, which is empty where none is given.
std::vector<std::string> sourcesOf(const std::vector<std::string>& operands, const CommandSpec& spec) {
    if (operands.size() > 1 && takesSeveralSources(spec.command)) {
        if (std::ranges::count(operands, "") > 0) {
            throw UsageError("one of the sources has an empty name");
        }
        return operands;
    }
    if (operands.size() > 1) {
        throw UsageError(
            std::ranges::count(commandTable(), operands[0], &CommandSpec::name) > 0
                ? formatted("the command comes first: raysum {} ...", operands[0])
                : formatted("'{}' is not a command, or '{}' is one source too many", operands[0], operands[1]));
    }
    const std::string source = operands.empty() ? "" : operands.front();
    if (spec.operands.empty() && !source.empty()) {
        throw UsageError(formatted("{} reads no file, and does not take '{}'", spec.name, source));
    }
    if (!spec.operands.empty() && !spec.operands.starts_with('[') && source.empty()) {
        throw UsageError(formatted("{} needs a SOURCE: a file, a folder or phantom:NAME", spec.name));
    }
    return {source};
}

} // namespace

Command commandOf(std::span<const std::string> arguments) {
    const auto spec = std::ranges::find(commandTable(), arguments.empty() ? "" : arguments.front(), &CommandSpec::name);
    return spec != commandTable().end() ? spec->command : Command::Viewer;
}

std::vector<CommandInvocation> parseCommandLine(std::span<const std::string> arguments, const OptionList& list) {
    const CommandSpec& spec = commandSpec(list.command());
    CLI::App app;
    app.set_help_flag("-h,--help");
    app.set_help_all_flag("--help-all");
    app.set_version_flag("--version", "raysum " RAYSUM_VERSION);
    declare(app, list);
    // Not a positional option, whose values CLI11 would split at brackets.
    app.allow_extras();
    try {
        app.parse(std::vector(arguments.rbegin(), arguments.rend() - (spec.name.empty() ? 0 : 1)));
    } catch (const CLI::CallForHelp&) {
        std::cout << (list.command() == Command::Viewer ? overviewText(list) : helpText(list));
        return {};
    } catch (const CLI::CallForAllHelp&) {
        std::cout << helpText(list);
        return {};
    } catch (const CLI::Success& request) {
        app.exit(request);
        return {};
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what());
    }
    const std::vector<std::string> sources = sourcesOf(operandsOf(app, spec), spec);
    CommandInvocation invocation{list.command()};
    for (const Option& row : list.options()) {
        for (const std::string& value : app.get_option("--" + row.name)->results()) {
            invocation.options.push_back({row.name, row.placeholder.empty() && value == "true" ? "" : value});
        }
    }
    std::vector<CommandInvocation> invocations;
    for (const std::string& source : sources) {
        invocation.source = source;
        const bool isNamed = takesSeveralSources(spec.command) && !source.empty();
        invocations.push_back(isNamed ? withSourceName(invocation, list, sources.size() > 1) : invocation);
    }
    return invocations;
}

} // namespace raysum
