#include "ui/files/Screenshot.h"

#include "app/Backends.h"
#include "app/Console.h"
#include "app/Display.h"
#include "app/commands/Commands.h"
#include "app/commands/Output.h"
#include "core/Error.h"
#include "ui/picture/SaveImage.h"

namespace raysum {
namespace {

constexpr PixelSize defaultWindowSize{1400, 900};
constexpr PixelSize defaultViewSize{1000, 800};

/// Runs the event loop until the pictures are there. Throws what the session failed with.
void settle(Session& session) {
    while (!session.isSettled()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    QCoreApplication::processEvents();
    session.rethrowFailure();
}

} // namespace

void runScreenshot(const Options& options) {
    requireOutput(options, imageFileExtensions());
    const bool wholeWindow = options.view == ViewName::Window;

    const PixelSize wanted = options.size.value_or(wholeWindow ? defaultWindowSize : defaultViewSize);
    const QSize size(wanted.width, wanted.height);
    const BackendChoice choice = chooseBackend(options);

    const auto application = startGui();
    Session session(choice);
    std::vector<std::string> warnings;
    QObject::connect(&session, &Session::reported, [&](Severity severity, const QString& message) {
        if (severity == Severity::Warning) {
            printWarning(warnings.emplace_back(message.toStdString()));
        }
    });
    session.open(options);

    const auto window = wholeWindow ? std::make_unique<MainWindow>(session) : nullptr;
    const auto view = wholeWindow ? nullptr : makeView(session, options.view);
    QWidget& widget = wholeWindow ? static_cast<QWidget&>(*window) : *view;
    widget.setAttribute(Qt::WA_DontShowOnScreen);
    widget.show();

    // Drawing is what finds out whether interop works. If it does not, the pictures are made again.
    QImage image;
    do {
        settle(session);
        image = wholeWindow ? renderWindow(*window, size, options.plain) : renderView(*view, size, options.plain);
    } while (!session.isSettled());
    saveImage(options.output, image, {Command::Screenshot, options});

    if (options.json) {
        printJson({{"backend", backendName(session.pictures().picture(PictureKind::Projection)->backend)},
                   {"display", session.pictures().displayPath()},
                   {"output", QString::fromStdString(options.output)},
                   {"peak_device_bytes", static_cast<qint64>(choice.peakDeviceBytes())},
                   {"size", QJsonArray{size.width(), size.height()}},
                   {"warnings", jsonStrings(warnings)}});
    }
}

} // namespace raysum
