#include "app/DragBench.h"

#include "app/Display.h"
#include "app/bench/Workloads.h"
#include "core/Error.h"
#include "core/Formatted.h"
#include "ui/window/MainWindow.h"

#include <QMouseEvent>
#include <QTimer>
#include <QWindow>

namespace raysum {
namespace {

constexpr std::array sides{256, 1024};
constexpr QSize windowSize(1920, 1080);
constexpr int warmUpMs = 1500;
constexpr int measuredMs = 4000;
constexpr int mouseIntervalMs = 4;

std::string nameOf(int side) {
    return formatted("drag-{}", side);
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

BenchRow measureDrag(MainWindow& window) {
    const Session& session = window.session();
    View& view = window.views().view(ViewName::Projection);
    const QPointF start = QRectF(view.rect()).center();
    QElapsedTimer clock;
    int pictureCount = 0;
    double lastAngleDeg = NAN;
    double lastTickMs = 0;
    double stallMs = 0;
    const auto nowMs = [&] { return static_cast<double>(clock.nsecsElapsed()) / 1e6; };

    QTimer mouse;
    QObject::connect(&view, &View::frameSwapped, &mouse, [&] {
        const Picture* picture = session.pictures().picture(PictureKind::Projection);
        const auto* request = picture != nullptr ? std::get_if<ViewRequest>(&picture->request) : nullptr;
        if (request != nullptr && std::exchange(lastAngleDeg, request->angleDeg) != request->angleDeg &&
            nowMs() > warmUpMs) {
            ++pictureCount;
        }
    });
    QObject::connect(&mouse, &QTimer::timeout, [&] {
        const double sinceLastMs = nowMs() - std::exchange(lastTickMs, nowMs());
        stallMs = lastTickMs > warmUpMs ? std::max(stallMs, sinceLastMs) : 0;
        sendMouse(view, QEvent::MouseMove, start + QPointF(nowMs() / 5, 0));
    });
    clock.start();
    sendMouse(view, QEvent::MouseButtonPress, start);
    mouse.setTimerType(Qt::PreciseTimer);
    mouse.start(mouseIntervalMs);
    waitUntil([&] { return nowMs() > warmUpMs + measuredMs; });
    const double spanMs = nowMs() - warmUpMs;
    sendMouse(view, QEvent::MouseButtonRelease, start);
    session.rethrowFailure();
    if (pictureCount == 0) {
        throw Error("the window showed no picture during the drag");
    }
    return {.ms = spanMs / pictureCount,
            .note = formatted("{:.1f} pictures/s, longest stall {:.0f} ms, {}", 1e3 * pictureCount / spanMs, stallMs,
                              session.pictures().displayPath().toStdString()),
            .stallMs = stallMs};
}

} // namespace

bool selectsOnlyDrags(std::string_view only) {
    return !only.empty() && std::ranges::any_of(sides, [&](int side) { return nameOf(side).starts_with(only); });
}

void runDragBench(const BenchOptions& options, const BackendChoice& backend, BenchReport& report,
                  const std::function<void(const BenchRow&)>& onRow) {
    const auto application = startGui();
    for (const int side : sides) {
        if (!nameOf(side).starts_with(options.only)) {
            continue;
        }
        Session session({backend.makeProjector, false});
        MainWindow window(session);
        window.resize(windowSize);
        window.show();
        session.adopt(NoiseVolume{options.size.value_or(Size3{side, side, side}), ValueType::UInt16}.make(),
                      {.angleDeg = 0});
        waitUntil([&] { return session.isSettled() && window.views().view(ViewName::Volume).isUpToDate(); });
        session.rethrowFailure();

        BenchRow& row = report.rows.emplace_back(measureDrag(window));
        row.name = nameOf(side);
        report.backend = session.pictures().picture(PictureKind::Projection)->backend;
        report.device = session.pictures().picture(PictureKind::Projection)->deviceName;
        onRow(row);
    }
}

} // namespace raysum
