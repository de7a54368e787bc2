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

/// Some rows of one column of a window, and the row after them.
struct Run {
    int row;
    int place;
    float values[rowsPerRun + 1];

    [[nodiscard]] __device__ bool isIn(const ConeWindow& window) const {
        return row < window.rowCount && place < window.columnCount;
    }

    /// With 0 beyond the detector and the job's rows.
    __device__ void load(const BackProjectionJob& job, int view, const ConeWindow& window) {
        const int stored = window.firstRow + row - static_cast<int>(job.rows.begin);
        const int column = window.map.firstColumn + place;
        const bool isInside = isIn(window) && static_cast<unsigned>(column) < static_cast<unsigned>(job.columnCount);
        const unsigned storedCount = isInside ? static_cast<unsigned>(job.rows.count()) : 0;
        const float* from = job.values + (stored * job.rowStride + view * job.columnCount + column);
#pragma unroll
        for (int step = 0; step <= rowsPerRun; ++step, from += job.rowStride) {
            values[step] = static_cast<unsigned>(stored + step) < storedCount ? __ldg(from) : 0;
        }
    }

    __device__ void store(float2* staged, int stride) const {
#pragma unroll
        for (int step = 0; step < rowsPerRun; ++step) {
            staged[(row + step) * stride + place] = {values[step], values[step + 1] - values[step]};
        }
    }
};

/// `first` has been loaded. Most windows need no other run.
__device__ void stageView(const BackProjectionJob& job, int view, const ConeWindow& window, Run first, float2* staged,
                          int stride) {
    constexpr int rowsAtOnce = warpCount * rowsPerRun;
    if (first.isIn(window)) {
        first.store(staged, stride);
    }
    if (window.rowCount <= rowsAtOnce && window.columnCount <= lanesPerWarp) {
        return;
    }
    for (Run run = first; run.row < window.rowCount; run.row += rowsAtOnce) {
        for (run.place = first.place + (run.row == first.row ? lanesPerWarp : 0); run.isIn(window);
             run.place += lanesPerWarp) {
            run.load(job, view, window);
            run.store(staged, stride);
        }
    }
}

__device__ void addView(const float2* staged, int stride, const ConeWindow& window, const float3& voxel,
                        float (&sums)[tileDepth]) {
    const float magnification = window.map.magnificationAt(voxel.x, voxel.y);
    const Split column = Split::of(window.map.columnAt(voxel.x, voxel.y, magnification));
    const float rightWeight = magnification * magnification * column.fraction;
    const float leftWeight = magnification * magnification - rightWeight;
    const float firstRow = fmaf(voxel.z, magnification, window.middleRow);
    // The shift's own bits wrap round, which leaves one multiply-add for an address.
    const unsigned strideBytes = stride * sizeof(float2);
    unsigned start = column.whole() * unsigned{sizeof(float2)} - __float_as_uint(floorShift) * strideBytes;
    asm("" : "+r"(start));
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
}

__global__ void __launch_bounds__(blockSize, 3) backProjectCone(BackProjectionJob job, int stride) {
    extern __shared__ float2 staged[];
    __shared__ ConeWindow windows[windowsAtOnce];

    const Tile tile(job);
    const int thread = static_cast<int>(threadIdx.x);
    // Sixteen lanes load together. As a patch of 4 × 4 they mostly stay within eight columns of two rows.
    const int across = thread % 4 + thread / 16 % 4 * 4;
    const int down = thread / 4 % 4 + thread / 64 * 4;
    const LastPixel last{static_cast<float>(min(job.nu - tile.u, std::int64_t{tileSide}) - 1),
                         static_cast<float>(min(job.nv - tile.v, std::int64_t{tileSide}) - 1)};
    const float3 voxel{fminf(static_cast<float>(across), last.u), fminf(static_cast<float>(down), last.v),
                       static_cast<float>(tile.slice) - job.sourceSlice};

    float sums[tileDepth]{};
    Run run{thread / lanesPerWarp * rowsPerRun, thread % lanesPerWarp, {}};
    for (int firstView = 0; firstView < job.viewCount; firstView += windowsAtOnce) {
        const int viewCount = min(windowsAtOnce, static_cast<int>(job.viewCount) - firstView);
        if (thread < viewCount) {
            windows[thread] = coneWindow(job, tile, last, firstView + thread);
        }
        __syncthreads();
        run.load(job, firstView, windows[0]);
#pragma unroll 1
        for (int view = 0; view < viewCount; ++view) {
            stageView(job, firstView + view, windows[view], run, staged, stride);
            __syncthreads();
            if (view + 1 < viewCount) { // On its way while this one is added.
                run.load(job, firstView + view + 1, windows[view + 1]);
            }
            addView(staged, stride, windows[view], voxel, sums);
            __syncthreads();
        }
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
        tileDepth + std::max(std::abs(static_cast<double>(geometry.slices.begin) - geometry.sourceSlice()),
                             std::abs(static_cast<double>(geometry.slices.end) - geometry.sourceSlice()));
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
