// One thread follows one ray, and loads one pair for each sample. The L1 cache and nine instructions a sample bound
// the speed. Warps and blocks take a few columns of several angles: those rays run close together and share cache
// lines.

#include "gpu/kernels/projection/Sinogram.h"

#include "gpu/kernels/Warp.cuh"
#include "gpu/kernels/projection/RayCursor.cuh"

namespace raysum::gpu {
namespace {

constexpr int columnsPerWarp = 8;
constexpr int columnsPerBlock = 32;
constexpr int anglesPerBlock = anglesPerGroup;
constexpr int blockSize = columnsPerBlock * anglesPerBlock;
constexpr int stepsInFlight = 8;

/// One ray in the image whose lines it steps through.
struct Ray {
    const float2* lines;
    int lineStride;
    double origin; ///< Where it crosses line 0, margin included.
    double perStep;
};

template <typename R>
__device__ R followRun(const Ray& ray, int firstStep, int stepCount) {
    const float2* pairs = heldInRegisters(ray.lines + std::int64_t{firstStep} * ray.lineStride);
    RayCursor cursor(ray.origin + firstStep * ray.perStep, ray.perStep, ray.lineStride);
    float fractions[stepsInFlight];
    float2 loaded[stepsInFlight];
    R run;
    const auto load = [&](int count) {
#pragma unroll
        for (int i = 0; i < stepsInFlight; ++i, cursor.advance()) {
            loaded[i] = i < count ? __ldg(pairs + cursor.index()) : float2{};
            fractions[i] = cursor.fraction();
        }
    };
    const auto use = [&](int count) {
#pragma unroll
        for (int i = 0; i < stepsInFlight; ++i) {
            if (i < count) {
                const auto [x, y] = loaded[i];
                run.add(R::skipsMissing ? interpolate<R>(x, y, fractions[i]) : fmaf(fractions[i], y, x));
            }
        }
    };
    inBatches<stepsInFlight>(stepCount, load, use);
    return run;
}

template <Reducer R>
__device__ void follow(const Ray& ray, StepRange steps, R& total) {
    for (int step = steps.begin; step < steps.end; step += stepsPerRun) {
        total.merge(followRun<RunOf<R>>(ray, step, min(stepsPerRun, steps.end - step)));
    }
}

template <Reducer R>
__global__ void __launch_bounds__(blockSize, blocksFor64Registers(blockSize))
    sinogram(ValueDeltaSlices images, SinogramJob job) {
    unsigned slice = blockIdx.x;
    const std::int64_t columnGroup = takeCoordinate(slice, ceilDivide(job.columnCount, columnsPerBlock));
    const std::int64_t angleGroup = takeCoordinate(slice, ceilDivide(job.angleCount, anglesPerBlock));
    unsigned thread = threadIdx.x;
    const unsigned columnInWarp = takeCoordinate(thread, columnsPerWarp);
    const std::int64_t angle = angleGroup * anglesPerBlock + takeCoordinate(thread, anglesPerBlock);
    const std::int64_t column = columnGroup * columnsPerBlock + std::int64_t{thread} * columnsPerWarp + columnInWarp;
    const bool hasRay = angle < job.angleCount && column < job.columnCount;

    const ParallelRays rays = job.rays[hasRay ? angle : 0];
    const Ray ray{images.line(slice, rays.stepsThroughRows, 0),
                  static_cast<int>(images.lineStride(rays.stepsThroughRows)),
                  rays.across(column, 0) + ValueDeltaSlices::marginBefore, rays.perStep};
    const StepRange steps = hasRay ? StepRange::of(RayLimits(rays, R::skipsMissing).steps(column)) : StepRange{};

    // Rays enter the slice at different steps. Each first catches up with the last, and then all read the same line.
    const int together = min(mergeWarp(Max<int>{steps.begin}).largest, steps.end);
    R total;
    follow(ray, {steps.begin, together}, total);
    __syncwarp();
    follow(ray, {together, steps.end}, total);
    if (hasRay) {
        job.result[slice * job.resultSliceStride + angle * job.columnCount + column] =
            static_cast<float>(total.result(rays.weight));
    }
}

} // namespace

void launchSinogram(const ValueDeltaSlices& images, const SinogramJob& job, cudaStream_t stream) {
    const std::int64_t blocksPerSlice =
        ceilDivide(job.angleCount, anglesPerBlock) * ceilDivide(job.columnCount, columnsPerBlock);
    const Grid grid{job.sliceCount * blocksPerSlice, blockSize, stream};
    visitReducer(job.mode, [&]<Reducer R>(R) { launch(sinogram<R>, grid, images, job); });
}

} // namespace raysum::gpu
