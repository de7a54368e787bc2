#include "ui/views/SliceView.h"

#include "ui/picture/Wording.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

constexpr int rayCount = 9;

/// How far the ellipse that just fits the slice reaches in a direction.
double reachMm(const PictureLayout& layout, const Vec3& direction) {
    return std::hypot(dot(direction, layout.columns.direction) * layout.columns.lengthMm(),
                      dot(direction, layout.rows.direction) * layout.rows.lengthMm()) /
           2;
}

/// The room around the fitted slice, in which arrows and profile are drawn.
double marginMm(const Viewport& viewport, double fill) {
    return std::min(viewport.area().width(), viewport.area().height()) * (1 - fill) / 2 / viewport.pixelsPerMm();
}

} // namespace

QString SliceView::detailText() const {
    return directionText(session().volume(), picture()->request);
}

QString SliceView::quantityTitle() const {
    return session().volume().hounsfield ? tr("Hounsfield units") : tr("Value");
}

QPointF SliceView::rayPoint(const Viewport& viewport, double angleDeg, double tMm, double dMm) const {
    const Axis about = session().setup().about;
    return viewport.project(tMm * detectorDirection(about, angleDeg) + dMm * depthDirection(about, angleDeg));
}

void SliceView::drawMarks(const Annotator& annotator, const Viewport& viewport) const {
    if (std::get<AxisRequest>(picture()->request).axis != session().setup().about) {
        return; // The slice across the new axis is still on its way.
    }
    annotator.polygon(viewport.pictureRect(), faded(annotator.ink().slice, 0.45F));
    drawRays(annotator, viewport);
    drawProfile(annotator, viewport);
}

void SliceView::drawRays(const Annotator& annotator, const Viewport& viewport) const {
    const Setup& setup = session().setup();
    const double halfWidthMm = reachMm(viewport.layout(), detectorDirection(setup.about, setup.angleDeg));
    const double edgeMm = reachMm(viewport.layout(), depthDirection(setup.about, setup.angleDeg));
    const double arrowMm = marginMm(viewport, fill());
    for (int ray = 0; ray < rayCount; ++ray) {
        const double tMm = ((ray + 0.5) / rayCount * 2 - 1) * halfWidthMm;
        const auto at = [&](double dMm) { return rayPoint(viewport, setup.angleDeg, tMm, dMm); };
        annotator.arrow({at(-edgeMm - 0.85 * arrowMm), at(-edgeMm - 0.1 * arrowMm)}, annotator.ink().ray);
        annotator.line({at(-edgeMm), at(edgeMm)}, faded(annotator.ink().ray, 0.2F));
    }
}

void SliceView::drawProfile(const Annotator& annotator, const Viewport& viewport) const {
    const Picture* profile = session().pictures().picture(PictureKind::Profile);
    const Picture* sinogram = session().pictures().picture(PictureKind::Sinogram);
    if (profile == nullptr || sinogram == nullptr) {
        return;
    }
    // Scaled like the sinogram, so that heights compare between angles.
    const Interval range = sinogram->distribution->range();
    const auto& request = std::get<SinogramRequest>(profile->request);
    const double angleDeg = request.anglesDeg.front();
    const double baseMm = reachMm(viewport.layout(), depthDirection(request.about, angleDeg));
    const double heightMm = 0.95 * marginMm(viewport, fill());

    const int count = profile->pixels.width;
    const int stride = std::max(1, count / 600);
    const auto pointAt = [&](int index, double fraction) {
        const auto bin = static_cast<double>(indexOfPixel(index, count, request.detector.binCount));
        return rayPoint(viewport, angleDeg, request.detector.positionMm(bin), baseMm + fraction * heightMm);
    };
    QPolygonF curve({pointAt(0, 0)});
    for (int index = 0; index < count; index += stride) {
        const double fraction = (profile->pixels.data.get()[index] - range.low) / range.width();
        curve << pointAt(index, fraction > 0 ? std::min(fraction, 1.05) : 0);
    }
    curve << pointAt(count - 1, 0);
    annotator.polygon(curve, annotator.ink().ray, faded(annotator.ink().ray, 0.35F));
}

} // namespace raysum
