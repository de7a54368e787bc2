#include "app/CommandLine.h"
#include "app/Console.h"
#include "app/commands/Commands.h"
#include "core/Error.h"
#include "ui/window/Preferences.h"

#include <csignal>
#include <iostream>

namespace raysum {
namespace {

void run(Invocation invocation) {
    if (invocation.wantsHelp) {
        std::cout << helpText(invocation.command);
        return;
    }
    if (invocation.wantsVersion) {
        printLine("raysum " RAYSUM_VERSION);
        return;
    }
    if (invocation.command == Command::Viewer && loadPreferences().theme == Theme::Light) {
        invocation.options.insert(invocation.options.begin(), {"theme", "light"});
    }
    const Options options = optionsOf(invocation);
    switch (invocation.command) {
    case Command::Viewer:
        runViewer(options);
        break;
    case Command::Info:
        runInfo(options);
        break;
    case Command::Project:
        runProject(options);
        break;
    case Command::Sinogram:
        runSinogram(options);
        break;
    case Command::Reconstruct:
        runReconstruct(options);
        break;
    case Command::Remap:
        runRemap(options);
        break;
    case Command::Grid:
        runGrid(options);
        break;
    case Command::Stats:
        runStats(options);
        break;
    case Command::Screenshot:
        runScreenshot(options);
        break;
    case Command::Movie:
        runMovie(options);
        break;
    case Command::Bench:
        runBench(options);
        break;
    case Command::Doctor:
        runDoctor(options);
        break;
    }
}

} // namespace
} // namespace raysum

int main(int argc, char** argv) {
    using namespace raysum;
    (void)std::signal(SIGXFSZ, SIG_IGN); // A limit on the size of files is then an error, as a full disk is.
    try {
        run(splitArguments(std::vector<std::string>(argv + 1, argv + argc)));
        if (!std::cout.flush()) {
            throw Error("cannot write to standard output");
        }
        return 0;
    } catch (const UsageError& error) {
        printError(error.what());
        return 2;
    } catch (const std::bad_alloc&) {
        printError("this needs more memory than is free");
    } catch (const std::exception& error) {
        printError(error.what());
    }
    return 1;
}
