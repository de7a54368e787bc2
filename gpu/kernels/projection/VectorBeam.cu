// Joseph's method for any rays. A block takes a patch of rays, perhaps from a few neighbouring views. It loads the
// voxels that they cross in the next eight steps into shared memory, row by row whichever way they run, and each thread
// follows a few rays through them. Instruction issue and the reads that neighbouring patches repeat bound the speed.
// Positions are in fixed point, so the bits of a ray depend neither on its patch nor on its tiles.

#include "gpu/kernels/projection/VectorBeam.h"

#include "gpu/kernels/projection/PatchBounds.cuh"
#include "gpu/kernels/projection/PatchRays.cuh"
#include "gpu/kernels/projection/TileSampling.cuh"

namespace raysum::gpu {
namespace {

constexpr int blockSize = 256;
constexpr int blocksPerMultiprocessor = 4;
constexpr int raysPerThread = 2;
constexpr int quad = VoxelQuad<float>::size;

/// Patches start in bands this high, so that neighbours in both directions find each other's reads in the cache.
constexpr int bandHeight = 8;

template <typename Voxel>
struct Parameters {
    VectorBeamJob job;
    RayVoxels<Voxel> voxels;      ///< Along the storage axes, and as if the whole volume were there.
    TileSource<Voxel> sources[3]; ///< For each step axis.
    unsigned firstBlock;
    bool takesVectorLoads;
};

/// How many banks each line of a tile should start after the last, so that a warp's reads seldom meet in one.
/// A warp's rays lie either all in a row, or in two or three lines of half that length.
__device__ int bankShiftOf(const RayPatches& patches) {
    return patches.viewCount == 1 && patches.width >= lanesPerWarp ? 0 : lanesPerWarp / 2;
}

/// Where the tiles of one run of steps lie. One warp works them out, a lane for each half.
struct RunTiles {
    static_assert(stepsPerRun == lanesPerWarp * PatchTile::stepsPerHalf);

    int4 corners[lanesPerWarp / 2];
    int lineLength;
    int lineCount;
    int lineStride;
    int lineBytes;

    __device__ void assign(const PatchBounds& bounds, int firstStep, int alignment, int bankShift) {
        const int step =
            min(max(firstStep + static_cast<int>(threadIdx.x) * PatchTile::stepsPerHalf, bounds.firstStep()),
                bounds.lastStep() + 1 - PatchTile::stepsPerHalf);
        const int2 across = bounds.voxelsFrom(step, 0);
        const int2 up = bounds.voxelsFrom(step, 1);
        reinterpret_cast<int2*>(corners)[threadIdx.x] = {across.x & -alignment, up.x};
        const Extents<2> sizes =
            mergeWarp(Extents<2>{{}, {(across.y - (across.x & -alignment) + alignment - 1) & -alignment, up.y - up.x}});
        if (threadIdx.x == 0) {
            lineLength = sizes.greatest[0];
            lineCount = sizes.greatest[1];
            const int padded = lineLength + ((bankShift - lineLength) & (lanesPerWarp - 1));
            lineStride = padded * lineCount <= PatchTile::planeStride ? padded : lineLength;
            lineBytes = lineStride * static_cast<int>(sizeof(float));
        }
    }

