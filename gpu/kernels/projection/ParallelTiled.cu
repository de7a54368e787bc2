// For parallel rays in slices whose rows run along x. A block loads the tile that its rays cross in the next 32 steps,
// row by row, and then one thread follows one ray through it in shared memory. So rays that step along x read whole
// cache lines, and a small voxel is loaded and converted once. Bandwidth bounds the speed: the volume is read once, and
// the voxels where blocks meet twice.

#include "gpu/kernels/projection/ParallelBeam.h"

#include "gpu/kernels/Launch.cuh"
#include "gpu/kernels/projection/RayCursor.cuh"
#include "gpu/kernels/projection/ShortCursor.cuh"
#include "gpu/kernels/projection/VoxelQuad.cuh"

#include <algorithm>

namespace raysum::gpu {
namespace {

constexpr int blockSize = 256;
constexpr int tileSteps = 32;
constexpr int tileAcross = 320;
constexpr int quad = VoxelQuad<float>::size;

// One cell for the voxel after a ray, one for the fraction of a cell at which the first ray starts, two for rounding.
constexpr int spareCells = 4;

/// A tile has the rows of its slice. Where those are short, the padding spreads the voxels of a step over all banks.
template <bool stepsAlongX>
struct TileLayout {
    static constexpr int rowLength = stepsAlongX ? tileSteps : tileAcross;
    static constexpr int rowCount = stepsAlongX ? tileAcross : tileSteps;
    static constexpr int rowStride = stepsAlongX ? rowLength + 1 : rowLength;
    static constexpr int stepStride = stepsAlongX ? 1 : rowStride;
    static constexpr int acrossStride = stepsAlongX ? rowStride : 1;
};

/// The neighbouring rays of one block, and the cells across that they reach within a tile.
struct RayGroup {
    int columnCount;
    int cellCount;
};

RayGroup widestGroup(const ParallelRays& rays) {
    const double drift = (tileSteps - 1) * std::abs(rays.perStep);
    const int spare = spareCells + (rays.stepsThroughRows ? quad - 1 : 0);
    const double gaps = std::min(std::floor((tileAcross - spare - drift) / std::abs(rays.perColumn)), blockSize - 1.0);
    return {static_cast<int>(gaps) + 1, static_cast<int>(gaps * std::abs(rays.perColumn) + drift) + spare};
}

/// Fills the tile's first `rowCount` rows to a length of `rowLength`, from the voxel (u, v) on, with transformed
/// values, and with missing ones outside the slice.
template <bool stepsAlongX, typename Voxel>
__device__ void loadTile(float* tile, const Voxel* slice, const SliceStack& stack,
                         const SampleTransform<Voxel>& transform, int u, int v, int rowLength, int rowCount) {
    using Layout = TileLayout<stepsAlongX>;
    constexpr int lanesPerRow = stepsAlongX ? 8 : 16;
    constexpr int rowsPerPass = blockSize / lanesPerRow;
    constexpr int passesPerRow = Layout::rowLength / (lanesPerRow * quad);
    constexpr int passCount = Layout::rowCount / rowsPerPass * passesPerRow;
    constexpr int inFlight = sizeof(Voxel) <= 4 ? passCount : passCount / 2;
    const int firstColumn = static_cast<int>(threadIdx.x % lanesPerRow) * quad;
    const int firstRow = static_cast<int>(threadIdx.x / lanesPerRow);
    const Voxel* corner = heldInRegisters(slice + (v + firstRow) * stack.vStride + u + firstColumn);
    const auto outside = static_cast<float>(transform.missing);

    const auto rowOf = [](int pass) { return pass / passesPerRow * rowsPerPass; };
    const auto columnOf = [](int pass) { return pass % passesPerRow * lanesPerRow * quad; };
    const auto voxelsLeft = [&](int pass) { return static_cast<int>(stack.nu) - (u + firstColumn + columnOf(pass)); };
    const auto isNeeded = [&](int pass) {
        return stepsAlongX ? firstRow + rowOf(pass) < rowCount : firstColumn + columnOf(pass) < rowLength;
    };
    const auto isInSlice = [&](int pass) {
        return static_cast<unsigned>(v + firstRow + rowOf(pass)) < static_cast<unsigned>(stack.nv) &&
               static_cast<unsigned>(u + firstColumn + columnOf(pass)) < static_cast<unsigned>(stack.nu) &&
               isNeeded(pass);
    };
#pragma unroll
    for (int first = 0; first < passCount; first += inFlight) {
        VoxelQuad<Voxel> quads[inFlight];
#pragma unroll
        for (int pass = first; pass < first + inFlight; ++pass) {
            if (isInSlice(pass)) {
                quads[pass - first].load(corner + rowOf(pass) * stack.vStride + columnOf(pass), voxelsLeft(pass));
            }
        }
#pragma unroll
        for (int pass = first; pass < first + inFlight; ++pass) {
            float4 values{outside, outside, outside, outside};
            if (isInSlice(pass)) {
                values = quads[pass - first].values(transform, voxelsLeft(pass));
            }
            float* cells = tile + (firstRow + rowOf(pass)) * Layout::rowStride + firstColumn + columnOf(pass);
            if (isNeeded(pass) && stepsAlongX) {
                cells[0] = values.x;
                cells[1] = values.y;
                cells[2] = values.z;
                cells[3] = values.w;
            } else if (isNeeded(pass)) {
                *reinterpret_cast<float4*>(cells) = values;
            }
        }
    }
}

/// Calls use(step, before, after, fraction) for each step of the tile.
template <bool stepsAlongX, int unrolled, typename Use>
__device__ void forEachSample(const float* tile, const FixedPointRamp& ramp, int firstStep, int firstAcross,
                              const Use& use) {
    using Layout = TileLayout<stepsAlongX>;
    constexpr int stepsPerCursor = 16;
#pragma unroll unrolled
    for (int first = 0; first < tileSteps; first += stepsPerCursor) {
        ShortCursor cursor(ramp, firstStep + first, firstAcross);
#pragma unroll unrolled
        for (int step = first; step < first + stepsPerCursor; ++step, cursor.advance()) {
            const float* cell = tile + step * Layout::stepStride + cursor.index() * Layout::acrossStride;
            use(firstStep + step, cell[0], cell[Layout::acrossStride], cursor.fraction());
        }
    }
}

/// For a tile in which all steps count. It returns false, and leaves `run` as it is, if it meets a missing voxel.
template <Reducer R, bool mayMiss, bool stepsAlongX>
__device__ bool tryWholeTile(const float* tile, const FixedPointRamp& ramp, int firstStep, int firstAcross,
                             RunOf<R>& run) {
    RunOf<R> tried = run;
    float all = 0;
    forEachSample<stepsAlongX, 16>(tile, ramp, firstStep, firstAcross,
                                   [&](int /*step*/, float before, float after, float fraction) {
                                       const float sample = interpolate<Sum<double>>(before, after, fraction);
                                       all += sample;
                                       tried.add(sample);
                                   });
    if (mayMiss && isMissing(all)) {
        return false;
    }
    run = tried;
    return true;
}

/// All lanes of a warp call it, and take the same path if they can, since two paths would run one after the other.
template <typename Voxel, Reducer R, bool limited, bool stepsAlongX>
__device__ void crossTile(const float* tile, const FixedPointRamp& ramp, int firstStep, int firstAcross, StepRange kept,
                          int acrossCount, RunOf<R>& run) {
    const bool crosses = firstStep < kept.end && firstStep + tileSteps > kept.begin;
    bool isWhole = !limited || (firstStep >= kept.begin && firstStep + tileSteps <= kept.end);
    if constexpr (R::skipsMissing) {
        // Integers are missing only outside the slice. The margin of a voxel is for a ShortCursor's rounding.
        const auto isInside = [&](int step) { return ramp.indexAt(step) > 0 && ramp.indexAt(step) + 2 < acrossCount; };
        isWhole = isWhole && isInside(firstStep) && isInside(firstStep + tileSteps - 1);
    }
    if constexpr (limited || R::skipsMissing) {
        isWhole = __all_sync(~0U, isWhole || !crosses) != 0;
    }
    constexpr bool mayMiss = R::skipsMissing && std::is_floating_point_v<Voxel>;
    if (!crosses || (isWhole && tryWholeTile<R, mayMiss, stepsAlongX>(tile, ramp, firstStep, firstAcross, run))) {
        return;
    }
    forEachSample<stepsAlongX, 4>(
        tile, ramp, firstStep, firstAcross, [&](int step, float before, float after, float fraction) {
            run.add(countsStep<limited>(kept, step) ? interpolate<R>(before, after, fraction) : noSample<R>);
        });
}

template <typename Voxel, Reducer R, bool limited, bool stepsAlongX>
__global__ void __launch_bounds__(blockSize, blocksFor64Registers(blockSize))
    parallelTiled(SliceStack stack, SampleTransform<Voxel> transform, ParallelRays rays, RayLimits limits,
                  RayGroup group, std::int64_t columnCount, float* result) {
    dropUnusedBoneGain<R, limited>(transform);
    __shared__ __align__(16) float tile[TileLayout<stepsAlongX>::rowCount * TileLayout<stepsAlongX>::rowStride];
    unsigned slice = blockIdx.x;
    const std::int64_t firstColumn =
        std::int64_t{takeCoordinate(slice, ceilDivide(columnCount, group.columnCount))} * group.columnCount;
    const std::int64_t lastColumn = min(firstColumn + group.columnCount, columnCount) - 1;
    const std::int64_t column = firstColumn + threadIdx.x;
    const Voxel* voxels = reinterpret_cast<const Voxel*>(stack.bytes) + slice * stack.sliceStride;

    const auto steps = StepRange::of(limits.steps(firstColumn, lastColumn));
    const auto kept = column <= lastColumn ? StepRange::of(limits.steps(column)) : StepRange();
    const FixedPointRamp ramp({rays.across(column, 0), rays.perStep}, steps.begin);
    const FixedPointRamp lowest(
        {rays.across(rays.perColumn > 0 ? firstColumn : lastColumn, rays.perStep > 0 ? 0 : tileSteps - 1) - 0.5,
         rays.perStep},
        steps.begin);
    R total;
    RunOf<R> run;
    for (int step = steps.begin / tileSteps * tileSteps; step < steps.end; step += tileSteps) {
        const int firstAcross = lowest.indexAt(step) & (stepsAlongX ? -1 : -quad);
        loadTile<stepsAlongX>(tile, voxels, stack, transform, stepsAlongX ? step : firstAcross,
                              stepsAlongX ? firstAcross : step, group.cellCount, group.cellCount);
        __syncthreads();
        crossTile<Voxel, R, limited, stepsAlongX>(tile, ramp, step, firstAcross, kept,
                                                  static_cast<int>(rays.acrossCount), run);
        if (const int next = step + tileSteps; next % stepsPerRun == 0 || next >= steps.end) {
            total.merge(std::exchange(run, {}));
        }
        __syncthreads();
    }
    if (column <= lastColumn) {
        result[slice * columnCount + column] = static_cast<float>(total.result(rays.weight));
    }
}

} // namespace

bool suitsParallelTiled(const ParallelBeamJob& job) {
    // Rays further apart skip most of a tile. Through rows, large voxels come faster straight from memory.
    const double mostCellsPerColumn = job.rays.stepsThroughRows ? (bytesPerValue(job.slices.type) <= 2 ? 3 : 0) : 8;
    return job.slices.uStride == 1 && std::abs(job.rays.perColumn) <= mostCellsPerColumn &&
           std::max(job.slices.nu, job.slices.nv) <= FixedPointRamp::longestSide;
}

void launchParallelTiled(const ParallelBeamJob& job, cudaStream_t stream) {
    const RayGroup group = widestGroup(job.rays);
    const Grid grid{job.slices.sliceCount * ceilDivide(job.columnCount, group.columnCount), blockSize, stream};
    visitParallelKernel(job, [&]<typename Voxel, Reducer R, bool limited>() {
        auto* kernel = parallelTiled<Voxel, R, limited, true>;
        if constexpr (sizeof(Voxel) <= 2) {
            kernel = job.rays.stepsThroughRows ? parallelTiled<Voxel, R, limited, false> : kernel;
        }
        launch(kernel, grid, job.slices, SampleTransform<Voxel>(job.transform), job.rays, job.limits, group,
               job.columnCount, job.result);
    });
}

} // namespace raysum::gpu
