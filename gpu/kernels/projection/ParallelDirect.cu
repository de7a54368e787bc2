// One thread follows one column's ray through a few slices, which share its weights, and reads straight from memory.
// A warp's lanes lie along x, so they are columns or slices. The volume is read about once: bandwidth bounds the speed.

#include "gpu/kernels/projection/ParallelBeam.h"

#include "core/projection/ValueTransform.h"
#include "gpu/kernels/Launch.cuh"
#include "gpu/kernels/projection/RayCursor.cuh"

namespace raysum::gpu {
namespace {

constexpr int blockSize = 256;
constexpr int slicesPerThread = 2;
constexpr int stepsInFlight = 4;

/// How a block's threads divide into slices, which run fastest, and columns.
struct BlockShape {
    int sliceLanes;

    [[nodiscard]] constexpr int columns() const { return blockSize / sliceLanes; }
    [[nodiscard]] constexpr int slices() const { return sliceLanes * slicesPerThread; }
};

/// The lines of voxels that a thread's rays step through. Strides are in bytes.
struct Lines {
    const std::byte* firstSlice;
    std::int64_t sliceOffsets[slicesPerThread];
    std::int64_t stepStride;
    std::int64_t acrossStride;
    unsigned acrossCount;
};

/// A voxel that does not count has the weight noSample.
template <typename R>
__device__ float weighted(const float (&weights)[2], float before, float after) {
    if constexpr (R::skipsMissing) {
        const float fraction = isMissing(weights[1]) ? 1 - weights[0] : weights[1];
        return interpolate<R>(isMissing(weights[0]) ? missingValue<float> : before,
                              isMissing(weights[1]) ? missingValue<float> : after, fraction);
    } else {
        return weights[0] * before + weights[1] * after;
    }
}

/// A voxel outside the slice is replaced by one inside that does not count, which saves a branch.
template <typename Voxel, bool limited, typename R>
__device__ void followRun(const Lines& lines, const SampleTransform<Voxel>& transform, RayCursor cursor,
                          StepRange steps, StepRange kept, R (&runs)[slicesPerThread]) {
    const std::byte* line = lines.firstSlice + steps.begin * lines.stepStride;
    Voxel loaded[stepsInFlight][2][slicesPerThread];
    float weights[stepsInFlight][2];
    int step = steps.begin;
    const auto load = [&](int count) {
#pragma unroll
        for (int i = 0; i < stepsInFlight; ++i, cursor.advance(), line = heldInRegisters(line + lines.stepStride)) {
            const float shares[]{1 - cursor.fraction(), cursor.fraction()};
            const bool counts = countsStep<limited>(kept, step++);
#pragma unroll
            for (unsigned side = 0; side < 2; ++side) {
                const unsigned index = min(cursor.index() + side, lines.acrossCount - 1);
                const std::byte* voxel = heldInRegisters(line + index * lines.acrossStride);
                weights[i][side] = counts && index == cursor.index() + side ? shares[side] : noSample<R>;
#pragma unroll
                for (int k = 0; k < slicesPerThread; ++k) {
                    loaded[i][side][k] =
                        i < count ? __ldg(reinterpret_cast<const Voxel*>(voxel + lines.sliceOffsets[k])) : Voxel{};
                }
            }
        }
    };
    const auto use = [&](int count) {
#pragma unroll
        for (int i = 0; i < stepsInFlight && i < count; ++i) {
#pragma unroll
            for (int k = 0; k < slicesPerThread; ++k) {
                runs[k].add(weighted<R>(weights[i], static_cast<float>(transform(loaded[i][0][k])),
                                        static_cast<float>(transform(loaded[i][1][k]))));
            }
        }
    };
    inBatches<stepsInFlight>(steps.end - steps.begin, load, use);
}

template <typename Voxel, Reducer R, bool limited>
__global__ void __launch_bounds__(blockSize, blocksFor64Registers(blockSize))
    parallelDirect(SliceStack stack, SampleTransform<Voxel> transform, ParallelRays rays, RayLimits limits,
                   BlockShape shape, std::int64_t columnCount, float* result) {
    dropUnusedBoneGain<R, limited>(transform);
    // Blocks that are neighbours in memory run side by side.
    unsigned block = blockIdx.x;
    const bool slicesFirst = shape.sliceLanes > 1;
    const unsigned inner = takeCoordinate(block, slicesFirst ? ceilDivide(stack.sliceCount, shape.slices())
                                                             : ceilDivide(columnCount, shape.columns()));
    const std::int64_t firstColumn = std::int64_t{slicesFirst ? block : inner} * shape.columns();
    const std::int64_t column = firstColumn + threadIdx.x / shape.sliceLanes;
    const std::int64_t firstSlice =
        std::int64_t{slicesFirst ? inner : block} * shape.slices() + threadIdx.x % shape.sliceLanes;
    if (column >= columnCount || firstSlice >= stack.sliceCount) {
        return;
    }

    constexpr std::int64_t voxelBytes = sizeof(Voxel);
    Lines lines{.firstSlice = stack.bytes + voxelBytes * firstSlice * stack.sliceStride,
                .stepStride = voxelBytes * (rays.stepsThroughRows ? stack.vStride : stack.uStride),
                .acrossStride = voxelBytes * (rays.stepsThroughRows ? stack.uStride : stack.vStride),
                .acrossCount = static_cast<unsigned>(rays.acrossCount)};
#pragma unroll
    for (int k = 0; k < slicesPerThread; ++k) {
        const std::int64_t slice = min(firstSlice + std::int64_t{k} * shape.sliceLanes, stack.sliceCount - 1);
        lines.sliceOffsets[k] = k == 0 ? 0 : voxelBytes * (slice - firstSlice) * stack.sliceStride;
    }

    // The whole block takes the same steps, so that a cache line that two warps share is fetched once.
    const auto steps = StepRange::of(limits.steps(firstColumn, min(firstColumn + shape.columns(), columnCount) - 1));
    const auto kept = StepRange::of(limits.steps(column));
    R totals[slicesPerThread];
    for (int step = steps.begin; step < steps.end; step += stepsPerRun) {
        RunOf<R> runs[slicesPerThread];
        followRun<Voxel, limited>(lines, transform, RayCursor(rays.across(column, step), rays.perStep),
                                  {step, min(step + stepsPerRun, steps.end)}, kept, runs);
#pragma unroll
        for (int k = 0; k < slicesPerThread; ++k) {
            totals[k].merge(runs[k]);
        }
    }

#pragma unroll
    for (int k = 0; k < slicesPerThread; ++k) {
        if (const std::int64_t slice = firstSlice + std::int64_t{k} * shape.sliceLanes; slice < stack.sliceCount) {
            result[slice * columnCount + column] = static_cast<float>(totals[k].result(rays.weight));
        }
    }
}

} // namespace

void launchParallelDirect(const ParallelBeamJob& job, cudaStream_t stream) {
    const BlockShape shape{job.slices.sliceStride == 1 ? lanesPerWarp : 1};
    const Grid grid{ceilDivide(job.slices.sliceCount, shape.slices()) * ceilDivide(job.columnCount, shape.columns()),
                    blockSize, stream};
    visitParallelKernel(job, [&]<typename Voxel, Reducer R, bool limited>() {
        launch(parallelDirect<Voxel, R, limited>, grid, job.slices, SampleTransform<Voxel>(job.transform), job.rays,
               job.limits, shape, job.columnCount, job.result);
    });
}

} // namespace raysum::gpu
