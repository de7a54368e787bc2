// Joseph's method for cones whose detector columns run along z. A thread follows 32 rows of a column, which share their
// weights across, and a block takes the same columns of neighbouring views, which share their tiles. Instruction issue
// and shared memory bound the speed.

#include "gpu/kernels/projection/ConeColumns.h"

#include "gpu/kernels/projection/ColumnRays.cuh"
#include "gpu/kernels/projection/PlaneTiles.cuh"
#include "gpu/kernels/projection/Runs.cuh"

namespace raysum::gpu {
namespace {

constexpr int blockSize = 256;
constexpr int columnsPerWarp = 8;
constexpr int viewsPerWarp = lanesPerWarp / columnsPerWarp;

/// A block finds the bounds of its rays anew for each segment.
constexpr int stepsPerSegment = PlaneTiles::planeCount;

static_assert(ConeColumnsJob::widestPitch < 1U << (32 - PitchCursor::fractionBits));

__host__ __device__ std::int64_t rowGroupCountOf(const ConeColumnsJob& job) {
    return ceilDivide(job.rows.end, ColumnRays::count) - job.rows.begin / ColumnRays::count;
}

/// A thread's rays. Their rows start at a multiple of their number, so a ray has the same bits in any job.
struct ColumnPlace {
    int view;
    int column;
    int firstRow;

    __device__ ColumnPlace(const ConeColumnsJob& job, unsigned block) {
        const auto take = [](unsigned& from, std::int64_t count) {
            return static_cast<int>(takeCoordinate(from, count));
        };
        const int columnsPerBlock = blockSize / job.viewsPerBlock;
        unsigned thread = threadIdx.x;
        column = take(thread, columnsPerWarp);
        view = take(thread, viewsPerWarp);
        column += take(thread, columnsPerBlock / columnsPerWarp) * columnsPerWarp;
        view += static_cast<int>(thread) * viewsPerWarp;
        column += take(block, ceilDivide(job.columnCount, columnsPerBlock)) * columnsPerBlock;
        firstRow = static_cast<int>(job.rows.begin / ColumnRays::count + take(block, rowGroupCountOf(job))) *
                   ColumnRays::count;
        view += static_cast<int>(block) * job.viewsPerBlock;
    }

