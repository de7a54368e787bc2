#include "gpu/VectorBeamLaunches.h"

#include "core/compute/BlockPlan.h"

#include <algorithm>
#include <utility>

namespace raysum::gpu {
namespace {

constexpr std::size_t mostViewsInBatch = 256;

/// The views that are launched together.
struct ViewBatch {
    std::vector<DeviceView> views;
    std::vector<ViewGroup> groups;
    std::int64_t blocksPerGroup = 0;

    [[nodiscard]] std::int64_t blockCount() const { return blocksPerGroup * std::ssize(groups); }
};

/// Takes enough of the first views to share their reads in the cache, and to fill the device.
ViewBatch planBatch(const VectorBeamJob& job, std::span<const VectorView> views, const PatchLimits& limits) {
    constexpr std::int64_t enoughGroups = 16;
    constexpr std::int64_t enoughBlocks = 1 << 14;
    views = views.first(std::min(views.size(), mostViewsInBatch));
    ViewBatch batch;
    while (!views.empty() && (std::ssize(batch.groups) < enoughGroups || batch.blockCount() < enoughBlocks)) {
        const RayPatches patches = planPatches(job.rays, views, job.columnCount, job.rows, limits);
        batch.groups.push_back({patches, static_cast<int>(batch.views.size())});
        batch.blocksPerGroup = std::max(batch.blocksPerGroup, blockCountOf(patches));
        for (const VectorView& view : views.first(patches.viewCount)) {
            batch.views.emplace_back(view);
        }
        views = views.subspan(patches.viewCount);
    }
    return batch;
}

} // namespace

std::int64_t viewsAlongX(const ProjectionPlan& plan, const Size3& size) {
    const auto* rays = std::get_if<RayProjectionRequest>(&plan.request);
    if (rays == nullptr || rays->layout == RayLayout::Sinogram ||
        (rays->rowsAreSlices() && plan.search == RaySearch::None)) {
        return 0;
    }
    return std::ranges::count_if(
        rays->vectors({.size = size, .spacingMm = plan.spacingMm}).views, [&](const ViewGeometry& view) {
            const auto [x, y, z] = view.centralRay();
            return fastestAxis({x / plan.spacingMm.x, y / plan.spacingMm.y, z / plan.spacingMm.z}, {1, 1, 1}) ==
                   Axis::X;
        });
}

void computeVectorBeam(const RayProjectionRequest& request, const LaunchContext& run,
                       const std::optional<VolumeSlab>& slab) {
    Size3 size = run.voxels.size;
    size.z = slab ? slab->volumeSliceCount : size.z;
    const ProjectionGeometry geometry = request.vectors({.size = size, .spacingMm = run.plan.spacingMm});
    VectorBeamJob job{.voxels = run.voxels,
                      .transposed = run.transposed(),
                      .slab = slab.value_or(VolumeSlab()),
                      .transform = run.plan.transform,
                      .mode = request.reduction.mode,
                      .rays = VectorRays(size, run.plan.spacingMm, geometry, request),
                      .columnCount = geometry.columnCount,
                      .rows = request.rows,
                      .result = static_cast<float*>(run.result),
                      .strides = request.resultStrides()};
    const std::vector<VectorView> views = job.rays.viewsOf(geometry.views);

    const auto mostViews = static_cast<std::int64_t>(std::min(views.size(), mostViewsInBatch));
    const auto viewsOnDevice = run.pool.acquire<DeviceView>({mostViews}, "the views");
    const auto groupsOnDevice = run.pool.acquire<ViewGroup>({mostViews}, "the views");
    job.views = viewsOnDevice.get();
    job.groups = groupsOnDevice.get();

    constexpr std::int64_t costPerSample = 2; // In samples of a sinogram stack, given that many rays miss.
    const PatchLimits limits = vectorBeamLimits();
    const std::int64_t blocksPerChunk =
        samplesPerChunk / (costPerSample * limits.rayCount * std::max({size.x, size.y, size.z}));
    ViewBatch next = planBatch(job, views, limits);
    for (std::int64_t first = 0; first < std::ssize(views);) {
        const ViewBatch batch = std::exchange(next, {});
        const std::int64_t end = first + std::ssize(batch.views);
        run.upload(batch.views, viewsOnDevice.get());
        run.upload(batch.groups, groupsOnDevice.get());
        job.groupCount = static_cast<int>(batch.groups.size());
        job.firstValue = first * job.strides.view;
        for (const IndexRange& blocks : splitRange({0, batch.blockCount()}, blocksPerChunk)) {
            launchVectorBeam(job, blocks, run.stream.get());
            if (blocks.begin == 0) {
                next = planBatch(job, std::span(views).subspan(end), limits); // While the device works.
            }
            run.finishChunk(first * batch.blockCount() + (end - first) * blocks.end,
                            std::ssize(views) * batch.blockCount());
        }
        first = end;
    }
}

} // namespace raysum::gpu
