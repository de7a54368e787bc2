// One thread follows one bin's ray through a few slices, which share its weights, and reads straight from memory.
// A warp's lanes lie along x, so they are bins or slices. The volume is read about once: bandwidth bounds the speed.

#include "gpu/kernels/View.h"

#include "core/projection/ValueMap.h"
#include "gpu/kernels/RayCursor.cuh"
#include "gpu/kernels/Reducers.cuh"

namespace raysum::gpu {
namespace {

#ifndef DV_THREADS
#define DV_THREADS 1024
#endif
#ifndef DV_BLOCK
#define DV_BLOCK 256
#endif
#ifndef DV_SLICES
#define DV_SLICES 2
#endif
#ifndef DV_UNROLL
#define DV_UNROLL 4
#endif
constexpr int blockSize = DV_BLOCK;
constexpr int slicesPerThread = DV_SLICES;
constexpr int stepsInFlight = DV_UNROLL;

/// How a block's threads divide into slices, which run fastest, and bins.
struct BlockShape {
    int sliceLanes;

    [[nodiscard]] constexpr int bins() const { return blockSize / sliceLanes; }
    [[nodiscard]] constexpr int slices() const { return sliceLanes * slicesPerThread; }
};

/// The two voxels beside a ray. One outside the slice is replaced by one inside with no weight, which saves a branch.
struct Neighbours {
    __device__ Neighbours(const RayCursor& cursor, unsigned count)
        : before(min(cursor.index(), count - 1)), after(min(cursor.index() + 1, count - 1)),
          beforeWeight(before == cursor.index() ? 1 - cursor.fraction() : 0),
          afterWeight(after == cursor.index() + 1 ? cursor.fraction() : 0) {}

    unsigned before;
    unsigned after;
    float beforeWeight;
    float afterWeight;
};

template <template <typename> typename R, typename Voxel>
    requires Reducer<R<float>>
__global__ void __launch_bounds__(blockSize) directView(SliceStack stack, SampleMap<Voxel> map, ParallelRays rays,
                                                        BlockShape shape, std::int64_t binCount, float* result) {
    // Blocks that are neighbours in memory run side by side.
    unsigned block = blockIdx.x;
    const bool slicesFirst = shape.sliceLanes > 1;
    const unsigned inner = takeCoordinate(block, slicesFirst ? ceilDivide(stack.sliceCount, shape.slices())
                                                             : ceilDivide(binCount, shape.bins()));
    const std::int64_t firstBin = std::int64_t{slicesFirst ? block : inner} * shape.bins();
    const std::int64_t bin = firstBin + threadIdx.x / shape.sliceLanes;
    const std::int64_t firstSlice =
        std::int64_t{slicesFirst ? inner : block} * shape.slices() + threadIdx.x % shape.sliceLanes;
    if (bin >= binCount || firstSlice >= stack.sliceCount) {
        return;
    }

    const Voxel* slices[slicesPerThread];
#pragma unroll
    for (int k = 0; k < slicesPerThread; ++k) {
        const std::int64_t slice = min(firstSlice + k * shape.sliceLanes, stack.sliceCount - 1);
        slices[k] = reinterpret_cast<const Voxel*>(stack.bytes) + slice * stack.sliceStride;
    }
    const std::int64_t stepStride = rays.stepsThroughRows ? stack.vStride : stack.uStride;
    const std::int64_t acrossStride = rays.stepsThroughRows ? stack.uStride : stack.vStride;

    // The whole block takes the same steps, so that a cache line that two warps share is fetched once.
    const StepRange steps = stepsInSlice(rays, firstBin, min(firstBin + shape.bins(), binCount) - 1);
    R<double> totals[slicesPerThread];
    for (int step = steps.begin; step < steps.end; step += stepsPerRun) {
        RayCursor cursor(rays.across(bin, step), rays.perStep);
        R<float> runs[slicesPerThread];
        std::int64_t line = step * stepStride;
        const int stepCount = min(stepsPerRun, steps.end - step);
#pragma unroll stepsInFlight
        for (int i = 0; i < stepCount; ++i, line += stepStride, cursor.advance()) {
            const Neighbours near(cursor, static_cast<unsigned>(rays.acrossCount));
#pragma unroll
            for (int k = 0; k < slicesPerThread; ++k) {
                const auto before = static_cast<float>(map(__ldg(slices[k] + (line + near.before * acrossStride))));
                const auto after = static_cast<float>(map(__ldg(slices[k] + (line + near.after * acrossStride))));
                runs[k].add(near.beforeWeight * before + near.afterWeight * after);
            }
        }
#pragma unroll
        for (int k = 0; k < slicesPerThread; ++k) {
            totals[k].merge(runs[k]);
        }
    }

#pragma unroll
    for (int k = 0; k < slicesPerThread; ++k) {
        if (const std::int64_t slice = firstSlice + k * shape.sliceLanes; slice < stack.sliceCount) {
            result[slice * binCount + bin] = static_cast<float>(totals[k].result(rays.weight));
        }
    }
}

} // namespace

void launchDirectView(const ViewJob& job, cudaStream_t stream) {
    const BlockShape shape{job.slices.sliceStride == 1 ? lanesPerWarp : 1};
    const Grid grid{ceilDivide(job.slices.sliceCount, shape.slices()) * ceilDivide(job.binCount, shape.bins()),
                    blockSize, stream};
    visitVoxelType(job.slices.type, [&]<typename Voxel>(Voxel) {
        const SampleMap<Voxel> map(job.rescale, job.reduction.background);
        launch(directView<Sum, Voxel>, grid, job.slices, map, job.rays, shape, job.binCount, job.result);
    });
}

} // namespace raysum::gpu
