#include "core/projection/ProjectLabels.h"

#include "core/projection/Project.h"

namespace raysum {
namespace {

/// Its rays reach as far as the voxels do, and no further.
constexpr Reduction labelReduction{ProjectionMode::Max};

ProjectionPlan labelPlan(ProjectionRequest request, const Vec3& spacingMm, bool takesFirst) {
    const bool isAlongAxis = std::holds_alternative<AxisProjectionRequest>(request);
    std::visit([](auto& each) { each.reduction = labelReduction; }, request);
    return {.request = std::move(request),
            .resultType = isAlongAxis ? ScalarType::Float64 : ScalarType::Float32,
            .spacingMm = spacingMm,
            .search = takesFirst ? RaySearch::FirstLabel : RaySearch::LastLabel};
}

} // namespace

bool looksAlongRays(const ImageGeometry& volume, const ProjectionRequest& request,
                    std::optional<AnatomicalDirection> side) {
    if (const auto* rays = std::get_if<RayProjectionRequest>(&request)) {
        return !rays->isCircular() || !rays->circular().isCArm();
    }
    const Axis axis = std::get<AxisProjectionRequest>(request).axis;
    const std::optional<Orientation> orientation = volume.patientOrientation();
    return !orientation ||
           toStorage(*orientation, lookingFrom(side.value_or(customarySide(*orientation, axis))))[axis] > 0;
}

ImagePtr projectLabels(Backend& backend, const UploadedVolume& labels, const ProjectionRequest& request,
                       const Progress& progress, std::optional<AnatomicalDirection> side) {
    const bool looksAlong = looksAlongRays(labels.geometry, request, side);
    if (std::holds_alternative<AxisProjectionRequest>(request)) {
        return backend.project(labelPlan(request, labels.spacingMm(), looksAlong), *labels.voxels, progress);
    }
    RayProjectionRequest rays = std::get<RayProjectionRequest>(request);
    if (rays.layout == RayLayout::Sinogram && rays.rowsAreSlices() && rays.rows.count() > 1) {
        const ImagePtr slice = backend.project(labelPlan(slabSumRequest(rays), labels.spacingMm(), true),
                                               *labels.voxels, partOf(progress, {0, 0.5}));
        const Vec3 spacingMm = slabSumSpacingMm(labels.spacingMm(), rays.circular().rotationAxis);
        return backend.project(labelPlan(slabSumSinogram(rays), spacingMm, true), *slice, partOf(progress, {0.5, 1}));
    }
    if (rays.isCircular() && rays.circular().freeView) {
        rays.geometry = rays.circular().vectors(labels.geometry);
    }
    return backend.project(labelPlan(rays, labels.spacingMm(), looksAlong), *labels.voxels, progress);
}

} // namespace raysum
