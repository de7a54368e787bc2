#include "operations/ViewList.h"

#include "core/compute/BlockPlan.h"
#include "core/geometry/WorldViews.h"
#include "operations/scan/ResolveBeam.h"

#include <algorithm>

namespace raysum {

RayProjectionRequest viewListRequest(ProjectionGeometry inWorld, const ImageGeometry& volume,
                                     const Reduction& reduction, const std::optional<Interval>& depthMm) {
    requireSensibleDetector(static_cast<double>(inWorld.columnCount), static_cast<double>(inWorld.rowCount));
    const IndexRange rows{0, inWorld.rowCount};
    return {geometryInVolume(std::move(inWorld), volume), RayLayout::ProjectionStack, rows, reduction, depthMm};
}

void produceViewList(const RayProjectionRequest& request, const ProjectViews& project, const ChunkedImage::Take& take,
                     const Progress& progress) {
    const std::vector<ViewGeometry>& views = std::get<ProjectionGeometry>(request.geometry).views;
    const auto share = [&](std::int64_t view) { return static_cast<double>(view) / static_cast<double>(views.size()); };
    RayProjectionRequest part = request;
    for (const auto [begin, end] :
         splitRange({0, request.viewCount()}, resultValuesPerBlock() / request.resultStrides().view)) {
        std::get<ProjectionGeometry>(part.geometry).views.assign(views.begin() + begin, views.begin() + end);
        take(project(part, partOf(progress, {share(begin), share(end)})));
        progress(share(end));
    }
}

} // namespace raysum
