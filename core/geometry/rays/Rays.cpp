#include "core/geometry/rays/Rays.h"

#include "core/projection/Reducers.h"

#include <cmath>

namespace raysum {

SliceGrid sliceGrid(const ImageGeometry& volume, Axis rotationAxis) {
    const auto [u, v] = planeAxes(rotationAxis);
    return {volume.size[u], volume.size[v], volume.spacingMm[u], volume.spacingMm[v]};
}

std::int64_t spanningColumnCount(const SliceGrid& plane, double pitchMm) {
    const double diagonalMm =
        std::hypot(static_cast<double>(plane.nu) * plane.suMm, static_cast<double>(plane.nv) * plane.svMm);
    const auto count = static_cast<std::int64_t>(std::fmin(std::ceil(diagonalMm / pitchMm), 0x1p62));
    return count + (count + plane.nu) % 2;
}

ParallelRays parallelRays(const SliceGrid& plane, const Detector& detector, double angleDeg, ProjectionMode mode) {
    const auto [cos, sin] = rotation(angleDeg);
    const bool rows = std::abs(cos) / plane.svMm >= std::abs(sin) / plane.suMm;

    // t = U cos - V sin, solved for the coordinate that runs across the steps.
    const double tPerAcross = rows ? cos * plane.suMm : -sin * plane.svMm;
    const double tPerStep = rows ? -sin * plane.svMm : cos * plane.suMm;

    ParallelRays rays;
    rays.stepsThroughRows = rows;
    rays.stepCount = rows ? plane.nv : plane.nu;
    rays.acrossCount = rows ? plane.nu : plane.nv;
    rays.perColumn = detector.pitchMm / tPerAcross;
    rays.perStep = -tPerStep / tPerAcross;
    rays.origin = static_cast<double>(rays.acrossCount - 1) / 2 - detector.axisColumn() * rays.perColumn -
                  static_cast<double>(rays.stepCount - 1) / 2 * rays.perStep;

    const double stepMm = rows ? plane.svMm / std::abs(cos) : plane.suMm / std::abs(sin);
    const double share = integrates(mode) ? stepMm : stepMm * detector.pitchMm / (plane.suMm * plane.svMm);
    rays.weight = isAdditive(mode) ? share : signOf(mode);
    return rays;
}

} // namespace raysum
