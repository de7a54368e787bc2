#include "ui/views/ImageView.h"

#include "ui/display/LayerReadout.h"
#include "ui/display/Magnification.h"
#include "ui/model/ScanActions.h"
#include "ui/model/ShownLayers.h"
#include "ui/model/ViewActions.h"
#include "ui/views/Gestures.h"
#include "ui/views/ScanMarks.h"

#include <QMouseEvent>
#include <QPainterStateGuard>

#include <cmath>

namespace raysum {
namespace {

constexpr double headingHeight = 30;
constexpr double footHeight = 28;
constexpr double bareMargin = 12;

} // namespace

ImageView::ImageView(Session& session, ViewName name) : View(session, name) {}

const DisplayImage* ImageView::displayImage() const {
    return session().images().displayImage(imageRoleOf(name()));
}

Viewport ImageView::viewport(const RenderTarget& target) const {
    return viewport(target, Legend(shownLayers(session(), name()), target.size.width()));
}

Viewport ImageView::viewport(const RenderTarget& target, const Legend& legend) const {
    const QMarginsF around = margins(target, legend.width());
    return {displayImage()->layout, display().zoom,
            target.rect().adjusted(around.left(), around.top(), -around.right(), -around.bottom()),
            !target.plain && target.shows(Annotation::Marks) ? fill() : 1};
}

QMarginsF ImageView::margins(const RenderTarget& target, double legendRoom) const {
    if (target.plain) {
        return {};
    }
    const bool hasScales = target.shows(Annotation::ScaleBar);
    const double unitRoom = hasScales && !displayImage()->layout.spatial ? 80 : bareMargin; // Of a sinogram's t.
    return {hasScales ? leftMargin() : bareMargin, target.shows(Annotation::Title) ? headingHeight : bareMargin,
            target.shows(Annotation::ColorBar) ? legendRoom : unitRoom, hasScales ? footHeight : bareMargin};
}

ImageDrawState ImageView::drawState(const RenderTarget& target) const {
    if (displayImage() == nullptr) {
        return emptyDrawState(target);
    }
    std::vector<ShownLayer> layers = shownLayers(session(), name());
    const Viewport port = viewport(target, Legend(layers, target.size.width()));
    ImageDrawState state = imageDrawState(target, std::move(layers), port.textureToScreen());
    // Blending would make a sinogram of few angles look like one of many.
    constexpr double leastRowPixels = 6;
    state.nearest =
        state.nearest || (!port.layout().spatial &&
                          port.imageRect().height() >= leastRowPixels * static_cast<double>(port.layout().rows.count));
    state.clip = QTransform::fromScale(1 / target.size.width(), 1 / target.size.height()).mapRect(port.area());
    return state;
}

void ImageView::annotate(const AnnotationPainter& annotator, const RenderTarget& target) {
    if (target.plain) {
        if (target.annotations && displayImage() != nullptr) {
            drawInsets(annotator.painter(), target);
        }
        return;
    }
    if (displayImage() == nullptr) {
        drawHeading(annotator, target, {});
        if (session().hasVolume() && !session().images().isPending(imageRoleOf(name()))) {
            annotator.text(target.rect().center(), Qt::AlignCenter, tr("Stopped. Any change starts it again."),
                           annotator.colors().faint);
        }
        return;
    }
    drawHeading(annotator, target, headingDetail());
    const std::vector<ShownLayer> layers = shownLayers(session(), name());
    const Legend legend(layers, target.size.width());
    const Viewport port = viewport(target, legend);
    drawMarks(annotator, port, target, layers.size());
    drawScales(annotator, port);
    drawRulers(annotator, port, target);
    if (displayImage()->preview) {
        annotator.label(port.area().topLeft() + QPointF(6, 4), Qt::AlignLeft | Qt::AlignTop, tr("Preview"),
                        annotator.colors().ray);
    }
    if (name() == ViewName::Projection && !session().scan().detectorNote.empty() && target.shows(Annotation::Marks)) {
        annotator.label(port.area().bottomLeft() + QPointF(6, -4), Qt::AlignLeft | Qt::AlignBottom,
                        tr("Close source: corners may be cut off"), annotator.colors().faint);
    }
    if (target.shows(Annotation::ColorBar)) {
        legend.draw(annotator, port.area(), legendTitles(layers), m_tables);
    }
}

void ImageView::drawMarks(const AnnotationPainter& annotator, const Viewport& port, const RenderTarget& target,
                          std::size_t layerCount) const {
    // In a figure of colours, the line of a slice that nobody chose would pass for data.
    const ViewerState& state = session().state();
    const bool isFigure =
        target.isAlone && name() == ViewName::Projection && (layerCount > 1 || displayImage()->depthCoding);
    if (target.shows(Annotation::Marks) && (!isFigure || state.scan.slice || state.cursor != Cursor())) {
        const QPainterStateGuard guard(&annotator.painter());
        // Marks around a whole image may use the margins.
        const bool usesMargins = !target.plain && port.area().contains(port.imageRect()) && fill() < 1;
        annotator.painter().setClipRect(usesMargins ? port.area().adjusted(-12, -14, 0, 22) : port.area());
        drawAnnotations(annotator, port);
        if (session().showsScan()) {
            drawScanMarks(annotator, port, session(), name());
        }
    }
}

void ImageView::drawRulers(const AnnotationPainter& annotator, const Viewport& port, const RenderTarget& target) {
    if (target.shows(Annotation::Marks) || target.shows(Annotation::Rulers)) {
        m_rulers.draw(annotator, port, *displayImage(), target);
        drawLineProfile(annotator, port);
    }
}

Legend::Titles ImageView::legendTitles(const std::vector<ShownLayer>& layers) const {
    if (session().showsScan()) {
        return {.quantities = {scanQuantityTitle(session(), name())}};
    }
    std::vector<QString> quantities(layers.size());
    for (const Layer& layer : session().document().layers()) {
        if (const DisplayImage* image = imageOf(session(), name(), layer)) {
            if (const auto shown = std::ranges::find(layers, image->result, &ShownLayer::values);
                shown != layers.end()) {
                quantities[shown - layers.begin()] = quantityTitle(*layer.volume, brightnessRequest(image->request));
            }
        }
    }
    const auto* along = std::get_if<AxisProjectionRequest>(&displayImage()->request);
    return {.quantities = std::move(quantities),
            .depthCalibrated = along != nullptr ? voxelAxis(session().geometry(), along->axis).calibrated
                                                : displayImage()->layout.columns.calibrated};
}

void ImageView::drawScales(const AnnotationPainter& annotator, const Viewport& viewport) const {
    annotator.scaleBar(viewport, magnificationOf(*displayImage()));
    annotator.orientationLetters(viewport);
}

void ImageView::drawLineProfile(const AnnotationPainter& annotator, const Viewport& viewport) {
    // One read for each sample would be too slow on the GPU, so a line has asked for the values on the host.
    if (!display().line || displayImage()->result->memory() != MemorySpace::Host) {
        m_lineProfile.reset();
        return;
    }
    if (!m_lineProfile || !m_lineProfile->isOf(*displayImage(), *display().line)) {
        m_lineProfile.emplace(*displayImage(), *display().line);
    }
    const QPainterStateGuard guard(&annotator.painter());
    annotator.painter().setClipRect(viewport.area());
    m_lineProfile->draw(annotator, viewport);
}

Drag ImageView::dragFor(const QMouseEvent& press) {
    const QPointF from = positionOf(press);
    if (displayImage() == nullptr || !viewport().area().contains(from)) {
        return {};
    }
    if (press.button() == Qt::RightButton) {
        return gesture::windowAndLevel(session(), *this, from);
    }
    if (press.button() != Qt::LeftButton || press.modifiers().testFlag(Qt::ControlModifier)) {
        return gesture::pan(session(), *this, from);
    }
    if (press.modifiers().testFlag(Qt::ShiftModifier) || session().tool() == Tool::Line) {
        return gesture::drawLine(session(), *this, from);
    }
    const std::optional<Drag> ofRuler = m_rulers.dragFor(viewport(), from);
    return ofRuler ? *ofRuler : pick(from);
}

void ImageView::refresh() {
    View::refresh();
    reportReadout();
}

void ImageView::reportReadout() {
    // Each layer's value is a copy from the device, which a drag cannot afford at every move of the mouse.
    m_readoutThrottle.run([this] { probeCursor(); });
    if (!isDragging()) {
        m_readoutThrottle.flush();
    }
}

void ImageView::probeCursor() const {
    if (m_cursor) {
        const bool inside = displayImage() != nullptr && viewport().area().contains(*m_cursor);
        const QString readout = inside ? layersReadoutText(session(), name(), viewport().toData(*m_cursor)) : QString();
        emit session().cursorValueChanged(readout);
        if (inside && readout.isEmpty() && viewport().imageRect().contains(*m_cursor)) {
            session().images().recomputeLost(); // The value could not be read.
        }
    }
}

void ImageView::mouseMoveEvent(QMouseEvent* event) {
    m_cursor = positionOf(*event);
    View::mouseMoveEvent(event);
    reportReadout();
    if (!isDragging() && displayImage() != nullptr) {
        const Viewport port = viewport();
        const Qt::CursorShape shape = m_rulers.isAt(port, *m_cursor) ? Qt::SizeAllCursor : cursorAt(*m_cursor);
        setCursor(port.area().contains(*m_cursor) ? shape : Qt::ArrowCursor);
    }
}

void ImageView::resizeEvent(QResizeEvent* event) {
    leaveEvent(event); // The cursor is no longer where it was in the image.
    View::resizeEvent(event);
}

void ImageView::leaveEvent(QEvent* /*event*/) {
    m_cursor.reset();
    emit session().cursorValueChanged({});
}

void ImageView::wheelEvent(QWheelEvent* event) {
    if (displayImage() == nullptr) {
        return;
    }
    if (!event->modifiers().testFlag(Qt::ShiftModifier)) {
        zoomBy(std::pow(1.0015, event->angleDelta().y()), positionOf(*event));
        return;
    }
    // A touchpad sends parts of a notch.
    const auto [notches, rest] = std::div(m_wheelRest + event->angleDelta().y(), QWheelEvent::DefaultDeltasPerStep);
    m_wheelRest = rest;
    edit::goToSlice(session(), session().scan().slice + notches);
}

void ImageView::zoomBy(double factor, const QPointF& anchor) {
    edit::changeDisplay(session(), name(),
                        [&](DisplaySettings& display) { display.zoom = viewport().zoomed(factor, anchor, anchor); });
}

void ImageView::zoomToActualSize() {
    const Viewport port = viewport();
    const ImagePlane& layout = port.layout();
    const double finerMm = layout.spatial ? std::min(layout.columns.stepMm, layout.rows.stepMm) : layout.columns.stepMm;
    zoomBy(1 / (finerMm * port.pixelsPerMm() * screenTarget().scale), port.area().center());
}

QString ImageView::headingDetail() const {
    return session().showsScan() ? scanDetailText(session(), name()) : detailText();
}

} // namespace raysum
