#include "core/geometry/rays/RayLimits.h"

namespace raysum {

RayLimits rayLimits(const SliceGrid& plane, const ParallelRays& rays, const ViewRequest& view) {
    RayLimits limits(rays, !isAdditive(view.reduction.mode));
    if (view.depthMm) {
        // On a ray, d = V / cos + t tan, and d = U / sin - t / tan.
        const auto [cos, sin] = rotation(view.angleDeg);
        const double perStep = rays.stepsThroughRows ? plane.svMm / cos : plane.suMm / sin;
        const double perColumn = view.detector.pitchMm * (rays.stepsThroughRows ? sin / cos : -cos / sin);
        const double tieMm = boundaryTolerance * std::abs(perStep);
        limits.depth = {.origin = -view.detector.axisColumn() * perColumn - (limits.stepCount - 1) / 2 * perStep,
                        .perColumn = perColumn,
                        .stepsPerUnit = 1 / perStep,
                        .bounds = {view.depthMm->low - tieMm, view.depthMm->high + tieMm}};
    }
    return limits;
}

} // namespace raysum