    [[nodiscard]] __device__ bool isIn(const ConeColumnsJob& job) const {
        return view < job.viewCount && column < job.columnCount;
    }
};

/// Adds the samples that a thread has in a segment, which are those of the steps of `own`.
__device__ void addSegment(const PaddedPlanes& planes, const PatchBounds& bounds, const PlaneTiles& tiles,
                           ColumnCursor cursor, const FixedPointRay& own, ColumnCursor::Sums& sums) {
    constexpr int halfSize = PlaneTiles::cellCount / 2;
    constexpr int mostTilesInHalf = 8;
    __shared__ float4 alignedCells[PlaneTiles::cellCount / PaddedPlanes::quad];
    auto* cells = reinterpret_cast<float*>(alignedCells);

    const int tileSize = tiles.cellsInEach();
    // While the tiles in one half of the cells are added, the next ones arrive in the other, if a tile fits there.
    const int tilesInHalf = min(smallQuotient(halfSize, tileSize), mostTilesInHalf);
    const int lineStride = tiles.lineStride();
    const int tilesAtOnce = max(tilesInHalf, 1);
    const int end = min(bounds.lastStep() + 1, planes.planeCount);
    int step = bounds.firstStep();
    int offset = 0;
    cursor.advance(step % stepsPerSegment);
    tiles.copy(planes, step, min(step + tilesAtOnce, end), cells);
#pragma unroll 1
    while (step < end) {
        const int next = min(step + tilesAtOnce, end);
        const float* tile = cells + offset;
        __pipeline_wait_prior(0);
        __syncthreads();
        if (tilesInHalf > 0) {
            offset = halfSize - offset;
            tiles.copy(planes, next, min(next + tilesAtOnce, end), cells + offset);
        }
#pragma unroll 1
        for (; step < next; ++step, tile += tileSize, cursor.advance(1)) {
            const bool counts = step >= own.firstStep && step < own.endStep;
            const bool isDense = __all_sync(allLanes, static_cast<int>(!counts || cursor.isDense())) != 0;
            if (counts) {
                isDense ? cursor.addDenseSamples(tile, tiles.corner(step), lineStride, sums)
                        : cursor.addSamples(tile, tiles.corner(step), lineStride, sums);
            }
        }
        if (tilesInHalf == 0) {
            __syncthreads();
            tiles.copy(planes, next, min(next + 1, end), cells);
        }
    }
}

/// Adds the samples of the threads that are active. Returns false, having added none, if their tiles do not fit.
__device__ bool traceSegment(const PaddedPlanes& planes, int firstStep, const ColumnRays& rays, bool isActive,
                             ColumnCursor::Sums& sums) {
    __shared__ PatchBounds bounds;
    __shared__ PlaneTiles tiles;

    FixedPointRay outermost[2]{rays.lowest, rays.highest()};
    for (FixedPointRay& ray : outermost) {
        ray.firstStep = max(ray.firstStep, firstStep);
        ray.endStep = isActive ? min(ray.endStep, firstStep + stepsPerSegment) : 0;
    }
    if (__syncthreads_or(static_cast<int>(outermost[0].firstStep < outermost[0].endStep)) == 0) {
        return true;
    }
    if (threadIdx.x == 0) {
        bounds.reset();
    }
    __syncthreads();
    bounds.includeSteps(outermost);
    __syncthreads();
    bounds.includePositions(outermost);
    __syncthreads();
    if (threadIdx.x < lanesPerWarp) {
        tiles.assign(bounds);
    }
    __syncthreads();
    if (!tiles.fit()) {
        return false;
    }
    // From the segment's first step, so that no other ray has a say in the bits.
    addSegment(planes, bounds, tiles, {rays, firstStep}, outermost[0], sums);
    return true;
}

/// Where the rays lie too far apart for one tile, fewer threads take their turn at a time.
__device__ void traceInTurns(const PaddedPlanes& planes, int firstStep, const ColumnRays& rays, bool hits,
                             ColumnCursor::Sums& sums) {
    for (unsigned first = 0, count = blockSize; first < blockSize;) {
        if (traceSegment(planes, firstStep, rays, hits && threadIdx.x - first < count, sums)) {
            first += count;
        } else {
            count /= 2;
        }
    }
}

__device__ void writeResults(const ConeColumnsJob& job, const ColumnPlace& place, bool hasTotals,
                             const double (&totals)[ColumnRays::count]) {
    const VectorView& view = job.views[place.view];
    const bool rowsRise = view.perDepthMm.perRow.z > 0;
    const double mmPerStep = job.rays.path(view, place.column, 0).depthMm.perStep;
    float* column = job.result + (place.view * job.strides.view + place.column);
    const auto endRow = static_cast<int>(min(job.rows.end, std::int64_t{place.firstRow} + ColumnRays::count));
#pragma unroll 1 // This keeps the totals in local memory, and leaves the registers to the samples.
    for (int row = max(place.firstRow, static_cast<int>(job.rows.begin)); row < endRow; ++row) {
        float value = 0;
        if (hasTotals) {
            const int level = rowsRise ? row - place.firstRow : place.firstRow + ColumnRays::count - 1 - row;
            value = static_cast<float>(totals[level] *
                                       job.rays.weight(view, view.perDepthMm.at(place.column, row), mmPerStep));
        }
        column[(row - job.rows.begin) * job.strides.row] = value;
    }
}

__global__ void __launch_bounds__(blockSize, blocksFor64Registers(blockSize))
    traceColumns(const RAYSUM_GRID_CONSTANT ConeColumnsJob job, unsigned firstBlock) {
    ColumnRays rays;
    if (const ColumnPlace place(job, firstBlock + blockIdx.x); place.isIn(job)) {
        rays = {job.rays, job.views[place.view], place.column, place.firstRow};
    }
    const bool hits = rays.lowest.stepsAlong(job.planes.stepAxis);
    const int stepCount = __syncthreads_or(static_cast<int>(hits)) != 0 ? job.planes.planeCount : 0;
    double totals[ColumnRays::count];
    for (int run = 0; run < stepCount; run += stepsPerRun) {
        ColumnCursor::Sums sums{};
#pragma unroll 1
        for (int step = run; step < run + stepsPerRun; step += stepsPerSegment) {
            traceInTurns(job.planes, step, rays, hits, sums);
        }
        if (hits && run < rays.lowest.endStep && run + stepsPerRun > rays.lowest.firstStep) {
#pragma unroll
            for (int level = 0; level < ColumnRays::count; ++level) {
                totals[level] = (run > rays.lowest.firstStep ? totals[level] : 0) + sums[level];
            }
        }
    }
    if (const ColumnPlace place(job, firstBlock + blockIdx.x);
        place.isIn(job) && rays.lowest.stepAxis == job.planes.stepAxis) {
        writeResults(job, place, hits, totals);
    }
}

} // namespace

ConeColumnsBlocks blocksOf(const ConeColumnsJob& job) {
    return {ceilDivide(job.columnCount, blockSize / job.viewsPerBlock) * rowGroupCountOf(job) *
                ceilDivide(job.viewCount, job.viewsPerBlock),
            blockSize * ColumnRays::count};
}

void launchConeColumns(const ConeColumnsJob& job, IndexRange blocks, cudaStream_t stream) {
    launch(traceColumns, {blocks.count(), blockSize, stream}, job, static_cast<unsigned>(blocks.begin));
}

} // namespace raysum::gpu
