#pragma once

// How a layer is put over those below it. resources/shaders/ does the same with OpenGL.

#include "operations/display/LookupTable.h"
#include "operations/display/ShownLayer.h"

namespace raysum {

constexpr bool isLabelMap(Blending blending) {
    return blending == Blending::LabelOutlines || blending == Blending::LabelAreas;
}

/// What the layer's lookup table is made from. A depth-coded layer takes only a brightness from it.
ColorMapping tableColorsOf(const ShownLayer& layer);

/// The share of its window over which an overlay goes from clear to its full opacity. It is wide for colours that start
/// from black, which would otherwise only darken what lies below.
double fadeInFraction(const LookupTable& colors);

/// Blends a layer of values into an RGB32 image that has a pixel for each of them.
void blendValues(QImage& image, const ShownLayer& layer, int longestSide);

/// Blends a label map, with outlines one pixel wide, into an RGB32 image of any size that is upright by `layout`.
void blendLabels(QImage& image, const ShownLayer& layer, const ImagePlane& layout);

} // namespace raysum
