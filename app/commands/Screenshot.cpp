// The commands screenshot and movie, which draw with the viewer's own views.

#include "ui/window/Screenshot.h"

#include "app/Backends.h"
#include "app/Console.h"
#include "app/GuiApplication.h"
#include "app/commands/Commands.h"
#include "app/commands/Output.h"
#include "core/Error.h"
#include "io/media/MovieWriter.h"
#include "ui/display/SaveImage.h"
#include "ui/window/Movie.h"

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

/// Sets up the window, or one view, off the screen, and lets `use` draw it.
void withViews(Options options,
               const std::function<void(Session&, const Options&, const std::function<QImage()>&)>& use) {
    const bool wholeWindow = options.view == ViewName::Window;

    const PixelSize wanted = options.size.value_or(wholeWindow ? defaultWindowSize : defaultViewSize);
    const QSize size(wanted.width, wanted.height);
    options.size = wanted;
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

    settle(session);
    if (!session.scan().note.empty()) {
        printWarning(warnings.emplace_back(session.scan().note));
    }
    use(session, options, [&] {
        return wholeWindow ? renderWindow(*window, size, options.plain) : renderView(*view, size, options.plain);
    });

    if (options.json) {
        printJson({{"backend", backendName(session.images().displayImage(ImageRole::Projection)->backend)},
                   {"display", session.images().displayPath()},
                   {"output", QString::fromStdString(options.output)},
                   {"peak_device_bytes", static_cast<qint64>(choice.peakDeviceBytes())},
                   {"size", QJsonArray{size.width(), size.height()}},
                   {"warnings", jsonStrings(warnings)}});
    }
}

} // namespace

void runScreenshot(const Options& options) {
    requireOutput(options, imageFileExtensions());
    withViews(options, [&](Session& session, const Options&, const auto& draw) {
        const QImage image = drawWhenCurrent(session, draw, [&] { session.rethrowFailure(); });
        saveImage(options.output, image, {Command::Screenshot, options});
    });
}

void runMovie(const Options& options) {
    if (std::filesystem::path(options.output).has_extension()) {
        requireOutput(options, movieFileExtensions());
    }
    withViews(options, [](Session& session, const Options& sized, const auto& draw) {
        recordMovie(session, sized, draw, [&](double) { session.rethrowFailure(); });
    });
}

} // namespace raysum
