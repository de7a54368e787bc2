#pragma once

#include "operations/display/DisplayImage.h"

#include <QPointF>

namespace raysum {

/// How much larger a projection shows what lies at the isocentre: x along its columns, and y along its rows.
/// None for parallel rays, and for a sinogram, whose t is a position on the detector.
inline std::optional<QPointF> magnificationOf(const DisplayImage& image) {
    const RayProjectionRequest* rays = asProjection(image.request);
    if (rays == nullptr || rays->circular().beam.kind == BeamKind::Parallel) {
        return std::nullopt;
    }
    const Beam& beam = rays->circular().beam;
    return QPointF(beam.magnification(), beam.kind == BeamKind::Cone ? beam.magnification() : 1);
}

} // namespace raysum
