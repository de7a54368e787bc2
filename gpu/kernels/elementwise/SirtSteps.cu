// A warp takes one line. Memory bandwidth bounds the speed.

#include "gpu/kernels/elementwise/SirtSteps.h"

#include "gpu/kernels/Launch.cuh"

namespace raysum::gpu {
namespace {

constexpr int blockSize = 256;

__host__ __device__ std::int64_t lineCountOf(const DeviceVolumeView& view) {
    return view.size.y * view.size.z;
}

__device__ const float* lineOf(const DeviceVolumeView& view, std::int64_t line) {
    return view.bytes == nullptr
               ? nullptr
               : reinterpret_cast<const float*>(view.bytes) + line % lineCountOf(view) * view.strides.y;
}

__global__ void weighResidual(SirtStep step, float* __restrict__ result, float* squares) {
    const std::int64_t line = threadInGrid() / lanesPerWarp;
    if (line >= lineCountOf(step.values)) {
        return;
    }
    const float* measured = lineOf(step.values, line);
    const float* projected = lineOf(step.other, line);
    const float* divisors = lineOf(step.divisor, line);
    const auto width = static_cast<int>(step.values.size.x);
    const int lane = static_cast<int>(threadIdx.x) % lanesPerWarp;
    float sum = 0;
#pragma unroll 4
    for (int column = lane; column < width; column += lanesPerWarp) {
        const float difference = __ldg(measured + column) - (projected != nullptr ? __ldg(projected + column) : 0);
        const float divisor = __ldg(divisors + column);
        sum = fmaf(difference, difference, sum);
        result[line * width + column] = divisor > step.least ? __fdividef(difference, divisor) : 0;
    }
    for (int distance = lanesPerWarp / 2; distance > 0; distance /= 2) {
        sum += __shfl_xor_sync(allLanes, sum, distance);
    }
    if (lane == 0) {
        squares[line] = sum;
    }
}

__global__ void updateEstimate(SirtStep step, float floor, float* __restrict__ result, int lineStride) {
    const std::int64_t line = threadInGrid() / lanesPerWarp;
    if (line >= lineCountOf(step.values)) {
        return;
    }
    const float* changes = lineOf(step.values, line);
    const float* estimate = lineOf(step.other, line);
    const float* divisors = lineOf(step.divisor, line);
    const auto width = static_cast<int>(step.values.size.x);
#pragma unroll 4
    for (int column = static_cast<int>(threadIdx.x) % lanesPerWarp; column < lineStride; column += lanesPerWarp) {
        const int inside = min(column, width - 1);
        const float divisor = __ldg(divisors + inside);
        const float change = __fdividef(__ldg(changes + inside), divisor);
        const float value = (estimate != nullptr ? __ldg(estimate + inside) : 0) + (divisor > step.least ? change : 0);
        result[line * lineStride + column] = column < width ? fmaxf(value, floor) : 0;
    }
}

Grid gridOf(const SirtStep& step, cudaStream_t stream) {
    return {ceilDivide(lineCountOf(step.values), blockSize / lanesPerWarp), blockSize, stream};
}

} // namespace

void launchResidual(const SirtStep& step, float* result, float* squares, cudaStream_t stream) {
    launch(weighResidual, gridOf(step, stream), step, result, squares);
}

void launchUpdate(const SirtStep& step, float floor, float* result, std::int64_t lineStride, cudaStream_t stream) {
    launch(updateEstimate, gridOf(step, stream), step, floor, result, static_cast<int>(lineStride));
}

} // namespace raysum::gpu
