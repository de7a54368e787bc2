#include "app/Help.h"

#include "core/Format.h"
#include "core/phantoms/Phantoms.h"
#include "operations/Batch.h"

#include <map>
#include <utility>

namespace raysum {
namespace {

std::string helpRow(std::string_view term, std::string_view meaning, std::size_t column = 24) {
    return term.size() < column ? formatted("  {:{}}{}\n", term, column, meaning)
                                : formatted("  {}\n  {:{}}{}\n", term, "", column, meaning);
}

constexpr std::size_t narrowColumn = 16;

std::string introduction(const CommandSpec& spec) {
    std::string text = formatted("usage: raysum {}{}{} [OPTION...]\n\n{}.\n", spec.name,
                                 spec.name.empty() || spec.operands.empty() ? "" : " ", spec.operands, spec.summary);
    if (spec.operands.find("SOURCE") != std::string_view::npos) {
        std::string names;
        for (const PhantomInfo& phantom : phantoms()) {
            names += formatted("{}{}", names.empty() ? "" : ", ", phantom.name);
        }
        text += formatted("SOURCE is a file, a folder of slices, {}or phantom:NAME[:SIZE] ({}).\n",
                          showsViews(spec.command) ? "a saved view, " : "", names);
    }
    if (takesSeveralSources(spec.command)) {
        text += "With several sources, {name} in a file's name stands for each one's name without its extensions.\n";
    }
    if (spec.command == Command::Viewer) {
        text += "\nCommands (see raysum COMMAND --help):\n";
        for (const CommandSpec& each : commandTable().subspan(1)) {
            text += helpRow(each.name, each.summary, narrowColumn);
        }
    }
    return text;
}

std::map<Subject, std::vector<const Option*>> bySubject(const OptionList& list) {
    std::map<Subject, std::vector<const Option*>> groups;
    for (const Option& option : list.options()) {
        if (!option.help.empty()) {
            groups[option.subject].push_back(&option);
        }
    }
    return groups;
}

} // namespace

std::string helpText(const OptionList& list) {
    std::string text = introduction(commandSpec(list.command()));
    for (const auto& [subject, options] : bySubject(list)) {
        text += formatted("\n{}:\n", subjectTitle(subject));
        for (const Option* option : options) {
            const std::string shortName = option->alias.size() == 2 ? option->alias + ", " : "";
            text += helpRow(formatted("{}--{} {}", shortName, option->name, option->placeholder), option->help);
        }
    }
    if (showsViews(list.command())) {
        text += "\nThe options under Display also exist for the other views, as --slice-window, --sinogram-colormap "
                "and so on.\n";
    }
    return text;
}

std::string overviewText(const OptionList& list) {
    constexpr std::size_t lineLength = 120;
    std::string text = introduction(commandSpec(list.command())) + "\nOptions (see raysum --help-all):\n";
    for (const auto& [subject, options] : bySubject(list)) {
        std::string line = formatted("  {:{}}", subjectTitle(subject), narrowColumn - 1);
        for (const Option* option : options) {
            if (line.size() + option->name.size() + 3 > lineLength) {
                text += std::exchange(line, std::string(narrowColumn + 1, ' ')) + '\n';
            }
            line += " --" + option->name;
        }
        text += line + '\n';
    }
    return text;
}

} // namespace raysum
