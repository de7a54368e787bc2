// A few neighbouring lanes follow one ray of a fan, a cone or a view's vectors, each taking every few steps, and read
// straight from memory. A warp thus touches few cache lines whichever way its rays run. Their number, and instruction
// issue, bound the speed.

#include "gpu/kernels/projection/ConeBeam.h"

#include "gpu/kernels/Warp.cuh"
#include "gpu/kernels/projection/RayCursor.cuh"

namespace raysum::gpu {
namespace {

constexpr int largestBlock = 1024;
constexpr int stepsInFlight = 4;

/// How a block's threads divide. The lanes of a ray run fastest.
struct BlockShape {
    int lanesPerRay;
    int columns;
    int rows;
    bool rowsBeforeColumns;
};

BlockShape blockShape(const BeamJob& job) {
    if (job.isSingleSinogram) {
        return {8, 32, 1, false};
    }
    // Neighbouring rows are neighbours in memory only about x.
    return job.rotationAxis == Axis::X ? BlockShape{1, 8, 32, true} : BlockShape{8, 8, 8, false};
}

/// Includes the steps of all rays in the warp, so that they pass through memory side by side.
__device__ StepRange stepsOfWarp(StepRange own) {
    struct Hull {
        StepRange steps;

        __device__ void merge(const Hull& other) {
            steps = {min(steps.begin, other.steps.begin), max(steps.end, other.steps.end)};
        }
    };
    return mergeWarp(Hull{own.begin < own.end ? own : StepRange{std::numeric_limits<int>::max(), 0}}).steps;
}

/// The samples of one lane that are under way together.
struct Batch {
    int firstStep;
    int stride;
    Crossing across[stepsInFlight];
    Crossing up[stepsInFlight];

    [[nodiscard]] __device__ int step(int index) const { return firstStep + index * stride; }

