#include "app/GuiApplication.h"

#include "app/Console.h"
#include "app/OutOfMemory.h"
#include "core/Error.h"
#include "ui/rendering/RenderWidget.h"

#include <algorithm>
#include <clocale>
#include <cstdlib>
#include <iostream>

namespace raysum {
namespace {

constexpr const char* noDisplay = "cannot open a window: there is no display to connect to (try xvfb-run)";

// Qt's message handler is a plain function.
std::function<int()>& failedConnection() {
    static std::function<int()> handler;
    return handler;
}

// Where it cannot connect, Qt prints a page about plugins and aborts.
void reportFailedConnection(QtMsgType type, const QMessageLogContext& /*context*/, const QString& /*message*/) {
    if (type == QtFatalMsg) {
        const int status = failedConnection()();
        std::cout.flush();
        std::_Exit(status);
    }
}

} // namespace

bool namesDisplay() {
#ifdef __linux__
    return !std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                                qEnvironmentVariableIsEmpty);
#else
    return true;
#endif
}

std::unique_ptr<QApplication> connectToDisplay(std::function<int()> failed) {
    // Qt keeps both for as long as it runs. It sees none of the real arguments, since it would claim some of them.
    static int argumentCount = 1;
    static std::array<char, 7> name{"raysum"};
    static std::array<char*, 2> arguments{name.data(), nullptr};

    failedConnection() = std::move(failed);
    prepareOpenGl();
    const QtMessageHandler usual = qInstallMessageHandler(reportFailedConnection);
    auto application = std::make_unique<QApplication>(argumentCount, arguments.data());
    qInstallMessageHandler(usual);

    // Qt has just taken the user's locale, in which libraries would read 0.5 as 0.
    (void)std::setlocale(LC_NUMERIC, "C"); // NOLINT(concurrency-mt-unsafe): no other thread has started
    QApplication::setOrganizationName("Raysum");
    QApplication::setApplicationName("Raysum");
    QApplication::setApplicationVersion(RAYSUM_VERSION);
    QApplication::setDesktopFileName("raysum");
    return application;
}

std::unique_ptr<QApplication> startGui() {
    if (!namesDisplay()) {
        throw Error(noDisplay);
    }
    auto application = connectToDisplay([] {
        printError(isNearMemoryLimit() ? outOfMemoryMessage : noDisplay);
        return 1;
    });
    if (!hasUsableOpenGl()) {
        if (isNearMemoryLimit()) {
            throw std::bad_alloc(); // The driver could not be loaded.
        }
        throw Error("this display has no OpenGL 3.2; install your graphics driver, or Mesa for software OpenGL "
                    "(see raysum doctor)");
    }
    return application;
}

} // namespace raysum
