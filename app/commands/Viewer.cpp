#include "app/Backends.h"
#include "app/Console.h"
#include "app/GuiApplication.h"
#include "app/commands/Commands.h"
#include "core/Error.h"
#include "core/Format.h"
#include "io/support/FileNames.h"
#include "ui/lessons/LessonBar.h"
#include "ui/window/MainWindow.h"

#include <QTimer>

#include <memory>
#include <utility>

namespace raysum {
namespace {

/// The window always has a volume: if the first source fails, the phantom takes its place, under the error.
/// A wrong call ends the program instead.
void handleFirstFailure(Session& session, std::exception_ptr& wrongCall) {
    QObject::connect(
        &session, &Session::openFailed, &session,
        [&](const QString& message, const std::exception_ptr& cause) {
            if (session.hasVolume()) {
                return;
            }
            try {
                std::rethrow_exception(cause);
            } catch (const UsageError&) {
                wrongCall = cause;
                QApplication::quit();
            } catch (const std::exception&) {
                const auto repeat = [&session, message] { session.report(Severity::Error, message); };
                QObject::connect(&session, &Session::volumeChanged, &session, repeat, Qt::SingleShotConnection);
                session.open(QString::fromUtf8(defaultSource));
            }
        },
        Qt::SingleShotConnection);
}

} // namespace

void runViewer(const ViewerSettings& settings, bool picksFrame) {
    const ViewerState& state = settings.state;
    requireUtf8Name(state.source.path); // The window keeps it among the recent files, and in saved views.
    const bool exists = sourceExists(state.source.path);
    if (!exists && state.sessionFile.empty()) {
        throw Error(formatted("{} is not a file, a folder or a command (see raysum --help)", state.source.path));
    }
    const BackendChoice choice = chooseBackend(settings.runtime);
    const auto application = startGui();
    Session session(choice, settings.runtime, settings.appearance);
    QString lastPrinted;
    QObject::connect(&session, &Session::reported, [&](Severity severity, const QString& message) {
        // An error before the first volume is printed when it is known what comes of it.
        if (severity != Severity::Note && session.hasVolume() && std::exchange(lastPrinted, message) != message) {
            (severity == Severity::Error ? printError : printWarning)(message.toStdString());
        }
    });
    std::exception_ptr wrongCall;
    handleFirstFailure(session, wrongCall);
    if (!exists) {
        session.open(QString::fromUtf8(defaultSource));
    } else if (picksFrame) {
        session.open(state);
    } else {
        session.openAfresh(state);
    }
    MainWindow window(session, loadPreferences());
    const auto saveSettings = [&window, hasWarned = std::make_shared<bool>()] {
        try {
            savePreferences(window.preferences());
        } catch (const Error& error) {
            if (!std::exchange(*hasWarned, true)) {
                printWarning(error.what());
            }
        }
    };
    QObject::connect(&window, &MainWindow::recentFilesChanged, &window, saveSettings);
    window.show();
    if (settings.appearance.demo) {
        window.lessons().start(0);
    } else if (settings.appearance.presenting) {
        QObject::connect(
            &session, &Session::volumeChanged, &session, [&] { session.setPlaying(true); }, Qt::SingleShotConnection);
    }
    if (!exists) {
        QTimer::singleShot(0, &window, [&] { window.openController().openSession(state); });
    }
    QApplication::exec();
    if (wrongCall) {
        std::rethrow_exception(wrongCall);
    }
    saveSettings();
}

} // namespace raysum
