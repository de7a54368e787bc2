#include "ui/views/SliceProfile.h"

#include "core/compute/Image.h"
#include "ui/views/ImageView.h"

#include <algorithm>
#include <cmath>

namespace raysum {

double reachMm(const ImagePlane& layout, const Vec3& direction) {
    return std::hypot(dot(direction, layout.columns.direction) * layout.columns.lengthMm(),
                      dot(direction, layout.rows.direction) * layout.rows.lengthMm()) /
           2;
}

double marginMm(const Viewport& viewport) {
    return std::min(viewport.area().width(), viewport.area().height()) * (1 - sliceFill) / 2 / viewport.pixelsPerMm();
}

void drawSliceProfile(const AnnotationPainter& annotator, const Viewport& viewport, const ViewGeometry& view,
                      const Detector& detector, std::span<const double> heights) {
    const double baseMm = reachMm(viewport.layout(), view.centralRay());
    const double heightMm = 0.95 * marginMm(viewport);
    const auto count = static_cast<int>(heights.size());
    const auto pointAt = [&](int index, double height) {
        const auto column = static_cast<double>(indexOfPixel(index, count, detector.columnCount));
        const Vec3 onBase = view.pointOnRay(detector.positionMm(column) * normalized(view.u), baseMm);
        return viewport.project(onBase + height * heightMm * view.centralRay());
    };
    // The detector spans the diagonal, so its empty ends would reach out of the view.
    const auto isEmpty = [&](int index) { return std::abs(heights[index]) < 0.005; };
    int first = 0;
    int last = count - 1;
    while (first < last && isEmpty(first + 1)) {
        ++first;
    }
    while (last > first && isEmpty(last - 1)) {
        --last;
    }
    QPolygonF curve({pointAt(first, 0)});
    for (int index = first; index <= last; index += std::max(1, count / 600)) {
        curve << pointAt(index, heights[index]);
    }
    curve << pointAt(last, 0);
    annotator.areaUnder(curve, faded(annotator.colors().ray, 0.35F));
    annotator.curve(curve, annotator.colors().ray, 1);
}

} // namespace raysum
