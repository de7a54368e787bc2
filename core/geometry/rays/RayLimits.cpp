#include "core/geometry/rays/RayLimits.h"

namespace raysum {

RayLimits rayLimits(const SliceGrid& plane, const ParallelRays& rays, const RayProjectionRequest& request,
                    double angleDeg) {
    RayLimits limits(rays, !isAdditive(request.reduction.mode));
    if (request.depthMm) {
        // On a ray, d = V / cos + t tan, and d = U / sin - t / tan.
        const auto [cos, sin] = rotation(angleDeg);
        const double perStep = rays.stepsThroughRows ? plane.svMm / cos : plane.suMm / sin;
        const double perColumn = request.circular().detector.pitchMm * (rays.stepsThroughRows ? sin / cos : -cos / sin);
        limits.depth = {.origin = -request.circular().detector.axisColumn() * perColumn -
                                  (limits.stepCount - 1) / 2 * perStep,
                        .perColumn = perColumn,
                        .stepsPerUnit = 1 / perStep,
                        .bounds = slabForSamples(*request.depthMm, perStep, isAdditive(request.reduction.mode))};
    }
    return limits;
}

} // namespace raysum
