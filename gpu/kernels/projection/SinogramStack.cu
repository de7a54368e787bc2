// One thread follows a few neighbouring rays through four slices of a group, and up to eight threads share those rays.
// The voxel after one ray is mostly the voxel before the next, and is then loaded once. Cache latency bounds the speed.

#include "gpu/kernels/projection/Sinogram.h"

#include "gpu/kernels/Launch.cuh"
#include "gpu/kernels/VectorLoad.cuh"
#include "gpu/kernels/projection/RayCursor.cuh"

#include <utility>

namespace raysum::gpu {
namespace {

constexpr int blockSize = 256;
constexpr int anglesPerBlock = anglesPerGroup;
constexpr int raysPerThread = 4;
constexpr int slicesPerThread = voxelsPerVector<float>;

// Blocks run through the columns of one sector of the angles after another. Those that run together then cross only a
// part of the slice, which stays in the L2 cache.
constexpr int sectorCount = 3;

template <typename Number>
using Sums = Number[raysPerThread][slicesPerThread];

/// The lines of voxels that a thread's rays step through. Strides are in bytes.
struct Lines {
    const std::byte* first;
    unsigned stepStride;
    unsigned acrossStride;
    unsigned outside; ///< An index in the margin, whose successor lies there too.
};

constexpr int columnsPerBlock(const InterleavedSlices& interleaved) {
    return blockSize / anglesPerBlock / (interleaved.depth / slicesPerThread) * raysPerThread;
}

constexpr std::int64_t angleGroupsPerSector(const SinogramJob& job) {
    return ceilDivide(job.angleCount, std::int64_t{sectorCount} * anglesPerBlock);
}

/// A thread's rays are numbered in the order in which they cross a line.
__device__ std::int64_t columnOf(const ParallelRays& rays, std::int64_t firstColumn, int ray) {
    return firstColumn + (rays.perColumn > 0 ? ray : raysPerThread - 1 - ray);
}

__device__ void addWeighted(float (&sums)[slicesPerThread], float weight, const VectorLoad<float>& voxels) {
#pragma unroll
    for (int slice = 0; slice < slicesPerThread; ++slice) {
        sums[slice] = fmaf(weight, voxels[slice], sums[slice]);
    }
}

__device__ void crossLine(const Lines& lines, const std::byte* line, const RayCursor (&cursors)[raysPerThread],
                          Sums<float>& sums) {
    const auto load = [&](const std::byte* start, unsigned index) {
        return VectorLoad<float>::load(
            reinterpret_cast<const float*>(start + std::uint64_t{index} * lines.acrossStride));
    };
    const std::byte* shifted = heldInRegisters(line + lines.acrossStride);
    unsigned indices[raysPerThread];
    VectorLoad<float> voxels[raysPerThread + 1];
#pragma unroll
    for (int ray = 0; ray < raysPerThread; ++ray) {
        indices[ray] = min(cursors[ray].index(), lines.outside);
        voxels[ray + 1] = load(shifted, indices[ray]);
    }
    voxels[0] = load(line, indices[0]);
#pragma unroll
    for (int ray = 0; ray < raysPerThread; ++ray) {
        addWeighted(sums[ray], cursors[ray].fraction(), voxels[ray + 1]);
    }
#pragma unroll
    for (int ray = 1; ray < raysPerThread; ++ray) {
        if (indices[ray] != indices[ray - 1] + 1) {
            voxels[ray] = load(line, indices[ray]);
        }
    }
#pragma unroll
    for (int ray = 0; ray < raysPerThread; ++ray) {
        addWeighted(sums[ray], 1 - cursors[ray].fraction(), voxels[ray]);
    }
}

template <int... ray>
__device__ void followRun(const Lines& lines, const ParallelRays& rays, std::int64_t firstColumn, StepRange steps,
                          Sums<float>& sums, std::integer_sequence<int, ray...> /*allRays*/) {
    const auto start = [&](std::int64_t column) {
        constexpr double farOutside = 0x1p30; // Any further, and the index would wrap round into the slice.
        const double across = rays.across(column, steps.begin) + InterleavedSlices::marginBefore;
        return RayCursor(fabs(across) < farOutside ? across : farOutside, rays.perStep);
    };
    RayCursor cursors[]{start(columnOf(rays, firstColumn, ray))...};
    const std::byte* line = lines.first + std::int64_t{steps.begin} * lines.stepStride;
#pragma unroll 1
    for (int left = steps.end - steps.begin; left > 0; --left, line = heldInRegisters(line + lines.stepStride)) {
        crossLine(lines, line, cursors, sums);
        (cursors[ray].advance(), ...);
    }
}

__device__ Lines linesOf(const InterleavedSlices& interleaved, const float* corner, const ParallelRays& rays) {
    const auto columnBytes = static_cast<unsigned>(interleaved.depth * sizeof(float));
    const auto rowBytes = static_cast<unsigned>(interleaved.rowStride() * sizeof(float));
    const unsigned stepStride = rays.stepsThroughRows ? rowBytes : columnBytes;
    return {reinterpret_cast<const std::byte*>(corner) + std::size_t{InterleavedSlices::marginBefore} * stepStride,
            stepStride, rays.stepsThroughRows ? columnBytes : rowBytes,
            static_cast<unsigned>(rays.acrossCount + InterleavedSlices::marginBefore)};
}

__global__ void __launch_bounds__(blockSize, blocksFor64Registers(blockSize))
    sinogramStack(InterleavedSlices interleaved, SinogramJob job) {
    unsigned sliceGroup = blockIdx.x;
    const std::int64_t groupInSector = takeCoordinate(sliceGroup, angleGroupsPerSector(job));
    const std::int64_t columnGroup =
        takeCoordinate(sliceGroup, ceilDivide(job.columnCount, columnsPerBlock(interleaved)));
    const std::int64_t angleGroup = takeCoordinate(sliceGroup, sectorCount) * angleGroupsPerSector(job) + groupInSector;
    unsigned thread = threadIdx.x;
    const unsigned inGroup = takeCoordinate(thread, interleaved.depth / slicesPerThread) * slicesPerThread;
    const std::int64_t angle = angleGroup * anglesPerBlock + takeCoordinate(thread, anglesPerBlock);
    const std::int64_t firstColumn = columnGroup * columnsPerBlock(interleaved) + std::int64_t{thread} * raysPerThread;
    const bool hasRays = angle < job.angleCount && firstColumn < job.columnCount;

    const ParallelRays& rays = job.rays[hasRays ? angle : 0];
    const Lines lines = linesOf(interleaved, interleaved.group(sliceGroup) + inGroup, rays);
    const StepRange steps =
        hasRays ? StepRange::of(RayLimits(rays, false).steps(firstColumn, firstColumn + raysPerThread - 1))
                : StepRange{};

    Sums<double> totals{};
    for (int step = 0; step < max(interleaved.nu, interleaved.nv); step += stepsPerRun) {
        if (const StepRange run{max(step, steps.begin), min(step + stepsPerRun, steps.end)}; run.begin < run.end) {
            Sums<float> sums{};
            followRun(lines, rays, firstColumn, run, sums, std::make_integer_sequence<int, raysPerThread>());
#pragma unroll
            for (int cell = 0; cell < raysPerThread * slicesPerThread; ++cell) {
                totals[cell / slicesPerThread][cell % slicesPerThread] +=
                    sums[cell / slicesPerThread][cell % slicesPerThread];
            }
        }
    }

#pragma unroll
    for (int ray = 0; ray < raysPerThread; ++ray) {
        const std::int64_t column = columnOf(rays, firstColumn, ray);
#pragma unroll
        for (int k = 0; k < slicesPerThread; ++k) {
            const std::int64_t slice = std::int64_t{sliceGroup} * interleaved.depth + inGroup + k;
            if (hasRays && column < job.columnCount && slice < job.sliceCount) {
                job.result[slice * job.resultSliceStride + angle * job.columnCount + column] =
                    static_cast<float>(totals[ray][k] * rays.weight);
            }
        }
    }
}

} // namespace

void launchSinogramStack(const InterleavedSlices& interleaved, const SinogramJob& job, cudaStream_t stream) {
    const std::int64_t blocksPerGroup =
        sectorCount * angleGroupsPerSector(job) * ceilDivide(job.columnCount, columnsPerBlock(interleaved));
    launch(sinogramStack, {ceilDivide(job.sliceCount, interleaved.depth) * blocksPerGroup, blockSize, stream},
           interleaved, job);
}

} // namespace raysum::gpu
