#include "operations/display/DepthCoding.h"

#include "core/projection/ProjectLabels.h"
#include "operations/display/DisplayImage.h"

#include <algorithm>

namespace raysum {
namespace {

/// The depths of the volume's nearest and farthest corners, in any of the views.
Interval depthsOfVolumeMm(const ImageGeometry& volume, const RayProjectionRequest& request) {
    const ProjectionGeometry geometry = request.vectors(volume);
    double farthestMm = 0;
    for (const ViewGeometry& view : geometry.views) {
        const Vec3 ray = view.centralRay();
        double cornerMm = 0;
        for (const Axis axis : allAxes) {
            cornerMm += std::abs(ray[axis]) * voxelAxis(volume, axis).lengthMm() / 2;
        }
        farthestMm = std::max(farthestMm, cornerMm);
    }
    return {-farthestMm, farthestMm};
}

} // namespace

ProjectionRequest brightnessRequest(ProjectionRequest request) {
    if (reductionOf(request).mode == ProjectionMode::Depth) {
        std::visit([](auto& each) { each.reduction.mode = ProjectionMode::Max; }, request);
    }
    return request;
}

DepthCoding depthCodingOf(ImagePtr depths, const ImageGeometry& volume, const ProjectionRequest& request,
                          std::optional<AnatomicalDirection> side, MemorySpace memory) {
    DepthCoding coding{.pixels = depths->pixels(memory, DisplayImage::longestSide)};
    coding.depths = std::move(depths);
    const bool isReversed = !looksAlongRays(volume, request, side);
    const auto fromNearEnd = [&](double lastMm) {
        if (isReversed) {
            coding.range = {coding.range.high, coding.range.low};
            coding.rangeMm = {lastMm - coding.rangeMm.high, lastMm - coding.rangeMm.low};
        }
        return coding;
    };
    if (const auto* along = std::get_if<AxisProjectionRequest>(&request)) {
        const double margin = along->slab.count() == 1 ? 0.5 : 0;
        const double spacingMm = volume.spacingMm[along->axis];
        coding.range = {static_cast<double>(along->slab.begin) - margin,
                        static_cast<double>(along->slab.end - 1) + margin};
        coding.rangeMm = {coding.range.low * spacingMm, coding.range.high * spacingMm};
        return fromNearEnd(static_cast<double>(volume.size[along->axis] - 1) * spacingMm);
    }
    const auto& rays = std::get<RayProjectionRequest>(request);
    const Interval all = depthsOfVolumeMm(volume, rays);
    const Interval slab = rays.depthMm.value_or(all);
    const Interval both{std::max(slab.low, all.low), std::min(slab.high, all.high)};
    coding.range = coding.rangeMm = both.width() > 0 ? both : all;
    return fromNearEnd(0);
}

} // namespace raysum
