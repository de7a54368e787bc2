#include "operations/settings/OptionList.h"

#include "core/Error.h"
#include "core/Format.h"

#include <algorithm>
#include <array>

namespace raysum {

bool isGiven(const std::vector<OptionText>& given, std::string_view name) {
    return std::ranges::find(given, name, &OptionText::name) != given.end();
}

std::string_view subjectTitle(Subject subject) {
    constexpr std::array titles{"Source",        "Direction",      "Sinogram",  "Mode",   "Detector",
                                "Measured scan", "Reconstruction", "Selection", "Layers", "Display",
                                "Views",         "Figure",         "Running",   "Output"};
    return titles.at(static_cast<std::size_t>(subject));
}

Option& Option::alsoNamed(std::string other) {
    alias = std::move(other);
    return *this;
}

Option& Option::required() {
    isRequired = true;
    return *this;
}

Option& Option::excludes(const std::vector<std::string>& names) {
    excluded.insert(excluded.end(), names.begin(), names.end());
    return *this;
}

Option& Option::needs(const std::vector<std::string>& names) {
    needed.insert(needed.end(), names.begin(), names.end());
    return *this;
}

Option& Option::onlyIf(std::function<bool()> condition, std::string need, std::string unlessGiven) {
    hasEffect = std::move(condition);
    requirement = std::move(need);
    waiver = std::move(unlessGiven);
    return *this;
}

bool OptionList::isFor(std::initializer_list<Command> commands) const {
    return std::ranges::count(commands, m_command) > 0;
}

void OptionList::refuseValue(std::string_view name, std::string_view expected, std::string_view text) {
    throw UsageError(formatted("--{} takes {}, not '{:.60}'", name, expected, text));
}

Option& OptionList::addInput(std::string name, std::string& path, std::string noun, std::string help) {
    Option& option = add(std::move(name), path, parser::text("FILE"), std::move(help));
    option.path = [&path] { return path; };
    option.inputNoun = std::move(noun);
    return option;
}

Option& OptionList::addInput(std::string name, const std::function<std::string()>& path,
                             std::function<void(const std::string&)> read, std::string noun, std::string help) {
    Option& option =
        add(std::move(name), parser::text("FILE"), [] { return std::nullopt; }, std::move(read), std::move(help));
    option.path = path;
    option.inputNoun = std::move(noun);
    return option;
}

Option& OptionList::addOutput(std::string name, std::string& path, std::string placeholder, OutputFile kind,
                              std::string help) {
    Option& option = add(std::move(name), path, parser::text(std::move(placeholder)), std::move(help));
    option.path = [&path] { return path; };
    option.output = std::move(kind);
    return option;
}

std::vector<std::string> OptionList::inputOptions() const {
    std::vector<std::string> names;
    for (const Option& option : m_options) {
        if (!option.inputNoun.empty()) {
            names.push_back(option.name);
        }
    }
    return names;
}

FileUse OptionList::files(const std::vector<OptionText>& given) const {
    FileUse files;
    for (const Option& option : m_options) {
        const std::string path = option.path ? option.path() : std::string();
        if (path.empty()) {
            continue;
        }
        if (option.output) {
            OutputFile& output = files.outputs.emplace_back(*option.output);
            output.path = path;
            output.option = option.alias.empty() ? "--" + option.name : option.alias;
            continue;
        }
        files.inputs.push_back({path, option.inputNoun});
        for (const OptionText& text : given) {
            if (text.name == option.name && text.value != path) {
                files.inputs.push_back({text.value, option.inputNoun});
            }
        }
    }
    return files;
}

void OptionList::apply(const std::vector<OptionText>& given) const {
    for (const OptionText& text : given) {
        if (std::ranges::count(m_options, text.name, &Option::name) == 0) {
            const std::string_view name = m_command == Command::Viewer ? "the viewer" : commandSpec(m_command).name;
            throw UsageError(formatted("{} has no option --{:.60}", name, text.name));
        }
    }
    for (const Option& option : m_options) {
        for (const OptionText& text : given) {
            if (text.name == option.name) {
                option.parse(text.value);
            }
        }
    }
}

void OptionList::requireEffect(const std::vector<OptionText>& given) const {
    for (const Option& option : m_options) {
        if (!showsViews(m_command) && !option.requirement.empty() && isGiven(given, option.name) &&
            !isGiven(given, option.waiver) && !option.hasEffect()) {
            throw UsageError(formatted("--{} needs {}", option.name, option.requirement));
        }
    }
}

std::vector<OptionText> OptionList::differences(const OptionList& defaults) const {
    std::vector<OptionText> texts;
    for (auto other = defaults.m_options.begin(); const Option& option : m_options) {
        const std::optional<std::string> text = option.format();
        // Two options can reach the same field, as --window and --slice-window do.
        if (text && text != other->format() && (showsViews(m_command) || option.hasEffect())) {
            other->parse(*text);
            texts.push_back({option.name, *text});
        }
        ++other;
    }
    return texts;
}

} // namespace raysum
