// What figures need of an image view.

#include "ui/display/FigureColors.h"
#include "ui/display/Magnification.h"
#include "ui/model/ShownLayers.h"
#include "ui/views/ImageView.h"
#include "ui/views/Insets.h"

#include <algorithm>

namespace raysum {

double ImageView::fittedHeight(const RenderTarget& target) const {
    if (displayImage() == nullptr) {
        return View::fittedHeight(target);
    }
    const QMarginsF around = margins(target, legendWidth(target.size.width()));
    const double width = std::max(1.0, target.size.width() - around.left() - around.right());
    const QSizeF extent = imageExtent();
    const double least = target.shows(Annotation::ColorBar) ? Legend::leastHeight : 1;
    return around.top() + std::max(least, width * std::min(extent.height() / extent.width(), 2.5)) + around.bottom();
}

QSizeF ImageView::imageExtent() const {
    const ImagePlane& layout = displayImage()->layout;
    const double widthMm = layout.horizontal().lengthMm();
    return {widthMm, layout.spatial ? layout.vertical().lengthMm() : 0.8 * widthMm};
}

double ImageView::legendWidth(double viewWidth) const {
    return Legend(shownLayers(session(), name()), viewWidth).width();
}

void ImageView::drawLegend(const AnnotationPainter& annotator, const QRectF& area, double viewWidth) {
    const std::vector<ShownLayer> layers = shownLayers(session(), name());
    Legend(layers, viewWidth).draw(annotator, area, legendTitles(layers), m_tables);
}

ScaleBar ImageView::scaleBarOn(const RenderTarget& target) const {
    const Viewport port = viewport(target);
    return scaleBarOf(port, inset::frameOf(port).width(), magnificationOf(*displayImage()));
}

void ImageView::drawInsets(QPainter& painter, const RenderTarget& target) {
    const AnnotationPainter annotator(painter, insetColors(), target.annotations);
    const Viewport port = viewport(target);
    const QRectF frame = inset::frameOf(port);
    drawMarks(annotator, port, target, shownLayers(session(), name()).size());
    drawRulers(annotator, port, target);
    if (target.shows(Annotation::ColorBar)) {
        const bool hasLetters = target.shows(Annotation::Orientation) && !port.layout().letters.at(1).empty();
        drawLegend(annotator, inset::drawLegendBacking(annotator, frame, legendWidth(frame.width()), hasLetters),
                   frame.width());
    }
    if (target.shows(Annotation::ScaleBar) && name() != ViewName::Fourier) {
        inset::drawScaleBar(annotator, frame, scaleBarOn(target));
    }
    if (target.shows(Annotation::Orientation)) {
        inset::drawLetters(annotator, frame, port.layout());
    }
    if (target.shows(Annotation::Title)) {
        inset::drawTitle(annotator, frame, viewTitle(name()) + ", " + withTime(target, headingDetail()));
    }
}

} // namespace raysum
