// Projections along a storage axis. They read each voxel once, so memory bandwidth bounds them,
// and each thread keeps several vectors in flight to use all of it.

#include "gpu/kernels/projection/AxisProjection.h"

#include "core/projection/Reducers.h"
#include "core/projection/ValueTransform.h"
#include "gpu/kernels/VectorLoad.cuh"
#include "gpu/kernels/Warp.cuh"
#include "gpu/kernels/projection/IntegerReducers.cuh"

namespace raysum::gpu {

/// A sum that is missing for a ray without a value.
struct SumOrMissing {
    using Run = SumOrMissing;
    static constexpr bool skipsMissing = true;

    Mean<double> values;

    RAYSUM_HOST_DEVICE void add(double value) { values.add(value); }
    RAYSUM_HOST_DEVICE void merge(const SumOrMissing& part) { values.merge(part.values); }

    [[nodiscard]] RAYSUM_HOST_DEVICE double result(double weight) const {
        return values.count > 0 ? values.total * weight : missingValue<double>;
    }
};

namespace {

constexpr int blockSize = 128;
constexpr int inFlight = 4; // Eight are slower along z.

/// Stands in for a ValueTransform that changes nothing, and saves its 64-bit arithmetic.
template <typename Number>
struct AsStored {
    template <typename Voxel>
    __device__ Number operator()(Voxel stored) const {
        return static_cast<Number>(ValueTransform<Number>::isFiniteVoxel(stored) ? stored : Voxel{});
    }
};

/// Stored values or their negatives, with NaN for missing ones, in the cheapest type that holds them. Statistics are
/// taken of these, and only their result is rescaled.
template <typename Voxel>
struct Signed {
    using Number =
        std::conditional_t<sizeof(Voxel) <= 2, int, std::conditional_t<std::is_same_v<Voxel, float>, float, double>>;
    Number sign = 1;

