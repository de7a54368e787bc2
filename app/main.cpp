#include "app/CommandLine.h"
#include "app/Console.h"
#include "app/OutOfMemory.h"
#include "app/commands/Commands.h"
#include "core/Error.h"
#include "io/support/OutputTransaction.h"
#include "operations/settings/FilesOf.h"
#include "ui/window/Preferences.h"

#include <csignal>
#include <iostream>

namespace raysum {
namespace {

using Arguments = std::span<const std::string>;

/// Fills `settings` from the arguments, after `prepare` has seen them, and checks the files that they name. False if
/// they asked for the help or the version.
template <typename Settings>
bool parse(Command command, Arguments arguments, Settings& settings,
           const std::function<void(const CommandInvocation&)>& prepare = {}) {
    const OptionList list = optionsOf(command, settings);
    const std::optional<CommandInvocation> invocation = parseCommandLine(arguments, list);
    if (!invocation) {
        return false;
    }
    if constexpr (requires { settings.source; }) {
        settings.source.path = invocation->source;
    }
    if (prepare) {
        prepare(*invocation);
    }
    list.apply(invocation->options);
    list.requireEffect(invocation->options);
    requireSafeOutputs(filesOf(command, settings, invocation->options));
    return true;
}

/// A session file gives the state that the options are applied to.
void prepareViewer(ViewerSettings& settings, const CommandInvocation& invocation) {
    const auto gives = [&](std::string_view name) { return isGiven(invocation.options, name); };
    if (gives("angle") && gives("slice") && gives("slab") && !gives("axis") && !gives("from")) {
        throw UsageError("--slice and --slab cannot be given together at an angle");
    }
    if (invocation.command == Command::Viewer) {
        settings.appearance.theme = loadPreferences().theme;
    }
    if (isSessionFile(invocation.source)) {
        settings.state = loadSession(invocation.source);
        dropOverridden(settings.state, invocation.options);
    } else {
        settings.state.source.path = invocation.source.empty() ? std::string(defaultSource) : invocation.source;
    }
}

void requireRemapping(const CommandInvocation& invocation) {
    if (invocation.command == Command::Remap && !isGiven(invocation.options, "bin") &&
        !isGiven(invocation.options, "matrix")) {
        throw UsageError("remap needs --bin N, or --matrix M with --size X,Y,Z");
    }
}

template <typename Settings>
void parseAndRun(Command command, Arguments arguments, void (*run)(const Settings&)) {
    if (Settings settings; parse(command, arguments, settings)) {
        run(settings);
    }
}

void run(Command command, Arguments arguments) {
    switch (command) {
    case Command::Viewer:
    case Command::Screenshot:
    case Command::Movie:
        if (ViewerSettings settings;
            parse(command, arguments, settings, std::bind_front(prepareViewer, std::ref(settings)))) {
            command == Command::Viewer ? runViewer(settings) : runCapture(command, settings);
        }
        break;
    case Command::Convert:
    case Command::Remap:
    case Command::Grid:
        if (VolumeSettings settings; parse(command, arguments, settings, requireRemapping)) {
            runConvert(command, settings);
        }
        break;
    case Command::Project:
    case Command::Sinogram:
        if (ProjectSettings settings; parse(command, arguments, settings)) {
            runProject(command, settings);
        }
        break;
    case Command::Info:
        parseAndRun(command, arguments, runInfo);
        break;
    case Command::Reconstruct:
        parseAndRun(command, arguments, runReconstruct);
        break;
    case Command::Stats:
        parseAndRun(command, arguments, runStats);
        break;
    case Command::Bench:
        parseAndRun(command, arguments, runBench);
        break;
    case Command::Doctor:
        parseAndRun(command, arguments, runDoctor);
        break;
    }
}

/// A command's files get their names last, when nothing else can fail. The window's get theirs at once.
void runAndCommit(Arguments arguments) {
    const Command command = commandOf(arguments);
    std::optional<OutputTransaction> outputs;
    if (command != Command::Viewer) {
        outputs.emplace();
    }
    run(command, arguments);
    if (!std::cout.flush()) {
        throw Error("cannot write to standard output");
    }
    if (outputs) {
        outputs->commit();
    }
}

} // namespace
} // namespace raysum

int main(int argc, char** argv) {
    using namespace raysum;
    (void)std::signal(SIGXFSZ, SIG_IGN); // A limit on the size of files is then an error, as a full disk is.
    occupyClosedStreams();
    reportFatalOutOfMemory();
    try {
        runAndCommit(std::vector<std::string>(argv + 1, argv + argc));
        return 0;
    } catch (const UsageError& error) {
        printError(error.what());
        return 2;
    } catch (const std::bad_alloc&) {
        printError(outOfMemoryMessage);
    } catch (const std::exception& error) {
        printError(error.what());
    }
    return 1;
}