    /// Whether all samples count and have their four voxels. Rays are straight, so the first and the last one tell.
    [[nodiscard]] __device__ bool liesInside(StepRange kept, const Size3& size) const {
        constexpr int last = stepsInFlight - 1;
        return firstStep >= kept.begin && step(last) < kept.end &&
               max(across[0].index, across[last].index) < static_cast<unsigned>(size.y - 1) &&
               max(up[0].index, up[last].index) < static_cast<unsigned>(size.z - 1);
    }
};

template <typename Voxel, Reducer R>
__device__ void addInnerSamples(const RayVoxels<Voxel>& voxels, const Batch& batch, R& run) {
    const Size3& strides = voxels.strides;
    Voxel loaded[stepsInFlight][4];
#pragma unroll
    for (int i = 0; i < stepsInFlight; ++i) {
        const Voxel* corner = heldInRegisters(voxels.first + static_cast<unsigned>(batch.step(i)) * strides.x +
                                              batch.across[i].index * strides.y + batch.up[i].index * strides.z);
        const Voxel* above = heldInRegisters(corner + strides.z);
        loaded[i][0] = __ldg(corner);
        loaded[i][1] = __ldg(corner + strides.y);
        loaded[i][2] = __ldg(above);
        loaded[i][3] = __ldg(above + strides.y);
    }
#pragma unroll
    for (int i = 0; i < stepsInFlight; ++i) {
        const auto line = [&](int first) {
            return interpolate<R>(static_cast<float>(voxels.transform(loaded[i][first])),
                                  static_cast<float>(voxels.transform(loaded[i][first + 1])), batch.across[i].fraction);
        };
        run.add(interpolate<R>(line(0), line(2), batch.up[i].fraction));
    }
}

/// Takes every `stride`th of `steps`.
template <typename Voxel, Reducer R>
__device__ void followRun(const RayVoxels<Voxel>& voxels, const RayPath& path, StepRange steps, int stride, R& run) {
    const auto kept = StepRange::of(path.steps);
    RayCursor across(path.across.at(steps.begin), path.across.perStep * stride);
    RayCursor up(path.up.at(steps.begin), path.up.perStep * stride);
    for (int step = steps.begin; step < min(steps.end, kept.end); step += stepsInFlight * stride) {
        Batch batch{step, stride};
#pragma unroll
        for (int i = 0; i < stepsInFlight; ++i, across.advance(), up.advance()) {
            batch.across[i] = {across.index(), across.fraction()};
            batch.up[i] = {up.index(), up.fraction()};
        }
        if (batch.liesInside(kept, voxels.size)) {
            addInnerSamples(voxels, batch, run);
            continue;
        }
#pragma unroll
        for (int i = 0; i < stepsInFlight; ++i) {
            if (countsStep<true>(kept, batch.step(i))) {
                run.add(voxels.template sample<R>(batch.step(i), batch.across[i], batch.up[i]));
            }
        }
    }
}

template <bool fromVectors>
__device__ RayPath pathOf(const BeamJob& job, unsigned view, std::int64_t column, std::int64_t row) {
    if constexpr (fromVectors) {
        return job.vectorRays.path(job.views[view], static_cast<double>(column), static_cast<double>(row));
    } else {
        return job.rays.path(job.rays.column(job.angles[view], column), static_cast<double>(row));
    }
}

/// `voxels` are in the beam's frame. Each kind of geometry has its own instance, since registers are scarce.
template <typename Voxel, Reducer R, bool fromVectors>
__global__ void __launch_bounds__(largestBlock) traceRays(BeamJob job, RayVoxels<Voxel> voxels, BlockShape shape) {
    unsigned block = blockIdx.x;
    unsigned thread = threadIdx.x;
    const int lane = static_cast<int>(takeCoordinate(thread, shape.lanesPerRay));
    const unsigned inner = takeCoordinate(thread, shape.rowsBeforeColumns ? shape.rows : shape.columns);
    const std::int64_t column =
        std::int64_t{takeCoordinate(block, ceilDivide(job.columnCount, shape.columns))} * shape.columns +
        (shape.rowsBeforeColumns ? thread : inner);
    const std::int64_t row =
        std::int64_t{takeCoordinate(block, ceilDivide(job.rows.count(), shape.rows))} * shape.rows +
        (shape.rowsBeforeColumns ? inner : thread);
    const bool exists = column < job.columnCount && row < job.rows.count();

    RayPath path = pathOf<fromVectors>(job, block, column, job.rows.begin + row);
    path.steps = exists ? path.steps : IndexRange{};
    voxels.size = inRayFrame(voxels.size, path.stepAxis);
    voxels.strides = inRayFrame(voxels.strides, path.stepAxis);

    R total;
    const StepRange steps = stepsOfWarp(StepRange::of(path.steps));
    const int runLength = stepsPerRun * shape.lanesPerRay;
    // A ray's lanes then share a sector of the cache, where it steps along x.
    const int aligned = steps.begin / shape.lanesPerRay * shape.lanesPerRay;
    for (int step = aligned; step < steps.end; step += runLength) {
        typename R::Run run;
        followRun(voxels, path, {step + lane, step + runLength}, shape.lanesPerRay, run);
        total.merge(run);
    }
    total = mergeWarp(total, shape.lanesPerRay);
    if (exists && lane == 0) {
        job.result[row * job.rowStride + block * job.columnCount + column] =
            static_cast<float>(total.result(path.weight));
    }
}

} // namespace

void launchConeBeam(const BeamJob& job, cudaStream_t stream) {
    const BlockShape shape = blockShape(job);
    const Grid grid{ceilDivide(job.columnCount, shape.columns) * ceilDivide(job.rows.count(), shape.rows) *
                        job.angleCount,
                    shape.lanesPerRay * shape.columns * shape.rows, stream};
    visitVoxelType(job.voxels.type, [&]<typename Voxel>(Voxel) {
        const RayVoxels<Voxel> voxels{
            reinterpret_cast<const Voxel*>(job.voxels.bytes), inBeamFrame(job.voxels.size, job.rotationAxis),
            inBeamFrame(job.voxels.strides, job.rotationAxis), SampleTransform<Voxel>(job.transform)};
        visitReducer(job.mode, [&]<Reducer R>(R) {
            launch(job.views != nullptr ? traceRays<Voxel, R, true> : traceRays<Voxel, R, false>, grid, job, voxels,
                   shape);
        });
    });
}

} // namespace raysum::gpu
