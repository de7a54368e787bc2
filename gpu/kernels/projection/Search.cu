// The depth of a maximum, and the first label. A thread searches one ray, straight from the volume, with the code that
// the CPU runs. The loads of the first-level cache and instruction issue bound the speed.

#include "gpu/kernels/projection/Search.h"

#include "core/projection/AxisSearch.h"
#include "gpu/kernels/Launch.cuh"

namespace raysum::gpu {
namespace {

constexpr int searchBlockSize = 256;

template <typename Voxel>
__global__ void __launch_bounds__(searchBlockSize) searchAlongAxis(const AxisSearch<Voxel> search, double* result) {
    if (const std::int64_t ray = threadInGrid(); ray < search.rayCount()) {
        result[ray] = search.trace(ray);
    }
}

template <typename Voxel>
__global__ void __launch_bounds__(searchBlockSize)
    searchAlongVectors(const VectorSearch search, const RayVoxels<Voxel> voxels, const RayVoxels<Voxel> forStepsAlongX,
                       const IndexRange rays) {
    if (const std::int64_t ray = rays.begin + threadInGrid(); ray < rays.end) {
        search.trace(ray, voxels, forStepsAlongX);
    }
}

} // namespace

void launchAxisSearch(const ProjectionPlan& plan, const DeviceVolumeView& voxels, double* result, cudaStream_t stream) {
    visitVoxelType(voxels.type, [&]<typename Voxel>(Voxel) {
        const AxisSearch<Voxel> search(plan, voxels.bytes, voxels.size, voxels.strides);
        launch(searchAlongAxis<Voxel>, {ceilDivide(search.rayCount(), searchBlockSize), searchBlockSize, stream},
               search, result);
    });
}

void launchVectorSearch(const VectorSearchJob& job, IndexRange rays, cudaStream_t stream) {
    const Size3 strides = job.voxels.strides;
    const Size3 size{job.voxels.size.x, job.voxels.size.y, static_cast<std::int64_t>(job.search.rays.volumeSize().z)};
    visitVoxelType(job.voxels.type, [&]<typename Voxel>(Voxel) {
        // As if the whole volume were there.
        const RayVoxels<Voxel> voxels{reinterpret_cast<const Voxel*>(job.voxels.bytes) - job.firstSlice * strides.z,
                                      size, strides, SampleTransform<Voxel>(job.transform)};
        RayVoxels<Voxel> forStepsAlongX = voxels;
        if (job.transposed.bytes != nullptr) {
            forStepsAlongX.first = reinterpret_cast<const Voxel*>(job.transposed.bytes);
            forStepsAlongX.strides = {job.transposed.strides.y, 1, job.transposed.strides.z};
        }
        launch(searchAlongVectors<Voxel>, {ceilDivide(rays.count(), searchBlockSize), searchBlockSize, stream},
               job.search, voxels, forStepsAlongX, rays);
    });
}

} // namespace raysum::gpu
