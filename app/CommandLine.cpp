#include "app/CommandLine.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/AngleFile.h"
#include "operations/settings/SessionFile.h"

#include <algorithm>
#include <utility>

namespace raysum {
namespace {

using Words = std::span<const std::string>;

/// Takes the option at the front of `words`, and its value.
OptionText takeOption(Words& words) {
    const std::string word = words.front() == "-o" ? "--output" : words.front();
    words = words.subspan(1);
    if (!word.starts_with("--")) {
        throw UsageError(formatted("there is no option {:.60}", word));
    }
    if (const auto equals = word.find('='); equals != std::string::npos) {
        return {word.substr(2, equals - 2), word.substr(equals + 1)};
    }
    OptionText option{word.substr(2), ""};
    const auto spec = std::ranges::find(optionTable(), option.name, &OptionSpec::name);
    if (spec == optionTable().end()) {
        throw UsageError(formatted("there is no option {:.60}", word));
    }
    if (!spec->placeholder.empty()) {
        if (words.empty() || words.front().starts_with("--") || words.front() == "-o") {
            throw UsageError(formatted("{} needs a value: {}", word, spec->placeholder));
        }
        option.value = words.front();
        words = words.subspan(1);
    }
    return option;
}

bool isGiven(const Invocation& invocation, std::string_view name) {
    return std::ranges::find(invocation.options, name, &OptionText::name) != invocation.options.end();
}

void refuseTogether(const Invocation& invocation, std::string_view name,
                    std::initializer_list<std::string_view> others) {
    for (const std::string_view other : others) {
        if (isGiven(invocation, name) && isGiven(invocation, other)) {
            throw UsageError(formatted("--{} and --{} cannot be given together", name, other));
        }
    }
}

void requireWith(const Invocation& invocation, std::string_view name, std::string_view other) {
    if (isGiven(invocation, name) && !isGiven(invocation, other)) {
        throw UsageError(formatted("--{} needs --{} here", name, other));
    }
}

void checkStats(const Invocation& invocation) {
    requireWith(invocation, "slab", "axis");
    requireWith(invocation, "angle", "depth");
    requireWith(invocation, "about", "depth");
}

void checkRemap(const Invocation& invocation) {
    refuseTogether(invocation, "bin", {"matrix", "size"});
    if (!isGiven(invocation, "bin") && !(isGiven(invocation, "matrix") && isGiven(invocation, "size"))) {
        throw UsageError("remap needs --bin N, or --matrix M with --size X,Y,Z");
    }
}

/// The window keeps a beam's settings while it shows another. In a command that computes once they are a slip.
void checkBeam(const Invocation& invocation, const Options& options) {
    if (invocation.command != Command::Project && invocation.command != Command::Sinogram) {
        return;
    }
    if (options.rowCount && options.beam != BeamKind::Cone) {
        throw UsageError("--rows needs --beam cone");
    }
    for (const std::string_view name : {"source-distance", "detector-distance", "isocentre"}) {
        if (isGiven(invocation, name) && options.beam == BeamKind::Parallel) {
            throw UsageError(formatted("--{} needs --beam fan or --beam cone", name));
        }
    }
}

void checkCombination(const Invocation& invocation) {
    const Command command = invocation.command;
    const std::string_view name = commandSpec(command).name;
    const std::string_view operands = commandSpec(command).operands;
    if (operands.empty() && !invocation.source.empty()) {
        throw UsageError(formatted("{} reads no file, and does not take '{}'", name, invocation.source));
    }
    if (!operands.empty() && !operands.starts_with('[') && invocation.source.empty()) {
        throw UsageError(formatted("{} needs a SOURCE: a file, a folder or phantom:NAME", name));
    }
    if (operands.ends_with("-o OUT") && !isGiven(invocation, "output")) {
        throw UsageError(formatted("{} needs a file to write: -o OUT", name));
    }
    refuseTogether(invocation, "from", {"axis"});
    refuseTogether(invocation, "depth", {"axis", "from"});
    refuseTogether(invocation, "angle-file", {"angle-list", "angles", "range"});
    refuseTogether(invocation, "angle-list", {"angles", "range"});
    if (!isGiven(invocation, "axis") && !isGiven(invocation, "from") && isGiven(invocation, "angle")) {
        refuseTogether(invocation, "slice", {"slab"});
    }
    if (command == Command::Remap) {
        checkRemap(invocation);
    }
    if (command == Command::Sinogram) {
        refuseTogether(invocation, "slice", {"slab", "all"});
        refuseTogether(invocation, "sum-slices", {"slab", "all"});
    }
    if (command == Command::Stats) {
        checkStats(invocation);
    }
    if (command == Command::Project) {
        refuseTogether(invocation, "angle", {"slab"});
        refuseTogether(invocation, "axis", {"angle", "about", "bins", "pitch", "centre"});
        refuseTogether(invocation, "from", {"angle"});
        if (!isGiven(invocation, "beam")) {
            refuseTogether(invocation, "from", {"about", "bins", "pitch", "centre"});
        }
        if (!isGiven(invocation, "axis") && !isGiven(invocation, "angle") && !isGiven(invocation, "from")) {
            throw UsageError("project needs a direction: --axis, --angle or --from");
        }
    }
}

/// A saved view's options, without those that would override what the command line says.
Options savedOptions(const Invocation& invocation) {
    Options options = loadSession(invocation.source);
    const auto givesAny = [&](std::initializer_list<std::string_view> names) {
        return std::ranges::any_of(names, [&](std::string_view name) { return isGiven(invocation, name); });
    };
    if (givesAny({"axis", "from"}) || (givesAny({"angle", "depth"}) && (options.axis || options.from))) {
        options.axis.reset();
        options.from.reset();
        options.slab.reset();
        options.depthMm.reset();
    }
    if (givesAny({"angle", "depth"}) && options.mode == ProjectionMode::Median) {
        options.mode = ProjectionMode::Mean;
    }
    for (DisplaySettings* display : {&options.projectionDisplay, &options.sinogramDisplay}) {
        if (!display->locked && givesAny({"mode", "background", "slab", "depth", "sum-slices", "units", "mu-water"})) {
            display->window.reset();
        }
    }
    if (givesAny({"slice"}) && options.axis == options.rotationAxis) {
        options.slab.reset();
    }
    if (givesAny({"angles", "range"})) {
        options.listedAnglesDeg.clear();
    }
    if (givesAny({"about", "point"}) || (givesAny({"slab"}) && options.axis == options.rotationAxis)) {
        options.slice.reset();
    }
    return options;
}

Options startingOptions(const Invocation& invocation) {
    const bool showsViews = invocation.command == Command::Viewer || invocation.command == Command::Screenshot ||
                            invocation.command == Command::Movie;
    if (showsViews && isSessionFile(invocation.source)) {
        return savedOptions(invocation);
    }
    Options options = defaultOptions(invocation.command);
    options.source.path = invocation.source.empty() ? std::string(defaultSource) : invocation.source;
    return options;
}

std::string helpRow(const std::string& term, std::string_view meaning) {
    constexpr std::size_t column = 24;
    return term.size() < column ? formatted("  {:{}}{}\n", term, column, meaning)
                                : formatted("  {}\n  {:{}}{}\n", term, "", column, meaning);
}

} // namespace

Invocation splitArguments(std::span<const std::string> arguments) {
    Invocation invocation;
    if (!arguments.empty() && !arguments.front().empty()) {
        const auto spec = std::ranges::find(commandTable(), arguments.front(), &CommandSpec::name);
        if (spec != commandTable().end()) {
            invocation.command = spec->command;
            arguments = arguments.subspan(1);
        }
    }
    bool optionsEnded = false;
    while (!arguments.empty()) {
        const std::string& word = arguments.front();
        if (optionsEnded || !word.starts_with('-')) {
            if (std::ranges::count(commandTable(), invocation.source, &CommandSpec::name) > 0 &&
                !invocation.source.empty()) {
                throw UsageError(formatted("the command comes first: raysum {} ...", invocation.source));
            }
            if (!invocation.source.empty()) {
                throw UsageError(
                    formatted("'{}' is not a command, or '{}' is one source too many", invocation.source, word));
            }
            invocation.source = word;
        } else if (word == "--") {
            optionsEnded = true;
        } else if (word == "--help" || word == "-h") {
            invocation.wantsHelp = true;
        } else if (word == "--version") {
            invocation.wantsVersion = true;
        } else {
            invocation.options.push_back(takeOption(arguments));
            continue;
        }
        arguments = arguments.subspan(1);
    }
    return invocation;
}

Options optionsOf(const Invocation& invocation) {
    Options options = parseOptions(invocation.command, invocation.options, startingOptions(invocation));
    checkCombination(invocation);
    checkBeam(invocation, options);
    if (!options.angleFile.empty()) {
        options.listedAnglesDeg = readAngleFile(std::exchange(options.angleFile, {}));
    }
    return options;
}

std::string helpText(Command command) {
    const CommandSpec& spec = commandSpec(command);
    std::string text = formatted("usage: raysum {}{}{} [OPTION...]\n\n{}.\n", spec.name,
                                 spec.name.empty() || spec.operands.empty() ? "" : " ", spec.operands, spec.summary);
    if (spec.operands.find("SOURCE") != std::string_view::npos) {
        text += "SOURCE is a volume file, a folder of slices, or phantom:NAME[:SIZE] (head, shepp-logan, bead).\n";
    }
    if (command == Command::Viewer || command == Command::Screenshot || command == Command::Movie) {
        text += "It may also be a saved view, VIEW.json.\n";
    }
    if (command == Command::Viewer) {
        text += "\nCommands (see raysum COMMAND --help):\n";
        for (const CommandSpec& each : commandTable().subspan(1)) {
            text += helpRow(std::string(each.name), each.summary);
        }
    }
    text += "\nOptions:\n";
    for (const OptionSpec& option : optionTable()) {
        if (option.appliesTo(command) && !option.help.empty()) {
            const std::string name = option.name == "output" ? "-o, --output" : "--" + option.name;
            text += helpRow(name + " " + option.placeholder, option.help);
        }
    }
    if (command == Command::Viewer || command == Command::Screenshot || command == Command::Movie) {
        text += "\nThe options from --window to --zoom also exist for the lower views, as --slice-window,\n"
                "--sinogram-colormap and so on.\n";
    }
    return text;
}

} // namespace raysum