    [[nodiscard]] __device__ PatchTile at(int step) const {
        const int4 both = corners[static_cast<unsigned>(step) % stepsPerRun / PatchTile::stepCount];
        return {step, {{both.x, both.y}, {both.z, both.w}}, lineLength, lineCount, lineStride, lineBytes};
    }
};

template <Reducer R, bool copiesAsStored, typename Voxel>
__device__ void traceInTiles(const TileSource<Voxel>& source, const SampleTransform<Voxel>& transform,
                             const PatchBounds& bounds, int bankShift, const FixedPointRay (&rays)[raysPerThread],
                             bool upFirst, R (&totals)[raysPerThread]) {
    extern __shared__ float4 alignedCells[];
    __shared__ RunTiles tiles;
    auto* cells = reinterpret_cast<float*>(alignedCells);
    const bool rowsRunAcross = source.across.stride == 1;
    TileCursor cursors[raysPerThread][2];
    int2 steps[raysPerThread];
#pragma unroll
    for (int k = 0; k < raysPerThread; ++k) {
        cursors[k][0] = {rays[k].across, bounds.firstStep()};
        cursors[k][1] = {rays[k].up, bounds.firstStep()};
        steps[k] = {rays[k].firstStep, rays[k].endStep};
    }
    for (int step = bounds.firstStep(); step < bounds.lastStep();) {
        if (threadIdx.x < lanesPerWarp) {
            tiles.assign(bounds, step & -stepsPerRun, rowsRunAcross ? quad : 1, bankShift);
        }
        __syncthreads();
        RunOf<R> runs[raysPerThread];
        for (const int last = min(step | (stepsPerRun - 1), bounds.lastStep()); step < last;
             step += PatchTile::stepCount) {
            const PatchTile tile = tiles.at(step);
            if (rowsRunAcross) {
                loadRowsAcross<copiesAsStored>(cells, tile, source, transform);
            } else {
                loadRowsAlongSteps(cells, tile, source, transform);
            }
            __syncthreads();
#pragma unroll
            for (int k = 0; k < raysPerThread; ++k) {
                if (const unsigned counted = countedSteps(steps[k], step); counted != 0) {
                    crossTile<R, copiesAsStored>(cells, tile, cursors[k], counted, upFirst, runs[k]);
                }
                cursors[k][0].advance();
                cursors[k][1].advance();
            }
            __syncthreads();
        }
#pragma unroll
        for (int k = 0; k < raysPerThread; ++k) {
            totals[k].merge(runs[k]);
        }
    }
}

/// The rays all step along `stepAxis`, or have no steps. If they do not fit a tile but `maySplit`, it returns false.
template <Reducer R, bool copiesAsStored, typename Voxel>
__device__ bool trace(const Parameters<Voxel>& parameters, Axis stepAxis, const RayPatches& patches, bool maySplit,
                      const FixedPointRay (&rays)[raysPerThread], R (&totals)[raysPerThread]) {
    __shared__ PatchBounds bounds;
    __shared__ TileSource<Voxel> source; // Here it takes no registers from one tile to the next.
    if (threadIdx.x == 0) {
        bounds.reset();
        source = parameters.sources[static_cast<int>(stepAxis)];
    }
    __syncthreads();
    bounds.includeSteps(rays);
    __syncthreads();
    if (bounds.firstStep() > bounds.lastStep()) {
        return true;
    }
    bounds.includePositions(rays);
    __syncthreads();
    const int lineLength = source.across.stride == 1 ? (bounds.widest(0) + 2 * (quad - 1)) & -quad : bounds.widest(0);
    const int lineCount = bounds.widest(1);
    const bool sharesTiles = patches.sharesTiles && parameters.takesVectorLoads;
    const bool upFirst = parameters.job.rays.interpolatesUpFirst(stepAxis);
    if (sharesTiles && max(lineLength, lineCount) < FixedPointRamp::shortIndexCount &&
        lineLength * lineCount <= PatchTile::planeStride) {
        traceInTiles<R, copiesAsStored>(source, parameters.voxels.transform, bounds, bankShiftOf(patches), rays,
                                        upFirst, totals);
        return true;
    }
    if (sharesTiles && maySplit) {
        return false;
    }
#pragma unroll
    for (int k = 0; k < raysPerThread; ++k) {
        totals[k] = traceInMemory(parameters.voxels.along(stepAxis), rays[k], upFirst, totals[k]);
    }
    return true;
}

__device__ std::int64_t placeInResult(const VectorBeamJob& job, const PatchRay& ray) {
    return job.firstValue + ray.view * job.strides.view + (ray.row - job.rows.begin) * job.strides.row + ray.column;
}

/// The rays of one thread. finish() is not inlined, which keeps them in local memory and leaves the registers to the
/// samples.
template <Reducer R>
struct ThreadRays {
    PatchRay places[raysPerThread];
    unsigned waiting = 0; ///< A bit for each ray, as in `started`.
    unsigned started = 0;
    FixedPointRay rays[raysPerThread];
    R totals[raysPerThread];
    double weights[raysPerThread];

