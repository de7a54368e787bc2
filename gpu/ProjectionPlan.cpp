#include "gpu/ProjectionPlan.h"

namespace raysum::gpu {

ProjectionPlan projectionPlanOf(const Volume& volume, const ProjectionRequest& request) {
    const Reduction reduction = std::visit([](const auto& kind) { return kind.reduction; }, request);
    return {.request = request,
            .resultShape = resultShape(volume, request),
            .resultType = resultType(volume, request),
            .rescale = volume.rescale,
            .spacingMm = volume.spacingMm(),
            .rule = std::holds_alternative<AxisProjectionRequest>(request) ? ValueTransformSpec()
                                                                           : sampleTransformSpec(volume, reduction)};
}

std::optional<SlabPlans> slabPlansOf(const Volume& volume, const ProjectionRequest& request) {
    const auto* slab = std::get_if<SinogramRequest>(&request);
    if (slab == nullptr || slab->eachSlice || slab->slices.count() == 1) {
        return std::nullopt;
    }
    SlabPlans tasks{projectionPlanOf(volume, slabSumRequest(*slab)), projectionPlanOf(volume, request)};
    tasks.sum.resultType = ScalarType::Float64;
    tasks.sum.rule = tasks.sinogram.rule = slabSumTransformSpec(volume, *slab);

    const auto [u, v] = planeAxes(slab->rotationAxis);
    tasks.sinogram.spacingMm = {volume.spacingMm()[u], volume.spacingMm()[v], 1};
    tasks.sinogram.request = slabSumSinogram(*slab);
    return tasks;
}

} // namespace raysum::gpu
