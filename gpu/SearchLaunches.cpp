#include "gpu/SearchLaunches.h"

#include "core/compute/BlockPlan.h"
#include "gpu/VectorBeamLaunches.h"
#include "gpu/kernels/projection/Search.h"

#include <algorithm>

namespace raysum::gpu {
namespace {

void limitToSlab(VectorSearchJob& job, const VolumeSlab& slab) {
    // Rounding must not lose a sample between two slabs. Each has the voxels for half a slice beyond its own.
    constexpr double overlap = 0.25;
    job.firstSlice = slab.firstSlice;
    job.search.part.z = {slab.ownSlices.low - overlap, slab.ownSlices.high + overlap};
    job.search.isFirstPart = slab.ownSlices.low == -HUGE_VAL;
    job.search.isLastPart = slab.ownSlices.high == HUGE_VAL;
}

void searchVectors(const RayProjectionRequest& request, const LaunchContext& run,
                   const std::optional<VolumeSlab>& slab) {
    Size3 size = run.voxels.size;
    size.z = slab ? slab->volumeSliceCount : size.z;
    const ProjectionGeometry geometry = request.vectors({.size = size, .spacingMm = run.plan.spacingMm});
    const std::int64_t viewCount = std::ssize(geometry.views);
    const std::int64_t viewsPerBatch = std::min<std::int64_t>(viewCount, 256);
    const auto viewsOnDevice = run.pool.acquire<VectorView>({viewsPerBatch}, "the views");
    VectorSearchJob job{.search = {.search = run.plan.search,
                                   .rays = VectorRays(size, run.plan.spacingMm, geometry, request),
                                   .views = viewsOnDevice.get(),
                                   .columnCount = geometry.columnCount,
                                   .rows = request.rows,
                                   .strides = request.resultStrides()},
                        .voxels = run.voxels,
                        .transposed = run.transposed(),
                        .transform = run.plan.transform};
    if (slab) {
        limitToSlab(job, *slab);
    }

    constexpr std::int64_t costPerSample = 8; // In samples of a sinogram stack.
    const std::int64_t raysPerChunk = samplesPerChunk / (costPerSample * std::max({size.x, size.y, size.z}));
    VectorSearch& search = job.search;
    const std::int64_t raysPerView = search.raysPerView();
    for (const IndexRange& batch : splitRange({0, viewCount}, viewsPerBatch)) {
        run.upload(search.rays.viewsOf(std::span(geometry.views).subspan(batch.begin, batch.count())),
                   viewsOnDevice.get());
        const std::int64_t firstValue = batch.begin * search.strides.view;
        search.result = static_cast<float*>(run.result) + firstValue;
        search.hits = slab ? static_cast<RayHit*>(slab->totals) + firstValue : nullptr;
        for (const IndexRange& rays : splitRange({0, batch.count() * raysPerView}, raysPerChunk)) {
            launchVectorSearch(job, rays, run.stream.get());
            run.finishChunk(batch.begin * raysPerView + rays.end, viewCount * raysPerView);
        }
    }
}

} // namespace

void computeSearch(const LaunchContext& run, const std::optional<VolumeSlab>& slab) {
    if (const auto* rays = std::get_if<RayProjectionRequest>(&run.plan.request)) {
        searchVectors(*rays, run, slab);
    } else {
        launchAxisSearch(run.plan, run.voxels, static_cast<double*>(run.result), run.stream.get());
        run.stream.finish(LaunchContext::doing);
    }
}

} // namespace raysum::gpu
