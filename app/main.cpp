#include "app/CommandLine.h"
#include "app/Console.h"
#include "app/commands/Commands.h"
#include "core/Error.h"
#include "ui/window/Preferences.h"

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
        return runViewer(options);
    case Command::Info:
        return runInfo(options);
    case Command::Project:
        return runProject(options);
    case Command::Sinogram:
        return runSinogram(options);
    case Command::Reconstruct:
        return runReconstruct(options);
    case Command::Remap:
        return runRemap(options);
    case Command::Grid:
        return runGrid(options);
    case Command::Stats:
        return runStats(options);
    case Command::Screenshot:
        return runScreenshot(options);
    case Command::Movie:
        return runMovie(options);
    case Command::Bench:
        return runBench(options);
    default:
        throw std::logic_error("the command has no code");
    }
}

} // namespace
} // namespace raysum

int main(int argc, char** argv) {
    using namespace raysum;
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
