#include "ui/views/PictureView.h"

#include <QPainterStateGuard>

namespace raysum {
namespace {

constexpr double headingHeight = 30;
constexpr double footHeight = 28;
constexpr double colourBarRoom = 88;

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
    annotator.heading(surface.rect(), viewTitle(name()), picture() != nullptr ? detailText() : QString());
    if (picture() == nullptr) {
        return;
    }
    const Viewport port = viewport(surface);
    {
        const QPainterStateGuard guard(&annotator.painter());
        annotator.painter().setClipRect(port.area());
        drawMarks(annotator, port);
    }
    drawScales(annotator, port);

    const Colouring colouring = colouringOf(look(), *picture(), session().volume());
    const QRectF area = port.area();
    annotator.colourBar({area.right() + 26, area.top() + 8, 10, area.height() - 16}, colourTable(colouring.shading),
                        colouring.window, quantityTitle());
}

void PictureView::drawScales(const Annotator& annotator, const Viewport& viewport) const {
    annotator.scaleBar(viewport);
    annotator.orientationLetters(viewport);
}

const ColourTable& PictureView::colourTable(const Shading& shading) {
    if (!m_colours || m_colours->first != shading) {
        m_colours.emplace(shading, ColourTable(shading));
    }
    return m_colours->second;
}

} // namespace raysum
