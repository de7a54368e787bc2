#pragma once

#include "io/FrameAxes.h"
#include "operations/display/Composite.h"
#include "operations/display/DepthCoding.h"

namespace raysum {

enum class Blending : std::uint8_t {
    Opaque,      ///< A volume on its own.
    Additive,    ///< Channels are added, and clipped at white.
    Translucent, ///< An overlay, which is clear at and below the low end of its window.
    LabelOutlines,
    LabelAreas
};

/// One layer of a view, ready to be drawn. A view's layers have one shape and one ImagePlane, and come bottom first.
struct ShownLayer {
    std::string name;
    Blending blending = Blending::Opaque;
    double opacity = 1;
    ImagePtr values; ///< Of a label map, the labels, with 0 for none.
    DisplayBuffer pixels;
    ResolvedColorMapping colorMapping;
    std::optional<DepthCoding> depthCoding;
    std::vector<Segment> segments; ///< Of a label map: every label that it holds, in rising order, each with a colour.
};

} // namespace raysum
