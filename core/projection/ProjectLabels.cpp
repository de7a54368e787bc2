#include "core/projection/ProjectLabels.h"

#include "core/projection/Project.h"

namespace raysum {
namespace {

/// Its rays reach as far as the voxels do, and no further.
constexpr Reduction labelReduction{ProjectionMode::Max};

ProjectionPlan labelPlan(ProjectionRequest request, const Vec3& spacingMm, bool looksAlongRays) {
    const bool isAlongAxis = std::holds_alternative<AxisProjectionRequest>(request);
    std::visit([](auto& each) { each.reduction = labelReduction; }, request);
    return {.request = std::move(request),
            .resultType = isAlongAxis ? ScalarType::Float64 : ScalarType::Float32,
            .spacingMm = spacingMm,
            .search = looksAlongRays ? RaySearch::FirstLabel : RaySearch::LastLabel};
}

bool looksAlongAxis(const VolumeInfo& volume, Axis axis, std::optional<AnatomicalDirection> side) {
    const std::optional<Orientation> orientation = volume.orientation();
    return !orientation ||
           toStorage(*orientation, lookingFrom(side.value_or(customarySide(*orientation, axis))))[axis] > 0;
}

} // namespace

ImagePtr projectLabels(Backend& backend, const UploadedVolume& labels, const ProjectionRequest& request,
                       const Progress& progress, std::optional<AnatomicalDirection> side) {
    if (const auto* along = std::get_if<AxisProjectionRequest>(&request)) {
        return backend.project(labelPlan(request, labels.spacingMm(), looksAlongAxis(labels, along->axis, side)),
                               *labels.voxels, progress);
    }
    RayProjectionRequest rays = std::get<RayProjectionRequest>(request);
    if (rays.layout == RayLayout::Sinogram && rays.rowsAreSlices() && rays.rows.count() > 1) {
        const ImagePtr slice = backend.project(labelPlan(slabSumRequest(rays), labels.spacingMm(), true),
                                               *labels.voxels, partOf(progress, {0, 0.5}));
        const Vec3 spacingMm = slabSumSpacingMm(labels.spacingMm(), rays.circular().rotationAxis);
        return backend.project(labelPlan(slabSumSinogram(rays), spacingMm, true), *slice, partOf(progress, {0.5, 1}));
    }
    const bool isSeenFromDetector = rays.isCircular() && rays.circular().isCArm();
    if (rays.isCircular() && rays.circular().freeView) {
        rays.geometry = rays.circular().vectors(labels.geometry);
    }
    return backend.project(labelPlan(rays, labels.spacingMm(), !isSeenFromDetector), *labels.voxels, progress);
}

} // namespace raysum
