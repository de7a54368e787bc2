#include "app/DragBench.h"

#include "app/GuiApplication.h"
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
#include <fstream>
#include <numbers>

namespace raysum {
namespace {

struct WindowWorkload {
    std::string_view name;
    int side = 0; ///< Of a volume of noise, or 0 for the default phantom.
    bool tilts = false;
    bool plays = false;
    int channelCount = 1; ///< Several have a quarter as many slices, as a microscope's stack might.
    int timeCount = 1;    ///< Likewise. Several play from the cache, as fast as they can.
    int viewCount = 0;    ///< Of a measured scan with `side` columns, whose axis is dragged.
    bool paints = false;  ///< In the middle slice of a Shepp-Logan phantom.
};

constexpr std::array<WindowWorkload, 10> windowWorkloads{{{"drag-256", 256},
                                                          {"drag-free-256", 256, true},
                                                          {"drag-free-head", 0, true},
                                                          {"drag-1024", 1024},
                                                          {"drag-free-1024", 1024, true},
                                                          {"drag-channels", 1024, true, false, 3},
                                                          {.name = "drag-axis", .side = 2048, .viewCount = 1800},
                                                          {.name = "paint", .side = 256, .paints = true},
                                                          {.name = "play-reconstruction", .plays = true},
                                                          {.name = "play-time", .side = 512, .timeCount = 8}}};
constexpr QSize windowSize(1920, 1080);
constexpr int warmUpMs = 1500;
constexpr int measuredMs = 4000;
constexpr int mouseIntervalMs = 4;

TimePoint noiseChannels(const Size3& size, int count) {
    TimePoint point;
    for (int channel = 0; channel < count; ++channel) {
        const Volume volume = NoiseVolume{size, ScalarType::UInt16}.make();
        point.channels.push_back({volume, {.stored = volume.geometry, .frameAxes = {.channelCount = count}}});
    }
    return point;
}

std::string_view bytesOf(const Array& values) {
    return {reinterpret_cast<const char*>(values.bytes()), values.byteCount()};
}

/// Not with writeImage(), whose file would get its name only when the command ends.
void writeNrrd(const std::string& path, const std::string& fields, const std::vector<std::string_view>& parts) {
    std::ofstream file(path, std::ios::binary);
    file << "NRRD0004\n" << fields << "\nendian: little\nencoding: raw\n\n";
    for (const std::string_view part : parts) {
        file << part;
    }
    if (!file.flush()) {
        throw Error(formatted("cannot write the workload's file {}", path));
    }
}

/// The same noise at each time, but starting elsewhere.
void writeNoiseSeries(const std::string& path, const Size3& size, int timeCount) {
    const Volume volume = NoiseVolume{size, ScalarType::UInt16}.make();
    const std::string_view voxels = bytesOf(volume.voxels);
    std::vector<std::string_view> parts;
    for (int time = 0; time < timeCount; ++time) {
        const std::size_t start = voxels.size() / 2 / timeCount * time * 2;
        parts.insert(parts.end(), {voxels.substr(start), voxels.substr(0, start)});
    }
    writeNrrd(path, formatted("type: uint16\ndimension: 4\nsizes: {} {} {} {}", size.x, size.y, size.z, timeCount),
              parts);
}

/// Two rows of the line integrals of some discs, over half a turn about the middle column.
void writeDiscScan(const std::string& path, std::int64_t columnCount, std::int64_t viewCount) {
    constexpr std::int64_t rowCount = 2;
    constexpr std::array<Vec3, 3> discs{{{0, 0, 0.4}, {0.2, 0.1, 0.1}, {-0.1, -0.25, 0.03}}}; // x, y and the radius
    Array scan({viewCount, rowCount, columnCount}, ScalarType::Float32);
    for (std::int64_t index = 0; float& value : scan.as<float>()) {
        const auto [line, column] = std::div(index++, columnCount);
        const std::int64_t view = line / rowCount;
        const double angle = std::numbers::pi * static_cast<double>(view) / static_cast<double>(viewCount);
        const double t = (static_cast<double>(column) + 0.5) / static_cast<double>(columnCount) - 0.5;
        value = 0;
        for (const auto& [x, y, radius] : discs) {
            const double off = t - x * std::cos(angle) + y * std::sin(angle);
            value += static_cast<float>(2 * std::sqrt(std::max(0.0, radius * radius - off * off)));
        }
    }
    writeNrrd(path, formatted("type: float\ndimension: 3\nsizes: {} {} {}", columnCount, rowCount, viewCount),
              {bytesOf(scan)});
}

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
    return plays ? static_cast<double>(displayImage->reconstructionInfo->reconstruction.rowCount)
                 : (view != nullptr ? view->circular().anglesDeg.front() : 0);
}

/// A drag that tilts swings between elevations of about 5 and 55 degrees. A scan's axis goes to and fro at one speed.
QPointF draggedBy(double ms, bool tilts, bool movesAxis) {
    constexpr double swingPixels = 400;
    return movesAxis ? QPointF(std::abs(std::remainder(ms / 5, swingPixels)), 0)
                     : QPointF(ms / 5, tilts ? 87 + 62 * std::sin(ms / 500) : 0);
}

/// A spiral, which never crosses what it has painted.
QPointF strokeAt(double ms, double sliceWidth) {
    const double radius = 0.48 * sliceWidth * std::sqrt(ms / (warmUpMs + measuredMs));
    const double angle = 2 * std::numbers::pi * radius / (0.05 * sliceWidth);
    return {radius * std::cos(angle), radius * std::sin(angle)};
}

/// While the sweep or time plays, the mouse rests.
BenchRow measureDrag(MainWindow& window, bool tilts) {
    const Session& session = window.session();
    const bool paints = draws(session.tool());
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
                      start +
                          (paints ? strokeAt(nowMs(), image.width()) : draggedBy(nowMs(), tilts, session.showsScan())));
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

bool selectsOnlyDrags(std::string_view only) {
    return !only.empty() && std::ranges::any_of(windowWorkloads, [&](const WindowWorkload& each) {
        return each.name.starts_with(only);
    });
}

void runDragBench(const BenchOptions& options, const BackendChoice& backend, BenchReport& report,
                  const Progress& progress, const std::function<void(const BenchRow&)>& onRow) {
    const auto application = startGui();
    for (std::size_t index = 0; index < windowWorkloads.size(); ++index) {
        const auto [name, side, tilts, plays, channelCount, timeCount, viewCount, paints] = windowWorkloads.at(index);
        if (!name.starts_with(options.only)) {
            continue;
        }
        progress(static_cast<double>(index) / windowWorkloads.size());
        const QTemporaryDir folder;
        Session session(backend);
        MainWindow window(session);
        window.resize(windowSize);
        window.show();
        if (viewCount > 0) {
            const std::string path = folder.filePath("scan.nrrd").toStdString();
            const Size3 size = options.size.value_or(Size3{side, side, viewCount});
            writeDiscScan(path, size.x, size.z);
            session.open({.source = {.path = path},
                          .scan = {.angles = EvenAngles{.rangeDeg = Interval{0, 180}}},
                          .measured = {.isProjections = true,
                                       .axisColumn = static_cast<double>(size.x - 1) / 2,
                                       .rings = Rings::Auto}});
        } else if (paints) {
            session.open(
                {.source = {.path = formatted("phantom:shepp-logan:{}", options.size ? options.size->x : side)}});
            waitUntil([&] { return session.isSettled(); });
            session.rethrowFailure();
            edit::startDrawing(session, Tool::Paint);
        } else if (timeCount > 1) {
            const std::string path = folder.filePath("series.nrrd").toStdString();
            writeNoiseSeries(path, options.size.value_or(Size3{side, side, side / 4}), timeCount);
            session.open({.source = {.path = path}, .scan = {.direction = Orbit{30}}});
        } else if (side > 0) {
            const Size3 size = options.size.value_or(Size3{side, side, channelCount > 1 ? side / 4 : side});
            session.setVolume(noiseChannels(size, channelCount), {.scan = {.direction = Orbit{0}}});
        } else {
            session.open({.source = {.path = std::string(defaultSource)},
                          .scan = {.direction = Orbit{0}},
                          .reconstruction = {.isShown = plays}});
        }
        waitUntil(
            [&] { return session.isSettled() && (paints || window.views().view(ViewName::Volume).isUpToDate()); });
        session.rethrowFailure();

        session.setPlaying(plays);
        if (timeCount > 1) {
            playFromCache(session);
        }
        BenchRow& row = report.rows.emplace_back(measureDrag(window, tilts));
        row.name = name;
        report.backend = session.images().displayImage(ImageRole::Projection)->backend;
        report.device = session.images().displayImage(ImageRole::Projection)->deviceName;
        onRow(row);
    }
}

} // namespace raysum
