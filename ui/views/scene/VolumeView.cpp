#include "ui/views/scene/VolumeView.h"

#include "core/Error.h"
#include "ui/model/Edits.h"
#include "ui/picture/Wording.h"
#include "ui/views/scene/SceneMarks.h"

#include <QMouseEvent>
#include <QPainterPath>
#include <QPainterStateGuard>

#include <cmath>

namespace raysum {
namespace {

constexpr int slowRenderingMs = 50;
constexpr int settlingMs = 150;
constexpr double degreesPerPixel = 0.45;

/// The direction of a picture's own rays, which may be a step behind the controls.
Vec3 rayDirectionOf(const Picture& picture, const Setup& setup) {
    if (const auto* view = std::get_if<ViewRequest>(&picture.request)) {
        return depthDirection(view->about, view->angleDeg);
    }
    const Axis axis = std::get<AxisRequest>(picture.request).axis;
    return setup.axis == axis ? setup.rayDirection : unitVector(axis);
}

} // namespace

VolumeView::VolumeView(Session& session) : View(session, ViewName::Volume) {
    m_renderTimer.setSingleShot(true);
    connect(&m_renderTimer, &QTimer::timeout, this, &VolumeView::renderForScreen);
    connect(&session, &Session::sceneVolumeChanged, this, [this] { refresh(); });
    connect(&session, &Session::volumeChanged, this, [this] { m_rendering = {}; });
}

Scene VolumeView::scene(const Surface& surface) const {
    const QRectF area = surface.plain ? surface.rect() : surface.rect().adjusted(4, 24, -4, -4);
    return {session().volume(), session().setup().about, session().setup().beam, session().options().camera, area};
}

VolumeShot VolumeView::shot(const Surface& surface) const {
    const Scene scene = this->scene(surface);
    const VolumePreset preset = presetOf(session().options(), session().volume());
    return {session().sceneVolume(), preset, scene.forward(), scene.up(), surface.size.height() / scene.pixelsPerMm(),
            surface.pixelSize()};
}

VolumeShot VolumeView::screenShot() const {
    Surface surface = screenSurface();
    if (m_orbiting && m_rendersSlowly) {
        surface.scale = 0.4;
    }
    return shot(surface);
}

VolumeView::Rendering VolumeView::render(const VolumeShot& shot, const Progress& progress) {
    QImage image = shot.volume ? darkroom().capture(shot, progress) : QImage();
    if (scene().isMirrored()) {
        image.flip(Qt::Horizontal);
    }
    return {shot, image};
}

void VolumeView::refresh() {
    m_orbiting = m_orbiting && isDragging();
    View::refresh();
    // A screenshot's window is never on the screen, and its volume is rendered once, at the picture's own size.
    const bool onScreen = isVisible() && !window()->testAttribute(Qt::WA_DontShowOnScreen);
    if (!onScreen || !session().sceneVolume() || screenShot() == m_rendering.shot) {
        m_awaited = {};
        m_renderTimer.stop(); // An export changes the size, and changes it back.
        return;
    }
    const bool waits = !m_orbiting && m_rendersSlowly; // The old image, scaled, serves until a resize or a zoom ends.
    // A sweep changes nothing of the shot, and so must not put it off.
    if (const bool changed = std::exchange(m_awaited, screenShot()) != screenShot();
        !m_renderTimer.isActive() || (waits && changed)) {
        m_renderTimer.start(waits ? settlingMs : 0);
    }
}

void VolumeView::renderForScreen() {
    QElapsedTimer timer;
    timer.start();
    try {
        m_rendering = render(screenShot(), {});
    } catch (const Error& error) {
        m_rendering = {screenShot(), {}};
        session().report(Severity::Error, QString::fromUtf8(error.what()));
    }
    if (!m_orbiting) {
        m_rendersSlowly = timer.elapsed() > slowRenderingMs;
    }
    View::refresh();
    emit volumeRendered();
}

Stage VolumeView::stage(const Surface& surface) const {
    const Picture* projection = session().pictures().picture(PictureKind::Projection);
    if (projection == nullptr || surface.plain) {
        return emptyStage(surface);
    }
    const Vec3 ray = rayDirectionOf(*projection, session().setup());
    return pictureStage(surface, *projection,
                        scene(surface).detectorToScreen(projection->layout, ray, gantryOf(projection->request)));
}

void VolumeView::annotate(const Annotator& annotator, const Surface& surface) {
    if (!session().hasVolume()) {
        drawHeading(annotator, surface, {});
        return;
    }
    const Scene scene = this->scene(surface);
    if (surface.exported && m_exported.shot != shot(surface)) {
        m_exported = render(shot(surface), surface.progress);
    }
    const Rendering rendering = surface.exported ? m_exported : m_rendering;
    if (session().playback() != Playback::Stepped) {
        m_exported = {};
    }
    if (surface.plain) {
        drawVolume(annotator, scene, rendering, {});
        return;
    }

    const Picture* projection = session().pictures().picture(PictureKind::Projection);
    const Vec3 ray = projection != nullptr ? rayDirectionOf(*projection, session().setup()) : Vec3();
    QPolygonF detector;
    if (projection != nullptr) {
        detector = scene.detectorToScreen(projection->layout, ray, gantryOf(projection->request))
                       .map(QPolygonF(QRectF(0, 0, 1, 1)));
        annotator.polygon(detector, faded(annotator.ink().ray, 0.7F));
    }
    const SceneMarks marks(annotator, scene, session(), ray, projection);
    marks.drawBehindVolume();
    drawVolume(annotator, scene, rendering, dot(ray, scene.forward()) < 0 ? detector : QPolygonF());
    marks.drawBeforeVolume();
    marks.drawAxes(surface.rect().bottomLeft() + QPointF(42, -40));

    const Size3 size = session().volume().size();
    drawHeading(annotator, surface, sizeText(size));
}

void VolumeView::drawVolume(const Annotator& annotator, const Scene& scene, const Rendering& rendering,
                            const QPolygonF& inFront) const {
    if (rendering.image.isNull()) {
        return;
    }
    QPainter& painter = annotator.painter();
    const auto draw = [&](const QPainterPath& clip, double opacity) {
        const QPainterStateGuard guard(&painter);
        if (!clip.isEmpty()) {
            painter.setClipPath(clip);
        }
        painter.setOpacity(opacity);
        const double scale = rendering.shot.heightMm * scene.pixelsPerMm() / rendering.image.height();
        painter.translate(scene.project({}));
        painter.scale(scale, scale);
        painter.translate(-QRectF(rendering.image.rect()).center());
        // At its own size and on whole pixels, an image is drawn several times faster.
        if (const QTransform toDevice = painter.deviceTransform(); std::abs(toDevice.m11() - 1) < 1e-6) {
            const QTransform snapped = QTransform::fromTranslate(std::round(toDevice.dx()), std::round(toDevice.dy()));
            painter.setTransform(snapped * toDevice.inverted(), true);
            painter.setRenderHint(QPainter::SmoothPixmapTransform, false);
        }
        painter.drawImage(0, 0, rendering.image);
    };
    if (inFront.isEmpty()) {
        draw({}, 1);
        return;
    }
    // A detector in front of the volume lets it show through.
    QPainterPath covered;
    covered.addPolygon(inFront);
    QPainterPath open = covered;
    open.addRect(painter.transform().inverted().mapRect(QRectF(painter.window())));
    draw(open, 1);
    draw(covered, 0.3);
}

Drag VolumeView::dragFor(const QMouseEvent& press) {
    const auto orbit = [this, from = positionOf(press), start = session().options().camera](const QPointF& to) {
        const QPoint turnDeg = ((to - from) * degreesPerPixel).toPoint();
        m_orbiting = true;
        session().change([&](Options& options) {
            options.camera.azimuthDeg = wrappedDeg(start.azimuthDeg - turnDeg.x());
            options.camera.elevationDeg = std::clamp(start.elevationDeg + turnDeg.y(), -90.0, 90.0);
        });
    };
    return {orbit, [] {}};
}

void VolumeView::wheelEvent(QWheelEvent* event) {
    edit::zoomCamera(session(), std::pow(1.0015, event->angleDelta().y()));
}

} // namespace raysum
