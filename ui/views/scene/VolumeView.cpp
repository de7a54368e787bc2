#include "ui/views/scene/VolumeView.h"

#include "core/Error.h"
#include "operations/display/Blending.h"
#include "operations/scan/ViewerDefaults.h"
#include "ui/display/Formatting.h"
#include "ui/model/ViewActions.h"
#include "ui/views/scene/SceneAnnotations.h"

#include <QMouseEvent>
#include <QPainterPath>
#include <QPainterStateGuard>

#include <cmath>

namespace raysum {
namespace {

constexpr int slowRenderingMs = 50;
constexpr int settlingMs = 150;
constexpr double degreesPerPixel = 0.45;

/// The direction of an image's own rays, which may be a step behind the controls.
Vec3 rayDirectionOf(const DisplayImage& image, const ResolvedScan& scan) {
    if (const std::optional<ViewGeometry> view = drawnView(image)) {
        return view->centralRay();
    }
    const Axis axis = std::get<AxisProjectionRequest>(image.request).axis;
    return scan.axis == axis ? scan.rayDirection : unitVector(axis);
}

} // namespace

VolumeView::VolumeView(Session& session) : View(session, ViewName::Volume) {
    m_renderTimer.setSingleShot(true);
    connect(&m_renderTimer, &QTimer::timeout, this, &VolumeView::renderForScreen);
    connect(&session.document(), &Document::renderVolumeChanged, this, [this] { refresh(); });
    connect(&session, &Session::volumeChanged, this, [this] { m_rendering = {}; });
}

Scene VolumeView::scene(const RenderTarget& target) const {
    const QRectF area = target.plain ? target.rect() : target.rect().adjusted(4, 24, -4, -4);
    return {session().volume(), session().scan().projectionGeometry(), session().state().views.camera, area};
}

VolumeLayers VolumeView::volumeLayers(const RenderTarget& target) {
    const Scene scene = this->scene(target);
    const VolumeRenderParameters camera{.preset = presetOf(session().state().views, session().volume()),
                                        .forward = scene.forward(),
                                        .up = scene.up(),
                                        .heightMm = target.size.height() / scene.pixelsPerMm(),
                                        .size = target.pixelSize()};
    VolumeLayers layers;
    for (ShownVolume& layer : shownVolumes(session())) {
        if (isLabelMap(layer.blending)) {
            layer.renderVolume = m_labels.of(layer);
        }
        layers.add(layer, session().geometry(), camera);
    }
    return layers;
}

VolumeLayers VolumeView::screenLayers() {
    RenderTarget target = screenTarget();
    if (m_orbiting && m_rendersSlowly) {
        target.scale = 0.4;
    }
    return volumeLayers(target);
}

VolumeRendering VolumeView::render(const VolumeLayers& layers, const VolumeRendering& before,
                                   const Progress& progress) {
    VolumeRendering rendering = renderVolumes(offscreenRenderer(), layers, before, progress);
    if (scene().isMirrored()) {
        rendering.image.flip(Qt::Horizontal);
    }
    return rendering;
}

void VolumeView::refresh() {
    m_orbiting = m_orbiting && isDragging();
    View::refresh();
    // A screenshot's window is never on the screen, and its volume is rendered once, at the screenshot's own size.
    const bool onScreen = isVisible() && !window()->testAttribute(Qt::WA_DontShowOnScreen);
    const bool canRender = onScreen && session().document().renderVolume();
    const VolumeLayers layers = canRender ? screenLayers() : VolumeLayers();
    if (!canRender || layers == m_rendering.layers) {
        m_awaited = {};
        m_renderTimer.stop(); // An export changes the size, and changes it back.
        return;
    }
    // The old image, scaled, serves until a resize or a zoom ends.
    const bool waits =
        !m_orbiting && !session().isPlayingTime() && m_rendersSlowly && needsRayCast(layers, m_rendering);
    // A sweep changes none of its parameters, and so must not put it off.
    if (const bool changed = std::exchange(m_awaited, layers) != layers;
        !m_renderTimer.isActive() || (waits && changed)) {
        m_renderTimer.start(waits ? settlingMs : 0);
    }
}

void VolumeView::renderForScreen() {
    QElapsedTimer timer;
    timer.start();
    const VolumeLayers layers = screenLayers();
    const bool castsRays = needsRayCast(layers, m_rendering);
    try {
        m_rendering = render(layers, m_rendering, {});
    } catch (const Error& error) {
        m_rendering = {layers, {}, {}};
        session().report(Severity::Error, QString::fromUtf8(error.what()));
    }
    if (!m_orbiting && castsRays) {
        m_rendersSlowly = timer.elapsed() > slowRenderingMs;
        session().document().setRendersSlowly(m_rendersSlowly);
    }
    m_renderedTime = session().document().renderTime();
    View::refresh();
    emit volumeRendered();
}

int VolumeView::shownTime(const RenderTarget& target) const {
    return target.exported ? session().document().renderTime() : m_renderedTime;
}

ImageDrawState VolumeView::drawState(const RenderTarget& target) const {
    const DisplayImage* projection = session().images().displayImage(ImageRole::Projection);
    if (projection == nullptr || !target.shows(Annotation::Marks)) {
        return emptyDrawState(target);
    }
    const Vec3 ray = rayDirectionOf(*projection, session().scan());
    return imageDrawState(target, shownLayers(session(), ViewName::Projection),
                          scene(target).detectorToScreen(projection->layout, ray, drawnView(*projection)));
}

void VolumeView::annotate(const AnnotationPainter& annotator, const RenderTarget& target) {
    if (!session().hasVolume()) {
        drawHeading(annotator, target, {});
        return;
    }
    const Scene scene = this->scene(target);
    if (target.exported) {
        if (const VolumeLayers layers = volumeLayers(target); layers != m_exported.layers) {
            m_exported = render(layers, VolumeRendering(m_exported), target.progress); // Events may reset the original.
        }
    }
    const VolumeRendering rendering = target.exported ? m_exported : m_rendering;
    if (!session().isRecording()) {
        m_exported = {};
    }
    if (target.plain && !target.annotations) {
        drawVolume(annotator, scene, rendering, {});
        return;
    }

    const DisplayImage* projection = session().images().displayImage(ImageRole::Projection);
    const Vec3 ray = projection != nullptr ? rayDirectionOf(*projection, session().scan()) : Vec3();
    QPolygonF detector;
    const bool hasMarks = target.shows(Annotation::Marks);
    if (projection != nullptr && hasMarks) {
        detector =
            scene.detectorToScreen(projection->layout, ray, drawnView(*projection)).map(QPolygonF(QRectF(0, 0, 1, 1)));
        annotator.polygon(detector, faded(annotator.colors().ray, 0.7F));
    }
    const SceneAnnotations annotations(annotator, scene, session(), ray, projection);
    if (hasMarks) {
        annotations.drawBehindVolume();
    }
    drawVolume(annotator, scene, rendering, dot(ray, scene.forward()) < 0 ? detector : QPolygonF());
    if (hasMarks) {
        annotations.drawBeforeVolume();
    }
    if (target.shows(Annotation::Orientation)) {
        annotations.drawAxes(target.rect().bottomLeft() + QPointF(42, -40));
    }
    if (target.shows(Annotation::ColorBar)) {
        Legend::drawNames(annotator, target.rect().adjusted(0, 30, 0, 0), shownLayers(session(), ViewName::Slice),
                          m_tables);
    }
    if (annotator.hasChoice()) { // The camera has no perspective, so one scale holds at every depth.
        const ScaleBar bar = scaleBarOf(scene.pixelsPerMm(), target.size.width() / 2,
                                        voxelAxis(session().geometry(), Axis::X).calibrated);
        annotator.scaleBar(target.rect().bottomRight() - QPointF(bar.length + 80, 14), bar);
    }

    const Size3 size = session().volume().size();
    drawHeading(annotator, target,
                session().showsScan() ? tr("%1, from binned views").arg(sizeText(size)) : sizeText(size));
}

void VolumeView::drawVolume(const AnnotationPainter& annotator, const Scene& scene, const VolumeRendering& rendering,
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
        const double scale =
            rendering.layers.parameters.front().heightMm * scene.pixelsPerMm() / rendering.image.height();
        painter.translate(scene.project({}));
        painter.scale(scale, scale);
        painter.translate(-QRectF(rendering.image.rect()).center());
        // At its own size and on whole pixels, an image is drawn several times faster.
        if (const QTransform toDevice = painter.deviceTransform(); std::abs(toDevice.m11() - 1) < 1e-6) {
            const QTransform snapped = QTransform::fromTranslate(std::round(toDevice.dx()), std::round(toDevice.dy()));
            painter.setTransform(snapped * toDevice.inverted(), true);
            painter.setRenderHint(QPainter::SmoothPixmapTransform, false);
        }
        resetOpacity(painter);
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
    const auto orbit = [this, from = positionOf(press), start = session().state().views.camera](const QPointF& to) {
        const QPoint turnDeg = ((to - from) * degreesPerPixel).toPoint();
        m_orbiting = true;
        session().change([&](ViewerState& state) {
            state.views.camera.azimuthDeg = wrappedDeg(start.azimuthDeg - turnDeg.x());
            state.views.camera.elevationDeg = std::clamp(start.elevationDeg + turnDeg.y(), -90.0, 90.0);
        });
    };
    return {orbit, [] {}};
}

void VolumeView::wheelEvent(QWheelEvent* event) {
    edit::zoomCamera(session(), std::pow(1.0015, event->angleDelta().y()));
}

} // namespace raysum