    /// Finds the thread's rays, and writes the results of those that miss.
    __device__ const RayPatches& place(const VectorBeamJob& job, const Size3& size, unsigned block) {
        // The same patch of neighbouring groups reads much the same voxels.
        const ViewGroup& group = job.groups[takeCoordinate(block, job.groupCount)];
        const unsigned inBand = takeCoordinate(block, bandHeight);
        const auto alongWidth = static_cast<int>(takeCoordinate(block, group.patches.countAlongWidth));
#pragma unroll
        for (int k = 0; k < raysPerThread; ++k) {
            const int index = static_cast<int>(threadIdx.x) + k * blockSize;
            PatchRay ray = group.patches.ray(alongWidth, static_cast<int>(block * bandHeight + inBand), index);
            ray.view += group.firstView;
            if (index >= group.patches.raysInEach() || ray.column < 0 || ray.column >= job.columnCount ||
                ray.row < job.rows.begin || ray.row >= job.rows.end) {
                continue;
            }
            if (!missesVolume(job.views[ray.view], size, static_cast<float>(ray.column), static_cast<float>(ray.row))) {
                places[k] = ray;
                waiting |= 1U << k;
            } else if (job.slab.ownSlices.high == HUGE_VAL) {
                job.result[placeInResult(job, ray)] = R::skipsMissing ? missingValue<float> : 0;
            }
        }
        return group.patches;
    }

    /// Starts those of the `offered` rays that step along one axis, which the block agrees on. The others get no steps.
    template <typename Voxel>
    __device__ Axis start(const VectorBeamJob& job, const RayVoxels<Voxel>& voxels, unsigned offered) {
        unsigned axes = 0;
#pragma unroll
        for (int k = 0; k < raysPerThread; ++k) {
            if ((offered >> k & 1U) != 0) {
                const RayStart start = startRay<R>(job, voxels, job.views[places[k].view].exact, places[k]);
                R total;
                total.add(R::skipsMissing ? missingValue<float> : start.slabEnds);
                rays[k] = start.ray;
                weights[k] = start.weight;
                totals[k] = total;
                axes |= 1U << (3 * k + static_cast<unsigned>(start.ray.stepAxis));
            }
        }
        const auto anyAlong = [&](Axis axis) {
            return __syncthreads_or(static_cast<int>((axes | axes >> 3U) >> static_cast<unsigned>(axis) & 1U)) != 0;
        };
        const Axis stepAxis = anyAlong(Axis::X) ? Axis::X : (anyAlong(Axis::Y) ? Axis::Y : Axis::Z);
        started = 0;
#pragma unroll
        for (int k = 0; k < raysPerThread; ++k) {
            if ((axes >> (3 * k + static_cast<unsigned>(stepAxis)) & 1U) != 0) {
                started |= 1U << k;
            } else {
                rays[k].firstStep = rays[k].endStep = 0;
            }
        }
        return stepAxis;
    }

