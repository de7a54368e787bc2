#pragma once

#include "operations/display/ShownLayer.h"

#include <QColor>
#include <QTransform>

#include <algorithm>

namespace raysum {

/// What OpenGL draws for a view: layers on a plain background. Positions are fractions of the view,
/// from its top left, so the same state can be drawn at any size.
struct ImageDrawState {
    QColor background;
    std::vector<ShownLayer> layers; ///< Their `pixels` are drawn, bottom first.
    QTransform textureToView;
    QRectF clip{0, 0, 1, 1};
    bool nearest = false;
    int outlinePixels = 1; ///< The width of labels' outlines.

    [[nodiscard]] QRect clipPixels(QSize size) const {
        const QRectF pixels = QTransform::fromScale(size.width(), size.height()).mapRect(clip);
        return {pixels.topLeft().toPoint(), pixels.bottomRight().toPoint() - QPoint(1, 1)};
    }

    bool operator==(const ImageDrawState& other) const {
        const auto depthsOf = [](const ShownLayer& layer) {
            return layer.depthCoding ? std::pair(layer.depthCoding->pixels.data.get(), layer.depthCoding->range)
                                     : std::pair<const float*, Interval>();
        };
        const auto lookAlike = [&](const ShownLayer& a, const ShownLayer& b) {
            return a.pixels.data == b.pixels.data && a.blending == b.blending && a.opacity == b.opacity &&
                   a.colorMapping == b.colorMapping && depthsOf(a) == depthsOf(b) && a.segments == b.segments;
        };
        return background == other.background && textureToView == other.textureToView && clip == other.clip &&
               nearest == other.nearest && outlinePixels == other.outlinePixels &&
               std::ranges::equal(layers, other.layers, lookAlike);
    }
};

} // namespace raysum
