#include "core/projection/rays/RayLimits.h"

namespace raysum {

RayLimits rayLimits(const SlicePlane& plane, const ParallelRays& rays, const ViewRequest& view) {
    RayLimits limits(rays, !isAdditive(view.reduction.mode));
    if (view.depthMm) {
        // On a ray, d = V / cos + t tan, and d = U / sin - t / tan.
        const auto [cos, sin] = rotation(view.angleDeg);
        const double perStep = rays.stepsThroughRows ? plane.svMm / cos : plane.suMm / sin;
        const double perBin = view.detector.pitchMm * (rays.stepsThroughRows ? sin / cos : -cos / sin);
        const double tieMm = tieWidth * std::abs(perStep);
        limits.depth = {.origin = -view.detector.axisBin() * perBin - (limits.stepCount - 1) / 2 * perStep,
                        .perBin = perBin,
                        .stepsPerUnit = 1 / perStep,
                        .bounds = {view.depthMm->low - tieMm, view.depthMm->high + tieMm}};
    }
    return limits;
}

} // namespace raysum