    __device__ __noinline__ void finish(const VectorBeamJob& job) {
        R* carried = static_cast<R*>(job.slab.totals);
#pragma unroll
        for (int k = 0; k < raysPerThread; ++k) {
            if ((started >> k & 1U) == 0) {
                continue;
            }
            const std::int64_t place = placeInResult(job, places[k]);
            R total = totals[k];
            if (job.slab.ownSlices.low > -HUGE_VAL) {
                total.merge(carried[place]);
            }
            if (job.slab.ownSlices.high < HUGE_VAL) {
                carried[place] = total;
            } else {
                job.result[place] = static_cast<float>(total.result(weights[k]));
            }
        }
        waiting &= ~started;
    }
};

template <Reducer R, bool copiesAsStored, typename Voxel>
__global__ void __launch_bounds__(blockSize, blocksPerMultiprocessor)
    tracePatches(const RAYSUM_GRID_CONSTANT Parameters<Voxel> parameters) {
    static_assert(raysPerThread == 2);
    ThreadRays<R> own;
    const RayPatches& patches = own.place(parameters.job, parameters.voxels.size, parameters.firstBlock + blockIdx.x);
    // Once for each axis that rays of the patch step along, which is mostly one. A patch that turns out too large
    // for a tile is split, and each thread then takes one ray at a time.
    bool isSplit = false;
    while (__syncthreads_or(static_cast<int>(own.waiting)) != 0) {
        const bool takesFirstOnly = isSplit && __syncthreads_or(static_cast<int>(own.waiting & 1U)) != 0;
        const Axis stepAxis =
            own.start(parameters.job, parameters.voxels, takesFirstOnly ? own.waiting & 1U : own.waiting);
        if (trace<R, copiesAsStored>(parameters, stepAxis, patches, !isSplit, own.rays, own.totals)) {
            own.finish(parameters.job);
        } else {
            isSplit = true;
        }
    }
}

DetectorField<float> narrowed(const DetectorField<double>& field) {
    const auto inFloat = [](const Vec3& vector) {
        return PerAxis<float>{static_cast<float>(vector.x), static_cast<float>(vector.y), static_cast<float>(vector.z)};
    };
    return {inFloat(field.first), inFloat(field.perColumn), inFloat(field.perRow)};
}

template <typename Voxel>
Parameters<Voxel> parametersOf(const VectorBeamJob& job) {
    const auto& [bytes, type, size, strides] = job.voxels;
    Parameters<Voxel> parameters{.job = job,
                                 .voxels = {reinterpret_cast<const Voxel*>(bytes) - job.slab.firstSlice * strides.z,
                                            {size.x, size.y, static_cast<std::int64_t>(job.rays.volumeSize().z)},
                                            strides,
                                            SampleTransform<Voxel>(job.transform)},
                                 .takesVectorLoads = strides.y * sizeof(Voxel) % vectorLoadBytes == 0};
    for (const Axis stepAxis : allAxes) {
        const bool isTransposed = stepAxis == Axis::X && job.transposed.bytes != nullptr;
        const Size3 apart = isTransposed ? Size3{job.transposed.strides.y, 1, job.transposed.strides.z} : strides;
        const PerAxis<TileAxis> axes =
            inRayFrame<TileAxis>({{0, static_cast<unsigned>(size.x), apart.x},
                                  {0, static_cast<unsigned>(size.y), apart.y},
                                  {static_cast<int>(job.slab.firstSlice), static_cast<unsigned>(size.z), apart.z}},
                                 stepAxis);
        parameters.sources[static_cast<int>(stepAxis)] = {
            isTransposed ? reinterpret_cast<const Voxel*>(job.transposed.bytes) : parameters.voxels.first, axes.x,
            axes.y, axes.z};
    }
    return parameters;
}

} // namespace

DeviceView::DeviceView(const VectorView& view)
    : exact(view), point(narrowed(view.point)), perDepthMm(narrowed(view.perDepthMm)) {}

PatchLimits vectorBeamLimits() {
    return {.rayCount = blockSize * raysPerThread,
            .viewCount = 4,
            .stepsPerTile = PatchTile::stepsPerHalf,
            .cellsPerPlane =
                PatchTile::planeStride * 15 / 16, // The rest is for rounding, and rays that the plan did not look at.
            .cellAlignment = quad,
            .laneCount = lanesPerWarp};
}

std::int64_t blockCountOf(const RayPatches& patches) {
    return patches.countAlongWidth * ceilDivide(patches.countAlongHeight, bandHeight) * bandHeight;
}

void launchVectorBeam(const VectorBeamJob& job, IndexRange blocks, cudaStream_t stream) {
    constexpr int tileBytes = PatchTile::planeStride * PatchTile::stepCount * sizeof(float);
    visitVoxelType(job.voxels.type, [&]<typename Voxel>(Voxel) {
        Parameters<Voxel> parameters = parametersOf<Voxel>(job);
        parameters.firstBlock = static_cast<unsigned>(blocks.begin);
        visitReducer(job.mode, [&]<Reducer R>(R) {
            auto* kernel = tracePatches<R, false, Voxel>;
            if constexpr (std::is_same_v<Voxel, float>) {
                kernel = parameters.voxels.transform.isIdentity() ? tracePatches<R, true, Voxel> : kernel;
            }
            check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, tileBytes), "projecting");
            launch(kernel, {blocks.count(), blockSize, stream, tileBytes}, parameters);
        });
    });
}

} // namespace raysum::gpu
