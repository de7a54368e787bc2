// A block owns a tile of the slice, and a thread 16 of its pixels, which it sums in registers in the order of the rows.
// The detector columns that the tile falls on pass through shared memory, each with its slope. Instruction issue and
// shared memory bound the speed: a sample is one 8-byte load among eight instructions.

#include "gpu/kernels/backprojection/BackProjection.h"

#include "gpu/kernels/Launch.cuh"

#include <cmath>

namespace raysum::gpu {
namespace {

constexpr int tileSide = 64;
constexpr int warpCount = 8;
constexpr int blockSize = warpCount * lanesPerWarp;
constexpr int pixelsPerLine = tileSide / lanesPerWarp;
constexpr int linesPerThread = tileSide / warpCount;

constexpr int stagedColumnCount = 4096;
constexpr int mostStagedRows = 64;

// Across a wider window a float would no longer hold a position to 10^-5 of a column.
constexpr int widestWindow = 256;

using Sums = float[linesPerThread][pixelsPerLine];

/// A PixelToDetector from a tile's pixels to the window of columns that they fall on.
struct alignas(16) Window {
    float origin;
    float perU;
    float perV;
    int firstColumn;
};

/// Value and slope, with 0 beyond the detector.
__device__ float2 segmentAt(const float* row, std::int64_t column, std::int64_t columnCount) {
    const float left = column >= 0 && column < columnCount ? __ldg(row + column) : 0;
    const float right = column >= -1 && column + 1 < columnCount ? __ldg(row + column + 1) : 0;
    return {left, right - left};
}

__device__ Window windowOf(const PixelToDetector& map, std::int64_t u, std::int64_t v, std::int64_t columnCount) {
    const double lowestFromCorner = (tileSide - 1) * (fmin(map.perU, 0.0) + fmin(map.perV, 0.0));
    const double lowest = map.columnAt(static_cast<double>(u), static_cast<double>(v)) + lowestFromCorner;
    const double whole = floor(lowest);
    // One column to spare, so that rounding never makes a position negative.
    return {static_cast<float>(lowest - whole - lowestFromCorner + 1), static_cast<float>(map.perU),
            static_cast<float>(map.perV),
            static_cast<int>(fmin(fmax(whole - 1, -2.0 * widestWindow), static_cast<double>(columnCount)))};
}

__device__ void addRow(const float2* segments, Window window, float firstPixel, float firstLine, Sums& sums) {
    // Adding this and rounding down leaves the whole part in the low bits, at a quarter of a conversion's cost.
    constexpr float shift = 0x1p23F;
    const float first = fmaf(firstLine, window.perV, fmaf(firstPixel, window.perU, window.origin));
#pragma unroll
    for (int across = 0; across < pixelsPerLine; ++across) {
        const float top = fmaf(static_cast<float>(across * lanesPerWarp), window.perU, first);
#pragma unroll
        for (int line = 0; line < linesPerThread; ++line) {
            const float position = fmaf(static_cast<float>(line), window.perV, top);
            const float shifted = __fadd_rd(position, shift);
            const float2 segment = segments[__float_as_int(shifted) - __float_as_int(shift)];
            sums[line][across] += fmaf(position - (shifted - shift), segment.y, segment.x);
        }
    }
}

__global__ void __launch_bounds__(blockSize, blocksFor64Registers(blockSize))
    backProjectTiles(BackProjectionJob job, int windowSize) {
    __shared__ float2 segments[stagedColumnCount];
    __shared__ Window windows[mostStagedRows];

    unsigned block = blockIdx.x;
    const std::int64_t u = std::int64_t{takeCoordinate(block, ceilDivide(job.nu, tileSide))} * tileSide;
    const std::int64_t v = std::int64_t{block} * tileSide;
    const int thread = static_cast<int>(threadIdx.x);
    const int lane = thread % lanesPerWarp;
    const int warp = thread / lanesPerWarp;
    const int rowsAtOnce = min(mostStagedRows, stagedColumnCount / windowSize) / warpCount * warpCount;

    Sums sums{};
    for (std::int64_t firstRow = 0; firstRow < job.rowCount; firstRow += rowsAtOnce) {
        const int rowCount = static_cast<int>(min(std::int64_t{rowsAtOnce}, job.rowCount - firstRow));
        if (thread < rowCount) {
            windows[thread] = windowOf(job.maps[firstRow + thread], u, v, job.columnCount);
        }
        __syncthreads();
        for (int row = warp; row < rowCount; row += warpCount) {
            const float* values = job.rows + (firstRow + row) * job.columnCount;
            for (int place = lane; place < windowSize; place += lanesPerWarp) {
                segments[row * windowSize + place] =
                    segmentAt(values, windows[row].firstColumn + place, job.columnCount);
            }
        }
        __syncthreads();
        for (int row = 0; row < rowCount; ++row) {
            const int firstPlace = row * windowSize;
            addRow(segments + firstPlace, windows[row], static_cast<float>(lane),
                   static_cast<float>(warp * linesPerThread), sums);
        }
        __syncthreads();
    }

#pragma unroll
    for (int line = 0; line < linesPerThread; ++line) {
#pragma unroll
        for (int across = 0; across < pixelsPerLine; ++across) {
            const std::int64_t pixelU = u + (across * lanesPerWarp + lane);
            const std::int64_t pixelV = v + (warp * linesPerThread + line);
            if (pixelU < job.nu && pixelV < job.nv) {
                job.slice[pixelV * job.nu + pixelU] += sums[line][across];
            }
        }
    }
}

/// For pixels that are several columns wide, and so share none. A thread has one pixel.
__global__ void backProjectPixels(BackProjectionJob job) {
    const std::int64_t pixel = threadInGrid();
    const std::int64_t v = pixel / job.nu;
    if (v >= job.nv) {
        return;
    }
    float sum = 0;
    for (std::int64_t row = 0; row < job.rowCount; ++row) {
        const double position = job.maps[row].columnAt(static_cast<double>(pixel % job.nu), static_cast<double>(v));
        const double whole = floor(position);
        if (whole >= -1 && whole < static_cast<double>(job.columnCount)) {
            const float2 segment =
                segmentAt(job.rows + row * job.columnCount, static_cast<std::int64_t>(whole), job.columnCount);
            sum += fmaf(static_cast<float>(position - whole), segment.y, segment.x);
        }
    }
    job.slice[pixel] += sum;
}

} // namespace

void launchBackProjection(const BackProjectionJob& job, cudaStream_t stream) {
    const double windowSize = std::ceil((tileSide - 1) * job.columnsPerPixel) + 3;
    if (windowSize <= widestWindow && job.columnCount < std::numeric_limits<int>::max() - widestWindow) {
        launch(backProjectTiles, {ceilDivide(job.nu, tileSide) * ceilDivide(job.nv, tileSide), blockSize, stream}, job,
               static_cast<int>(windowSize));
    } else {
        launch(backProjectPixels, {ceilDivide(job.nu * job.nv, blockSize), blockSize, stream}, job);
    }
}

} // namespace raysum::gpu
