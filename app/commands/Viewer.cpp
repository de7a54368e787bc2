#include "app/Backends.h"
#include "app/Console.h"
#include "app/GuiApplication.h"
#include "app/commands/Commands.h"
#include "core/Error.h"
#include "core/Format.h"

#include "ui/lessons/LessonBar.h"
#include "ui/window/MainWindow.h"
#include "ui/window/SettingsFile.h"

#include <QTimer>

namespace raysum {
namespace {

/// The window opens on a picture: if the first source fails, the phantom takes its place, under the error.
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

void runViewer(const Options& options) {
    const bool exists = sourceExists(options.source.path);
    if (!exists && options.sessionFile.empty()) {
        throw Error(formatted("{} is not a file, a folder or a command (see raysum --help)", options.source.path));
    }
    BackendChoice choice = chooseBackend(options);
    const auto application = startGui();
    Session session(std::move(choice));
    QString lastPrinted;
    QObject::connect(&session, &Session::reported, [&](Severity severity, const QString& message) {
        // An error before the first volume is printed when it is known what comes of it.
        if (severity != Severity::Note && session.hasVolume() && std::exchange(lastPrinted, message) != message) {
            (severity == Severity::Error ? printError : printWarning)(message.toStdString());
        }
    });
    std::exception_ptr wrongCall;
    handleFirstFailure(session, wrongCall);
    session.open(exists ? options
                        : Options{.source = {.path = std::string(defaultSource)},
                                  .backend = options.backend,
                                  .deviceMemoryMib = options.deviceMemoryMib,
                                  .theme = options.theme});

    const std::optional<QString> damage = repairSettings();
    MainWindow window(session, loadPreferences());
    if (damage) {
        // The first volume clears all messages before it.
        QObject::connect(
            &session, &Session::volumeChanged, &session, [&] { session.report(Severity::Warning, *damage); },
            Qt::SingleShotConnection);
    }
    window.show();
    if (options.demo) {
        window.lessons().start(0);
    } else if (options.presenting) {
        QObject::connect(
            &session, &Session::volumeChanged, &session, [&] { session.setPlaying(true); }, Qt::SingleShotConnection);
    }
    if (!exists) {
        QTimer::singleShot(0, &window, [&] { window.openController().openSession(options); });
    }
    QApplication::exec();
    if (wrongCall) {
        std::rethrow_exception(wrongCall);
    }
    try {
        savePreferences(window.preferences());
    } catch (const Error& error) {
        printWarning(error.what());
    }
}

} // namespace raysum
