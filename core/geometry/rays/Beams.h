#pragma once

#include "core/projection/ProjectionRequest.h"

namespace raysum {

/// Rays along an axis are parallel.
BeamKind beamKindOf(const ProjectionRequest& request);

/// The first dimension of a view: a cone's rows, or else the volume's slices.
std::int64_t viewRowCount(const Size3& size, const ViewRequest& view);

/// The stack of sinograms with one angle that holds a view's values, if its range of depth is applied too.
SinogramRequest asSinograms(const Size3& size, const ViewRequest& view);

/// How much larger the detector shows what lies at the isocentre.
inline double magnification(const Beam& beam) {
    return beam.kind == BeamKind::Parallel ? 1 : (beam.sourceMm + beam.detectorMm) / beam.sourceMm;
}

} // namespace raysum
