#include "ui/views/PictureView.h"

#include "ui/model/Edits.h"
#include "ui/picture/Readout.h"
#include "ui/views/Gestures.h"

#include <QMouseEvent>
#include <QPainterStateGuard>

#include <cmath>

namespace raysum {
namespace {

constexpr double headingHeight = 30;
constexpr double footHeight = 28;
constexpr double colourBarRoom = 94;

} // namespace

PictureView::PictureView(Session& session, ViewName name) : View(session, name) {}

const Picture* PictureView::picture() const {
    return session().pictures().picture(pictureKindOf(name()));
}

Viewport PictureView::viewport(const Surface& surface) const {
    if (surface.plain) {
        return {picture()->layout, look().zoom, surface.rect()};
    }
    return {picture()->layout, look().zoom,
            surface.rect().adjusted(leftMargin(), headingHeight, -colourBarRoom, -footHeight), fill()};
}

Stage PictureView::stage(const Surface& surface) const {
    if (picture() == nullptr) {
        return emptyStage(surface);
    }
    const Viewport port = viewport(surface);
    Stage stage = pictureStage(surface, *picture(), port.textureToScreen());
    stage.clip = QTransform::fromScale(1 / surface.size.width(), 1 / surface.size.height()).mapRect(port.area());
    return stage;
}

void PictureView::annotate(const Annotator& annotator, const Surface& surface) {
    if (surface.plain) {
        return;
    }
    drawHeading(annotator, surface, picture() != nullptr ? detailText() : QString());
    if (picture() == nullptr) {
        if (session().hasVolume() && !session().pictures().isPending(pictureKindOf(name()))) {
            annotator.text(surface.rect().center(), Qt::AlignCenter, tr("Stopped. Any change starts it again."),
                           annotator.ink().faint);
        }
        return;
    }
    const Viewport port = viewport(surface);
    {
        const QPainterStateGuard guard(&annotator.painter());
        // Marks around a whole picture may use the margins.
        annotator.painter().setClipRect(port.area().contains(port.pictureRect()) && fill() < 1
                                            ? port.area().adjusted(-12, -14, 0, 22)
                                            : port.area());
        drawMarks(annotator, port);
    }
    drawScales(annotator, port);
    drawLineProfile(annotator, port);
    if (picture()->preview) {
        annotator.label(port.area().topLeft() + QPointF(6, 4), Qt::AlignLeft | Qt::AlignTop, tr("Preview"),
                        annotator.ink().ray);
    }

    const Colouring colouring = colouringOf(look(), *picture(), session().volume());
    const QRectF area = port.area();
    annotator.colourBar({area.right() + 26, area.top() + 8, 10, area.height() - 16}, colourTable(colouring.shading),
                        colouring.window, quantityTitle());
}

void PictureView::drawScales(const Annotator& annotator, const Viewport& viewport) const {
    annotator.scaleBar(viewport);
    annotator.orientationLetters(viewport);
}

void PictureView::drawLineProfile(const Annotator& annotator, const Viewport& viewport) {
    if (!look().line) {
        m_lineProfile.reset();
        return;
    }
    if (!m_lineProfile || !m_lineProfile->isOf(*picture(), *look().line)) {
        m_lineProfile.emplace(*picture(), *look().line);
    }
    const QPainterStateGuard guard(&annotator.painter());
    annotator.painter().setClipRect(viewport.area());
    m_lineProfile->draw(annotator, viewport);
}

Drag PictureView::dragFor(const QMouseEvent& press) {
    const QPointF from = positionOf(press);
    if (picture() == nullptr || !viewport().area().contains(from)) {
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
    return pick(from);
}

void PictureView::refresh() {
    View::refresh();
    reportReadout();
}

void PictureView::reportReadout() const {
    if (m_cursor) {
        const bool inside = picture() != nullptr && viewport().area().contains(*m_cursor);
        emit session().pointedAt(inside ? readoutText(session().volume(), *picture(), viewport().toData(*m_cursor))
                                        : QString());
    }
}

void PictureView::mouseMoveEvent(QMouseEvent* event) {
    m_cursor = positionOf(*event);
    View::mouseMoveEvent(event);
    reportReadout();
    if (!isDragging() && picture() != nullptr) {
        session().pictures().remakeLost();
        setCursor(viewport().area().contains(*m_cursor) ? cursorAt(*m_cursor) : Qt::ArrowCursor);
    }
}

void PictureView::resizeEvent(QResizeEvent* event) {
    leaveEvent(event); // The cursor is no longer where it was in the picture.
    View::resizeEvent(event);
}

void PictureView::leaveEvent(QEvent* /*event*/) {
    m_cursor.reset();
    emit session().pointedAt({});
}

void PictureView::wheelEvent(QWheelEvent* event) {
    if (picture() == nullptr) {
        return;
    }
    if (!event->modifiers().testFlag(Qt::ShiftModifier)) {
        zoomBy(std::pow(1.0015, event->angleDelta().y()), positionOf(*event));
        return;
    }
    // A touchpad sends parts of a notch.
    const auto [notches, rest] = std::div(m_wheelRest + event->angleDelta().y(), QWheelEvent::DefaultDeltasPerStep);
    m_wheelRest = rest;
    edit::goToSlice(session(), session().setup().slice + notches);
}

void PictureView::zoomBy(double factor, const QPointF& about) {
    edit::changeLook(session(), name(), [&](Look& look) { look.zoom = viewport().zoomed(factor, about, about); });
}

void PictureView::zoomToActualSize() {
    const Viewport port = viewport();
    const PictureLayout& layout = port.layout();
    const double finerMm = layout.spatial ? std::min(layout.columns.stepMm, layout.rows.stepMm) : layout.columns.stepMm;
    zoomBy(1 / (finerMm * port.pixelsPerMm() * screenSurface().scale), port.area().center());
}

const ColourTable& PictureView::colourTable(const Shading& shading) {
    if (!m_colours || m_colours->first != shading) {
        m_colours.emplace(shading, ColourTable(shading));
    }
    return m_colours->second;
}

} // namespace raysum
