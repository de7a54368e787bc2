#include "app/Backends.h"
#include "app/Console.h"
#include "app/Display.h"
#include "app/commands/Commands.h"
#include "core/Error.h"
#include "core/phantoms/Phantoms.h"
#include "ui/window/MainWindow.h"

#include <QFileInfo>
#include <QScreen>

#include <format>

namespace raysum {
namespace {

/// The window opens on a picture: if the first source fails, the phantom takes its place, under the error.
void fallBackToPhantom(Session& session) {
    QObject::connect(
        &session, &Session::openFailed, &session,
        [&session](const QString& message) {
            if (session.hasVolume()) {
                return;
            }
            const auto repeat = [&session, message] { session.report(Severity::Error, message); };
            QObject::connect(&session, &Session::volumeChanged, &session, repeat, Qt::SingleShotConnection);
            session.open(QString::fromUtf8(defaultSource));
        },
        Qt::SingleShotConnection);
}

} // namespace

void runViewer(const Options& options) {
    if (!isPhantom(options.source.path) && !QFileInfo::exists(QString::fromStdString(options.source.path))) {
        throw Error(std::format("{} is not a file, a folder or a command (see raysum --help)", options.source.path));
    }
    BackendChoice choice = chooseBackend(options.backend);
    const auto application = startGui();
    Session session(std::move(choice));
    QString lastPrinted;
    QObject::connect(&session, &Session::reported, [&](Severity severity, const QString& message) {
        if (severity != Severity::Note && std::exchange(lastPrinted, message) != message) {
            (severity == Severity::Error ? printError : printWarning)(message.toStdString());
        }
    });
    fallBackToPhantom(session);
    session.open(options);

    MainWindow window(session);
    window.resize(QSize(1400, 900).boundedTo(window.screen()->availableSize() * 0.95));
    window.show();
    QApplication::exec();
}

} // namespace raysum
