#include "gpu/Task.h"

namespace raysum::gpu {

Task taskOf(const Volume& volume, const Request& request) {
    const Reduction reduction = std::visit([](const auto& kind) { return kind.reduction; }, request);
    return {.request = request,
            .resultShape = resultShape(volume, request),
            .resultType = resultType(volume, request),
            .rescale = volume.rescale,
            .spacingMm = volume.spacingMm(),
            .rule = std::holds_alternative<AxisRequest>(request) ? ValueRule() : sampleRule(volume, reduction)};
}

std::optional<SlabTasks> slabTasksOf(const Volume& volume, const Request& request) {
    const auto* slab = std::get_if<SinogramRequest>(&request);
    if (slab == nullptr || slab->eachSlice || slab->slices.count() == 1) {
        return std::nullopt;
    }
    SlabTasks tasks{taskOf(volume, slabSumRequest(*slab)), taskOf(volume, request)};
    tasks.sum.resultType = ValueType::Float64;
    tasks.sum.rule = tasks.sinogram.rule = slabSumRule(volume, *slab);

    const auto [u, v] = planeAxes(slab->about);
    tasks.sinogram.spacingMm = {volume.spacingMm()[u], volume.spacingMm()[v], 1};
    tasks.sinogram.request = slabSumSinogram(*slab);
    return tasks;
}

} // namespace raysum::gpu
