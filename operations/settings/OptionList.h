#pragma once

#include "operations/OutputPath.h"
#include "operations/settings/Command.h"
#include "operations/settings/OptionParser.h"

#include <deque>

namespace raysum {

inline constexpr std::int64_t largestIndex = (std::int64_t{1} << 31U) - 1;

inline constexpr std::int64_t mostColumns = 1 << 24;

struct OptionText {
    std::string name;  ///< Without the dashes.
    std::string value; ///< Empty for a flag.

    bool operator==(const OptionText&) const = default;
};

bool isGiven(const std::vector<OptionText>& given, std::string_view name);

/// The headings of the help, in its order.
enum class Subject : std::uint8_t {
    Source,
    Direction,
    Sinogram,
    Mode,
    Detector,
    Scan,
    Reconstruction,
    Selection,
    Layers,
    Display,
    Views,
    Figure,
    Running,
    Output
};

std::string_view subjectTitle(Subject subject);

/// One row of a table, bound to the field that it sets. The command line, its help, session files and Copy as Command
/// all follow from it.
struct Option {
    std::string name;
    std::string placeholder;                            ///< Empty for a flag.
    std::string help;                                   ///< Empty for one that the help leaves out.
    std::function<void(std::string_view)> parse;        ///< Throws UsageError.
    std::function<std::optional<std::string>()> format; ///< Nothing while it is unset.

    Subject subject = Subject::Source;
    std::string alias;
    bool isRequired = false;
    std::vector<std::string> excluded;
    std::vector<std::string> needed;
    std::function<bool()> hasEffect = [] { return true; };
    std::string requirement; ///< Completes "--option needs ..." where it is given and has no effect.
    std::string waiver;

    // For an option that names a file: see OptionList::addInput() and addOutput().
    std::function<std::string()> path; ///< Empty while it is unset.
    std::string inputNoun;
    std::optional<OutputFile> output;

    Option& alsoNamed(std::string other);
    Option& required();
    /// Other options of the command line that it cannot be given with, or without.
    Option& excludes(const std::vector<std::string>& names);
    Option& needs(const std::vector<std::string>& names);
    /// The window keeps a setting that has no effect for now. In other commands such a one is not written, and with a
    /// `need` it is refused, unless the option `unlessGiven` is there too.
    Option& onlyIf(std::function<bool()> condition, std::string need = {}, std::string unlessGiven = {});
};

/// The options of one command, in the order in which they are applied. The settings must outlive it.
class OptionList {
public:
    explicit OptionList(Command command) : m_command(command) {}

    [[nodiscard]] Command command() const { return m_command; }
    [[nodiscard]] bool isFor(std::initializer_list<Command> commands) const;
    [[nodiscard]] const std::deque<Option>& options() const { return m_options; }

    /// For the options that are added from now on.
    void setSubject(Subject subject) { m_subject = subject; }

    /// For a value that is not just one field.
    template <typename T>
    Option& add(std::string name, const OptionParser<T>& parser,
                std::type_identity_t<std::function<std::optional<T>()>> get,
                std::type_identity_t<std::function<void(const T&)>> set, std::string help) {
        const auto parse = [name, parser, set = std::move(set)](std::string_view text) {
            const std::optional<T> value = parser.parse(text);
            if (!value) {
                refuseValue(name, parser.expected, text);
            }
            set(*value);
        };
        const auto format = [parser, get = std::move(get)] {
            const std::optional<T> value = get();
            return value ? std::optional(parser.format(*value)) : std::nullopt;
        };
        return m_options.emplace_back(
            Option{std::move(name), parser.placeholder, std::move(help), parse, format, m_subject});
    }

    /// `field` holds a T, an optional one, or a narrower integer.
    template <typename Field, typename T>
    Option& add(std::string name, Field& field, const OptionParser<T>& parser, std::string help) {
        return add(
            std::move(name), parser, [&field] { return std::optional<T>(field); },
            [&field](const T& value) { field = static_cast<Field>(value); }, std::move(help));
    }

    // Every option that names a file is added by one of these three. So no output replaces an input, and a saved view
    // finds the inputs that have moved with it.

    /// The `noun` is such as "the mask".
    Option& addInput(std::string name, std::string& path, std::string noun, std::string help);
    /// For a file that is read at once. Saved views and copied commands get what it holds, from another option.
    Option& addInput(std::string name, const std::function<std::string()>& path,
                     std::function<void(const std::string&)> read, std::string noun, std::string help);
    /// `kind` needs neither a path nor an option.
    Option& addOutput(std::string name, std::string& path, std::string placeholder, OutputFile kind, std::string help);

    [[nodiscard]] std::vector<std::string> inputOptions() const;

    /// The files that the options name now, and the inputs among those `given`, of which a later one may have replaced
    /// an earlier.
    [[nodiscard]] FileUse files(const std::vector<OptionText>& given = {}) const;

    /// Throws UsageError for a name that the command does not take, or a bad value. Of repeated options the last
    /// counts.
    void apply(const std::vector<OptionText>& given) const;

    /// Throws UsageError for a given option that breaks its onlyIf().
    void requireEffect(const std::vector<OptionText>& given) const;

    /// The options that turn the settings of `defaults`, the same list for other settings, into these. It applies them.
    [[nodiscard]] std::vector<OptionText> differences(const OptionList& defaults) const;

private:
    [[noreturn]] static void refuseValue(std::string_view name, std::string_view expected, std::string_view text);

    Command m_command;
    Subject m_subject = Subject::Source;
    std::deque<Option> m_options;
};

/// Each kind of settings has an addOptions(), which is its table.
template <typename Settings>
OptionList optionsOf(Command command, Settings& settings) {
    OptionList list(command);
    addOptions(list, settings);
    return list;
}

/// The command's options that differ from their defaults. The source's path is not an option.
template <typename Settings>
std::vector<OptionText> formatOptions(Command command, Settings settings) {
    Settings defaults;
    return optionsOf(command, settings).differences(optionsOf(command, defaults));
}

} // namespace raysum
