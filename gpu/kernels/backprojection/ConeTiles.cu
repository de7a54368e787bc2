// A thread owns one pixel in 32 slices, which all fall between the same two columns. The part of a view that the
// block's voxels fall on passes through shared memory, each value with its slope to the next row. Shared memory bounds
// the speed: a sample is two 8-byte loads among eleven instructions.

#include "gpu/kernels/backprojection/Windows.cuh"

#include <cmath>

namespace raysum::gpu {
namespace {

constexpr int tileSide = 16;
constexpr int tileDepth = BackProjectionJob::slicesPerGroup;
constexpr int warpCount = 8;
constexpr int blockSize = warpCount * lanesPerWarp;
constexpr int windowsAtOnce = 64;
constexpr int rowsPerRun = 6;
constexpr int mostSharedBytes = 44 << 10;

// Covers the rounding of a position, in columns or in rows.
constexpr float slack = 0.02F;

using Tile = VoxelBlock<tileSide, tileDepth>;

struct alignas(16) ConeWindow {
    PerspectiveWindow map;
    int columnCount;
    int firstRow;
    int rowCount;
    float middleRow; ///< Counted from `firstRow`.
};

/// Of the last pixels that the tile has. Beyond them the source may be near.
struct LastPixel {
    float u;
    float v;
};

__device__ ConeWindow coneWindow(const BackProjectionJob& job, const Tile& tile, LastPixel last, std::int64_t view) {
    PerspectiveWindow map = perspectiveWindow(job.maps[view], tile.u, tile.v, job.columnCount);
    const float firstHeight = static_cast<float>(tile.slice) - job.sourceSlice;
    float2 columns{HUGE_VALF, -HUGE_VALF};
    float2 heights = columns;
#pragma unroll
    for (int corner = 0; corner < 4; ++corner) {
        const float u = corner % 2 == 0 ? 0 : last.u;
        const float v = corner / 2 == 0 ? 0 : last.v;
        const float magnification = map.magnificationAt(u, v);
        const float column = map.columnAt(u, v, magnification);
        columns = {fminf(columns.x, column), fmaxf(columns.y, column)};
        heights = {fminf(heights.x, firstHeight * magnification),
                   fmaxf(heights.y, (firstHeight + (tileDepth - 1)) * magnification)};
    }
    const int firstColumn = __float2int_rd(columns.x - slack);
    const int firstRow = __float2int_rd(job.middleRow + heights.x - slack);
    map.shift(firstColumn);
    return {map, __float2int_rd(columns.y + slack) + 2 - firstColumn, firstRow,
            __float2int_rd(job.middleRow + heights.y + slack) + 1 - firstRow,
            job.middleRow - static_cast<float>(firstRow)};
}

/// Each lane takes a run of rows in one column, with 0 beyond the detector and the job's rows.
__device__ void stageView(const BackProjectionJob& job, std::int64_t view, const ConeWindow& window, int stride,
                          float2* staged) {
    const int thread = static_cast<int>(threadIdx.x);
    const auto storedCount = static_cast<unsigned>(job.rows.count());
    for (int row = thread / lanesPerWarp * rowsPerRun; row < window.rowCount; row += warpCount * rowsPerRun) {
        const int stored = window.firstRow + row - static_cast<int>(job.rows.begin);
        for (int place = thread % lanesPerWarp; place < window.columnCount; place += lanesPerWarp) {
            const int column = window.map.firstColumn + place;
            const bool isInside = static_cast<unsigned>(column) < static_cast<unsigned>(job.columnCount);
            const float* from = job.values + (stored * job.rowStride + view * job.columnCount + column);
            float values[rowsPerRun + 1];
#pragma unroll
            for (int step = 0; step <= rowsPerRun; ++step, from += job.rowStride) {
                values[step] = isInside && static_cast<unsigned>(stored + step) < storedCount ? __ldg(from) : 0;
            }
#pragma unroll
            for (int step = 0; step < rowsPerRun; ++step) {
                staged[(row + step) * stride + place] = {values[step], values[step + 1] - values[step]};
            }
        }
    }
}

__global__ void __launch_bounds__(blockSize, blocksFor64Registers(blockSize))
    backProjectCone(BackProjectionJob job, int stride) {
    extern __shared__ float2 staged[];
    __shared__ ConeWindow windows[windowsAtOnce];

    const Tile tile(job);
    const int thread = static_cast<int>(threadIdx.x);
    // Sixteen lanes load together. As a patch of 4 × 4 they mostly stay within eight columns of two rows.
    const int across = thread % 4 + thread / 16 % 4 * 4;
    const int down = thread / 4 % 4 + thread / 64 * 4;
    const LastPixel last{static_cast<float>(min(job.nu - tile.u, std::int64_t{tileSide}) - 1),
                         static_cast<float>(min(job.nv - tile.v, std::int64_t{tileSide}) - 1)};
    const float u = fminf(static_cast<float>(across), last.u);
    const float v = fminf(static_cast<float>(down), last.v);
    const float firstHeight = static_cast<float>(tile.slice) - job.sourceSlice;
    const unsigned strideBytes = stride * sizeof(float2);

    float sums[tileDepth]{};
    for (int view = 0; view < job.viewCount; ++view) {
        if (view % windowsAtOnce == 0) {
            if (thread < windowsAtOnce && view + thread < job.viewCount) {
                windows[thread] = coneWindow(job, tile, last, view + thread);
            }
            __syncthreads();
        }
        const ConeWindow& window = windows[view % windowsAtOnce];
        stageView(job, view, window, stride, staged);
        const float magnification = window.map.magnificationAt(u, v);
        const Split column = Split::of(window.map.columnAt(u, v, magnification));
        const float rightWeight = magnification * magnification * column.fraction;
        const float leftWeight = magnification * magnification - rightWeight;
        const float firstRow = fmaf(firstHeight, magnification, window.middleRow);
        // The shift's own bits wrap round, which leaves one multiply-add for an address.
        unsigned start = column.whole() * sizeof(float2) - __float_as_uint(floorShift) * strideBytes;
        asm("" : "+r"(start));
        __syncthreads();
#pragma unroll
        for (int level = 0; level < tileDepth; ++level) {
            const Split row = Split::of(fmaf(static_cast<float>(level), magnification, firstRow));
            const unsigned offset = __float_as_uint(row.shifted) * strideBytes + start;
            const auto* pair = reinterpret_cast<const float2*>(reinterpret_cast<const char*>(staged) + offset);
            const float2 left = pair[0];
            const float2 right = pair[1];
            sums[level] = fmaf(leftWeight, fmaf(row.fraction, left.y, left.x),
                               fmaf(rightWeight, fmaf(row.fraction, right.y, right.x), sums[level]));
        }
        __syncthreads();
    }
    tile.add(job, across, down, sums);
}

} // namespace

bool launchConeTiles(const BackProjectionJob& job, double columnsPerPixel, const ScanGeometry& geometry,
                     cudaStream_t stream) {
    const double reach = geometry.radiusMm() / geometry.beam.sourceMm;
    const double magnification = 1 / (1 - reach);
    const double columns = (tileSide - 1) * columnsPerPixel * magnification / std::sqrt(1 - reach * reach);
    const double depths =
        (tileSide - 1) * std::hypot(geometry.plane.suMm, geometry.plane.svMm) / geometry.beam.sourceMm;
    const double height =
        tileDepth + std::max(std::abs(geometry.sourceSlice()),
                             std::abs(static_cast<double>(geometry.rowCount) - geometry.sourceSlice()));
    const double rows = (tileDepth - 1) * magnification + height * depths * magnification * magnification;
    // A stride that is 8 more than a multiple of 16 puts the columns of two rows in different banks.
    const double stride = std::ceil((columns + 3 + 4 * slack - 8) / 16) * 16 + 8;
    const double byteCount = stride * std::ceil((rows + 2 + 4 * slack) / rowsPerRun) * rowsPerRun * sizeof(float2);
    constexpr double highestExact = 1 << 14; // Above it, rounding may exceed the slack.
    if (byteCount > mostSharedBytes || height * magnification > highestExact) {
        return false;
    }
    launch(backProjectCone, {Tile::countOf(job), blockSize, stream, static_cast<int>(byteCount)}, job,
           static_cast<int>(stride));
    return true;
}

} // namespace raysum::gpu