    __device__ Number operator()(Voxel stored) const {
        return ValueTransform<double>::isFiniteVoxel(stored) ? sign * stored : missingValue<Number>;
    }
};

template <Reducer R>
using ResultOf = decltype(R{}.result(1.0));

template <Reducer R>
__device__ ResultOf<R> scaledResult(const R& reducer, const Rescale& scale) {
    return reducer.result(scale.slope) + static_cast<ResultOf<R>>(scale.intercept);
}

__device__ double scaledResult(const SumsAboveThresholds& reducer, const Thresholds& thresholds) {
    return thresholds.result(reducer);
}

/// A thread's reducers get more registers where they would not leave enough for its vectors.
template <Reducer R, typename Voxel>
constexpr int blocksAcrossRows = sizeof(R) * voxelsPerVector<Voxel> <= 128 ? blocksFor64Registers(blockSize) : 1;

/// Rays along y or z, as [v, u] with u along x.
struct RaysAcrossRows {
    std::int64_t nu;
    std::int64_t nv;
    std::int64_t vStride;
    std::int64_t stepStride;
    int stepCount;
};

/// One thread takes the neighbouring rays that cross one vector.
template <Reducer R, typename Voxel, typename Transform, typename Scale>
__global__ void __launch_bounds__(blockSize, (blocksAcrossRows<R, Voxel>))
    reduceAcrossRows(const Voxel* voxels, RaysAcrossRows rays, Transform transform, Scale scale, ResultOf<R>* result) {
    constexpr int width = voxelsPerVector<Voxel>;
    const std::int64_t vectorsPerRow = ceilDivide(rays.nu, width);
    const std::int64_t v = threadInGrid() / vectorsPerRow;
    const std::int64_t u = threadInGrid() % vectorsPerRow * width;
    if (v >= rays.nv) {
        return;
    }

    R reducers[width];
    const auto add = [&](const VectorLoad<Voxel>& vector) {
#pragma unroll
        for (int k = 0; k < width; ++k) {
            reducers[k].add(transform(vector[k]));
        }
    };
    const Voxel* next = voxels + v * rays.vStride + u;
    int step = 0;
    for (; step + inFlight <= rays.stepCount; step += inFlight) {
        VectorLoad<Voxel> vectors[inFlight];
#pragma unroll
        for (auto& vector : vectors) {
            vector = VectorLoad<Voxel>::load(next);
            next += rays.stepStride;
        }
#pragma unroll
        for (const auto& vector : vectors) {
            add(vector);
        }
    }
#pragma unroll 1
    for (; step < rays.stepCount; ++step, next += rays.stepStride) {
        add(VectorLoad<Voxel>::load(next));
    }

#pragma unroll
    for (int k = 0; k < width; ++k) {
        if (u + k < rays.nu) {
            result[v * rays.nu + u + k] = scaledResult(reducers[k], scale);
        }
    }
}

/// Rays along x, from voxel `begin` up to `end` of each row.
struct RaysAlongRows {
    std::int64_t rowCount;
    std::int64_t rowStride;
    int begin;
    int end;
};

/// One warp takes one ray, and each lane every 32nd vector of it.
template <Reducer R, typename Voxel, typename Transform, typename Scale>
__global__ void __launch_bounds__(blockSize)
    reduceAlongRows(const Voxel* voxels, RaysAlongRows rays, Transform transform, Scale scale, ResultOf<R>* result) {
    constexpr int width = voxelsPerVector<Voxel>;
    constexpr int warpWidth = lanesPerWarp * width;
    const std::int64_t row = threadInGrid() / lanesPerWarp;
    const int lane = static_cast<int>(threadIdx.x % lanesPerWarp);
    if (row >= rays.rowCount) {
        return;
    }

    const Voxel* ray = voxels + row * rays.rowStride;
    const int vectorsBegin = min((rays.begin + width - 1) / width * width, rays.end);
    const int vectorsEnd = max(rays.end / width * width, vectorsBegin);
    R reducer;
    for (int x = vectorsBegin + lane * width; x < vectorsEnd; x += inFlight * warpWidth) {
        VectorLoad<Voxel> vectors[inFlight];
#pragma unroll
        for (int i = 0; i < inFlight; ++i) {
            if (x + i * warpWidth < vectorsEnd) {
                vectors[i] = VectorLoad<Voxel>::load(ray + x + i * warpWidth);
            }
        }
#pragma unroll
        for (int i = 0; i < inFlight; ++i) {
            if (x + i * warpWidth < vectorsEnd) {
#pragma unroll
                for (int k = 0; k < width; ++k) {
                    reducer.add(transform(vectors[i][k]));
                }
            }
        }
    }
    // Less than a vector is left at either end.
    if (rays.begin + lane < vectorsBegin) {
        reducer.add(transform(ray[rays.begin + lane]));
    }
    if (vectorsEnd + lane < rays.end) {
        reducer.add(transform(ray[vectorsEnd + lane]));
    }

    reducer = mergeWarp(reducer);
    if (lane == 0) {
        result[row] = scaledResult(reducer, scale);
    }
}

template <Reducer R, typename Voxel, typename Transform, typename Scale = Rescale>
void launchReduction(const AxisJob& job, const Transform& transform, const Scale& scale, cudaStream_t stream) {
    const auto [axis, slab, reduction] = job.request;
    const SliceStack stack = sliceStack(job.voxels, axis, slab);
    auto* result = static_cast<ResultOf<R>*>(job.result);
    if (axis == Axis::X) {
        const RaysAlongRows rays{stack.nu * stack.nv, stack.uStride, static_cast<int>(slab.begin),
                                 static_cast<int>(slab.end)};
        const Grid grid{ceilDivide(rays.rowCount * lanesPerWarp, blockSize), blockSize, stream};
        launch(reduceAlongRows<R, Voxel, Transform, Scale>, grid, reinterpret_cast<const Voxel*>(job.voxels.bytes),
               rays, transform, scale, result);
    } else {
        const RaysAcrossRows rays{stack.nu, stack.nv, stack.vStride, stack.sliceStride, static_cast<int>(slab.count())};
        const Grid grid{ceilDivide(rays.nv * ceilDivide(rays.nu, voxelsPerVector<Voxel>), blockSize), blockSize,
                        stream};
        launch(reduceAcrossRows<R, Voxel, Transform, Scale>, grid, reinterpret_cast<const Voxel*>(stack.bytes), rays,
               transform, scale, result);
    }
}

template <typename Number, typename Voxel>
void launchSum(const AxisJob& job, cudaStream_t stream) {
    const ValueTransform<Number> transform(voxelTransformSpec(job.rescale, job.request.reduction));
    if (transform.isIdentity()) {
        launchReduction<Sum<Number>, Voxel>(job, AsStored<Number>{}, {job.weight}, stream);
    } else {
        launchReduction<Sum<Number>, Voxel>(job, transform, {job.weight}, stream);
    }
}

template <typename Voxel>
void launchAnySum(const AxisJob& job, cudaStream_t stream) {
    if constexpr (std::is_integral_v<Voxel>) {
        if (job.resultType == ScalarType::Int64) {
            launchSum<std::int64_t, Voxel>(job, stream);
            return;
        }
        if constexpr (sizeof(Voxel) <= 2) {
            if (job.request.slab.count() <= SumsAboveThresholds::mostVoxels) {
                const Thresholds thresholds(
                    ValueTransform<double>(voxelTransformSpec(job.rescale, job.request.reduction)), job.weight);
                launchReduction<SumsAboveThresholds, Voxel>(job, thresholds, thresholds, stream);
                return;
            }
        }
    } else if (job.sumKeepsMissing) {
        const ValueTransform<double> transform(ValueTransformSpec{job.rescale, job.request.reduction.background, true});
        launchReduction<SumOrMissing, Voxel>(job, transform, {job.weight}, stream);
        return;
    }
    launchSum<double, Voxel>(job, stream);
}

/// The built-in reducers take the stored values, which is cheaper, and rescale their result.
template <typename Voxel, Reducer R>
void launchMode(const AxisJob& job, cudaStream_t stream) {
    using Number = Signed<Voxel>::Number;
    const double modeSign = signOf(job.request.reduction.mode);
    const auto [slope, intercept] = job.rescale;
    if constexpr (std::is_same_v<R, Sum<double>>) {
        launchAnySum<Voxel>(job, stream);
    } else if constexpr (std::is_same_v<R, Mean<double>>) {
        using Total = std::conditional_t<std::is_integral_v<Number>, std::int64_t, double>;
        launchReduction<Mean<Total>, Voxel>(job, Signed<Voxel>{}, job.rescale, stream);
    } else if constexpr (std::is_same_v<R, StdDev>) {
        launchReduction<std::conditional_t<std::is_integral_v<Number>, IntegerStdDev, StdDev>, Voxel>(
            job, Signed<Voxel>{}, {std::abs(slope)}, stream);
    } else if constexpr (std::is_same_v<R, Max<double>>) {
        const double sign = slope < 0 ? -modeSign : modeSign;
        launchReduction<Max<Number>, Voxel>(job, Signed<Voxel>{static_cast<Number>(sign)}, {sign * slope, intercept},
                                            stream);
    } else {
        const ValueTransform<double> transform(voxelTransformSpec(job.rescale, job.request.reduction));
        launchReduction<R, Voxel>(job, transform, {modeSign * job.weight}, stream);
    }
}

} // namespace

void launchAxisProjection(const AxisJob& job, cudaStream_t stream) {
    visitVoxelType(job.voxels.type, [&]<typename Voxel>(Voxel) {
        visitReducer(job.request.reduction.mode, [&]<Reducer R>(R) { launchMode<Voxel, R>(job, stream); });
    });
}

} // namespace raysum::gpu
