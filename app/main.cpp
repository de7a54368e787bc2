#include "app/CommandLine.h"
#include "app/Console.h"
#include "app/Jobs.h"
#include "app/OutOfMemory.h"
#include "app/commands/Commands.h"
#include "core/Error.h"
#include "operations/settings/FilesOf.h"
#include "ui/window/Preferences.h"

#include <csignal>

namespace raysum {
namespace {

using Arguments = std::span<const std::string>;

/// A session file gives the state that the options are applied to.
void prepare(ViewerSettings& settings, const CommandInvocation& invocation) {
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

void prepare(VolumeSettings& settings, const CommandInvocation& invocation) {
    settings.source.path = invocation.source;
    if (invocation.command == Command::Remap && !isGiven(invocation.options, "bin") &&
        !isGiven(invocation.options, "matrix")) {
        throw UsageError("remap needs --bin N, or --matrix M with --size X,Y,Z");
    }
}

template <typename Settings>
void prepare(Settings& settings, const CommandInvocation& invocation) {
    if constexpr (requires { settings.source; }) {
        settings.source.path = invocation.source;
    }
}

/// Calls `run` with the settings of each source, and with its name in a batch if it takes that. Returns whether all
/// succeeded.
template <typename Settings, typename Run>
bool parseAndRun(Command command, Arguments arguments, const Run& run) {
    const auto jobOf = [&](const CommandInvocation& invocation) {
        Settings settings;
        const OptionList list = optionsOf(command, settings);
        prepare(settings, invocation);
        list.apply(invocation.options);
        list.requireEffect(invocation.options);
        return Job{filesOf(command, settings, invocation.options), [=](const std::string& batchSource) {
                       if constexpr (std::invocable<Run, Settings, std::string>) {
                           run(settings, batchSource);
                       } else {
                           run(settings);
                       }
                   }};
    };
    Settings defaults;
    const std::vector<CommandInvocation> invocations = parseCommandLine(arguments, optionsOf(command, defaults));
    if (invocations.size() > 1) {
        return runBatch(invocations, jobOf);
    }
    // The help and the version have been printed, and leave nothing to run.
    runJob(command, invocations.empty() ? Job{.run = [](const std::string&) {}} : jobOf(invocations.front()));
    return true;
}

bool run(Arguments arguments) {
    switch (const Command command = commandOf(arguments)) {
    case Command::Viewer: {
        // The settings do not tell --frame 0 from none.
        const bool picksFrame = std::ranges::any_of(
            arguments, [](const std::string& word) { return word == "--frame" || word.starts_with("--frame="); });
        return parseAndRun<ViewerSettings>(command, arguments,
                                           [=](const ViewerSettings& settings) { runViewer(settings, picksFrame); });
    }
    case Command::Screenshot:
    case Command::Movie:
        return parseAndRun<ViewerSettings>(command, arguments, std::bind_front(runCapture, command));
    case Command::Convert:
    case Command::Remap:
    case Command::Grid:
        return parseAndRun<VolumeSettings>(command, arguments, std::bind_front(runConvert, command));
    case Command::Project:
    case Command::Sinogram:
        return parseAndRun<ProjectSettings>(command, arguments, std::bind_front(runProject, command));
    case Command::Info:
        return parseAndRun<VolumeSettings>(command, arguments, &runInfo);
    case Command::Reconstruct:
        return parseAndRun<ReconstructSettings>(command, arguments, &runReconstruct);
    case Command::Stats:
        return parseAndRun<StatisticsSettings>(command, arguments, &runStats);
    case Command::Bench:
        return parseAndRun<BenchSettings>(command, arguments, &runBench);
    case Command::Doctor:
        return parseAndRun<OutputSettings>(command, arguments, &runDoctor);
    }
    return false;
}

} // namespace
} // namespace raysum

int main(int argc, char** argv) {
    // Qt would hand each few dozen rows of a shape to another thread, which takes longer than painting them. It reads
    // only the environment, and that may be changed only while there is one thread.
    qputenv("QT_NO_GUI_THREADPOOL", "1");
    using namespace raysum;
    (void)std::signal(SIGXFSZ, SIG_IGN); // A limit on the size of files is then an error, as a full disk is.
    occupyClosedStreams();
    reportFatalOutOfMemory();
    try {
        return run(std::vector<std::string>(argv + 1, argv + argc)) ? 0 : 1;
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
