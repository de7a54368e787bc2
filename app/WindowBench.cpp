#include "app/WindowBench.h"

#include "app/GuiApplication.h"
#include "app/bench/WorkloadFiles.h"
#include "app/bench/Workloads.h"
#include "core/Error.h"
#include "core/Format.h"
#include "ui/model/DrawingActions.h"
#include "ui/views/ScanMarks.h"
#include "ui/window/MainWindow.h"

#include <QMouseEvent>
#include <QTemporaryDir>
#include <QTimer>
#include <QWindow>

#include <cmath>
#include <numbers>

namespace raysum {
namespace {

enum class Gesture : std::uint8_t { Turn, Tilt, MoveAxis, Paint, PlayAngles, PlayTime };

/// A workload's own size, or the one that replaces it, and a file that it may write.
struct WorkloadInput {
    Size3 size;
    std::string path;
};

struct WindowWorkload {
    std::string_view name;
    void (*open)(Session&, const WorkloadInput&);
    Size3 size;
    Gesture gesture;
};

constexpr QSize windowSize(1920, 1080);
constexpr int warmUpMs = 1500;
constexpr int measuredMs = 4000;
constexpr int mouseIntervalMs = 4;

void sendMouse(QWidget& view, QEvent::Type type, const QPointF& at) {
    const QPointF inWindow = view.mapTo(view.window(), at);
    QMouseEvent event(type, inWindow, view.mapToGlobal(at), type == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton,
                      type == QEvent::MouseButtonRelease ? Qt::NoButton : Qt::LeftButton, Qt::NoModifier);
    QCoreApplication::sendEvent(view.window()->windowHandle(), &event);
}

void waitUntil(const std::function<bool()>& done) {
    while (!done()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

template <int channelCount>
void openNoise(Session& session, const WorkloadInput& input) {
    TimePoint point;
    for (int channel = 0; channel < channelCount; ++channel) {
        const Volume volume = NoiseVolume{input.size, ScalarType::UInt16}.make();
        point.channels.push_back({volume, {.stored = volume.geometry, .frameAxes = {.channelCount = channelCount}}});
    }
    session.setVolume(point, {.scan = {.direction = Orbit{0}}});
}

template <bool reconstructs>
void openHead(Session& session, const WorkloadInput& /*input*/) {
    session.open({.source = {.path = std::string(defaultSource)},
                  .scan = {.direction = Orbit{0}},
                  .reconstruction = {.isShown = reconstructs}});
}

/// The size's x is the number of columns, and its z that of the views.
void openDiscScan(Session& session, const WorkloadInput& input) {
    writeDiscScan(input.path, input.size.x, input.size.z);
    session.open({.source = {.path = input.path},
                  .scan = {.angles = EvenAngles{.rangeDeg = Interval{0, 180}}},
                  .measured = {.isProjections = true,
                               .axisColumn = static_cast<double>(input.size.x - 1) / 2,
                               .rings = Rings::Auto}});
}

void openDrawing(Session& session, const WorkloadInput& input) {
    session.open({.source = {.path = formatted("phantom:shepp-logan:{}", input.size.x)}});
    waitUntil([&] { return session.isSettled(); });
    session.rethrowFailure();
    edit::startDrawing(session, Tool::Paint);
}

void openSeries(Session& session, const WorkloadInput& input) {
    writeNoiseSeries(input.path, input.size, 8);
    session.open({.source = {.path = input.path}, .scan = {.direction = Orbit{30}}});
}

constexpr std::array<WindowWorkload, 10> windowWorkloads{
    {{"drag-256", openNoise<1>, {256, 256, 256}, Gesture::Turn},
     {"drag-free-256", openNoise<1>, {256, 256, 256}, Gesture::Tilt},
     {"drag-free-head", openHead<false>, {}, Gesture::Tilt},
     {"drag-1024", openNoise<1>, {1024, 1024, 1024}, Gesture::Turn},
     {"drag-free-1024", openNoise<1>, {1024, 1024, 1024}, Gesture::Tilt},
     {"drag-channels", openNoise<3>, {1024, 1024, 256}, Gesture::Tilt},
     {"drag-axis", openDiscScan, {2048, 2048, 1800}, Gesture::MoveAxis},
     {"paint", openDrawing, {256, 256, 256}, Gesture::Paint},
     {"play-reconstruction", openHead<true>, {}, Gesture::PlayAngles},
     {"play-time", openSeries, {512, 512, 128}, Gesture::PlayTime}}};

/// Starts playing, and returns once every time point is in the cache.
void playFromCache(Session& session) {
    session.change([](ViewerState& state) { state.views.timePointsPerSecond = ViewSettings::timeRateLimits.high; });
    session.setPlayingTime(true);
    waitUntil([&] { return timeOf(session) == timeCountOf(session) - 1 || !session.isPlayingTime(); });
    waitUntil([&] { return timeOf(session) < timeCountOf(session) - 1 || !session.isPlayingTime(); });
    session.rethrowFailure();
    if (std::ssize(session.document().timeCache().times()) < timeCountOf(session)) {
        throw Error("too little memory is free to keep the time points in the cache; try a smaller --size");
    }
}

/// What tells the frame on the screen from the one before: the projection's angle or time, how far the
/// reconstruction is, its error while a stroke grows, or the axis of a scan's slice.
std::optional<double> shownStep(const Session& session) {
    if (const DisplayImage* image = session.images().displayImage(ImageRole::Reconstruction);
        image != nullptr && draws(session.tool())) {
        return image->reconstructionInfo->rmsError;
    }
    if (session.showsScan()) {
        const LayerImages& slices = session.images().layerImages(ImageRole::Slice);
        return slices.empty() ? std::nullopt : std::optional(slices.front().request.ofScan->axisColumn);
    }
    if (session.isPlayingTime()) {
        return session.images().timeOf(ImageRole::Projection);
    }
    const bool plays = session.state().reconstruction.isShown;
    const DisplayImage* displayImage =
        session.images().displayImage(plays ? ImageRole::Reconstruction : ImageRole::Projection);
    if (displayImage == nullptr) {
        return std::nullopt;
    }
    const auto* view = asProjection(displayImage->request);
    return plays ? static_cast<double>(displayImage->reconstructionInfo->reconstruction.viewCount)
                 : (view != nullptr ? view->circular().anglesDeg.front() : 0);
}

/// A drag that tilts swings between elevations of about 5 and 55 degrees. A scan's axis goes to and fro at one speed.
QPointF draggedBy(double ms, Gesture gesture) {
    constexpr double swingPixels = 400;
    return gesture == Gesture::MoveAxis ? QPointF(std::abs(std::remainder(ms / 5, swingPixels)), 0)
                                        : QPointF(ms / 5, gesture == Gesture::Tilt ? 87 + 62 * std::sin(ms / 500) : 0);
}

/// A spiral, which never crosses what it has painted.
QPointF strokeAt(double ms, double sliceWidth) {
    const double radius = 0.48 * sliceWidth * std::sqrt(ms / (warmUpMs + measuredMs));
    const double angle = 2 * std::numbers::pi * radius / (0.05 * sliceWidth);
    return {radius * std::cos(angle), radius * std::sin(angle)};
}

/// While the sweep or time plays, the mouse rests.
BenchRow measureGesture(MainWindow& window, Gesture gesture) {
    const Session& session = window.session();
    const bool paints = gesture == Gesture::Paint;
    auto& view = dynamic_cast<ImageView&>(window.views().view(paints ? ViewName::Slice : ViewName::Projection));
    const QRectF image = view.viewport().imageRect();
    const QPointF start = session.showsScan() ? axisLine(session, view.viewport()).center() : image.center();
    QElapsedTimer clock;
    int frameCount = 0;
    int previewCount = 0;
    std::optional<double> lastStep;
    double lastTickMs = 0;
    double stallMs = 0;
    const auto nowMs = [&] { return static_cast<double>(clock.nsecsElapsed()) / 1e6; };

    QTimer mouse;
    QObject::connect(&view, &View::frameSwapped, &mouse, [&] {
        if (const auto step = shownStep(session); step && std::exchange(lastStep, step) != step && nowMs() > warmUpMs) {
            ++frameCount;
            const DisplayImage* projection = session.images().displayImage(ImageRole::Projection);
            previewCount += projection != nullptr && projection->preview ? 1 : 0;
        }
    });
    QObject::connect(&mouse, &QTimer::timeout, [&] {
        const double sinceLastMs = nowMs() - std::exchange(lastTickMs, nowMs());
        stallMs = lastTickMs > warmUpMs ? std::max(stallMs, sinceLastMs) : 0;
        if (!session.isPlaying() && !session.isPlayingTime()) {
            sendMouse(view, QEvent::MouseMove,
                      start + (paints ? strokeAt(nowMs(), image.width()) : draggedBy(nowMs(), gesture)));
        }
    });
    clock.start();
    if (!session.isPlaying() && !session.isPlayingTime()) {
        sendMouse(view, QEvent::MouseButtonPress, start);
    }
    mouse.setTimerType(Qt::PreciseTimer);
    mouse.start(mouseIntervalMs);
    waitUntil([&] { return nowMs() > warmUpMs + measuredMs; });
    const double spanMs = nowMs() - warmUpMs;
    sendMouse(view, QEvent::MouseButtonRelease, start);
    session.rethrowFailure();
    if (frameCount == 0 && session.showsScan()) { // Its slice has no preview, and a CPU takes seconds for a large one.
        return {.ms = spanMs, .note = "no picture during the drag; try a smaller --size", .stallMs = stallMs};
    }
    if (frameCount == 0) {
        throw Error("the window showed no new frame during the drag");
    }
    return {
        .ms = spanMs / frameCount,
        .note = formatted(
            "{:.1f} pictures/s, longest stall {:.0f} ms, {}{}", 1e3 * frameCount / spanMs, stallMs,
            session.images().displayPath(session.showsScan() ? ImageRole::Slice : ImageRole::Projection).toStdString(),
            previewCount > 0 ? formatted(", {} previews", previewCount) : ""),
        .stallMs = stallMs};
}

} // namespace

bool selectsOnlyWindow(std::string_view only) {
    return !only.empty() && std::ranges::any_of(windowWorkloads, [&](const WindowWorkload& each) {
        return each.name.starts_with(only);
    });
}

void runWindowBench(const BenchOptions& options, const BackendChoice& backend, BenchReport& report,
                    const Progress& progress, const std::function<void(const BenchRow&)>& onRow) {
    const auto application = startGui();
    for (std::size_t index = 0; index < windowWorkloads.size(); ++index) {
        const auto [name, open, size, gesture] = windowWorkloads.at(index);
        if (!name.starts_with(options.only)) {
            continue;
        }
        progress(static_cast<double>(index) / windowWorkloads.size());
        const QTemporaryDir folder;
        Session session(backend);
        MainWindow window(session);
        window.resize(windowSize);
        window.show();
        open(session, {options.size.value_or(size), folder.filePath("workload.nrrd").toStdString()});
        waitUntil([&] {
            return session.isSettled() &&
                   (gesture == Gesture::Paint || window.views().view(ViewName::Volume).isUpToDate());
        });
        session.rethrowFailure();

        session.setPlaying(gesture == Gesture::PlayAngles);
        if (gesture == Gesture::PlayTime) {
            playFromCache(session);
        }
        BenchRow& row = report.rows.emplace_back(measureGesture(window, gesture));
        row.name = name;
        report.backend = session.images().displayImage(ImageRole::Projection)->backend;
        report.device = session.images().displayImage(ImageRole::Projection)->deviceName;
        onRow(row);
    }
}

} // namespace raysum
