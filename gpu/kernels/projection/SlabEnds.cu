// One thread adds the two samples at the ends of a slab to one ray's sum. Beside the rest of the ray that takes no
// time.

#include "gpu/kernels/projection/ParallelBeam.h"

#include "core/geometry/rays/Interpolation.h"
#include "gpu/kernels/Launch.cuh"

namespace raysum::gpu {
namespace {

constexpr int blockSize = 256;

template <typename Voxel>
__global__ void __launch_bounds__(blockSize)
    addSlabEnds(RayVoxels<Voxel> voxels, ParallelRays rays, RayLimits limits, std::int64_t columnCount, float* result) {
    const std::int64_t ray = threadInGrid();
    if (const std::int64_t slice = ray / columnCount; slice < voxels.size.z) {
        const RayPath path =
            pathInSlice(rays, limits, static_cast<double>(ray % columnCount), static_cast<double>(slice));
        result[ray] += static_cast<float>(rays.weight * sumOfSlabEnds(voxels, path, {0, voxels.size.x}));
    }
}

} // namespace

void launchSlabEnds(const ParallelBeamJob& job, cudaStream_t stream) {
    const SliceStack& slices = job.slices;
    const Axis stepAxis = job.rays.stepsThroughRows ? Axis::Y : Axis::X;
    visitVoxelType(slices.type, [&]<typename Voxel>(Voxel) {
        const RayVoxels<Voxel> voxels{reinterpret_cast<const Voxel*>(slices.bytes),
                                      inRayFrame(Size3{slices.nu, slices.nv, slices.sliceCount}, stepAxis),
                                      inRayFrame(Size3{slices.uStride, slices.vStride, slices.sliceStride}, stepAxis),
                                      SampleTransform<Voxel>(job.transform)};
        launch(addSlabEnds<Voxel>, {ceilDivide(slices.sliceCount * job.columnCount, blockSize), blockSize, stream},
               voxels, job.rays, job.limits, job.columnCount, job.result);
    });
}

} // namespace raysum::gpu
