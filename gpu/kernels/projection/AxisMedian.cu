// One thread, or one warp where a ray is a row of memory, finds a ray's median without sorting or storing anything.
// Each pass over the ray counts the voxels below three bounds, and so fixes two more bits of the answer.
// The passes bound the speed: up to 9 for 16-bit voxels, and 18 for floats.

#include "gpu/kernels/projection/AxisMedian.h"

#include "core/projection/Reducers.h"
#include "core/projection/ValueTransform.h"
#include "gpu/kernels/Warp.cuh"

namespace raysum::gpu {
namespace {

constexpr int blockSize = 128;
constexpr int bitsPerPass = 2;
constexpr int boundCount = (1 << bitsPerPass) - 1;

/// The key of a missing value, which thus lies below no bound.
template <typename Key>
constexpr Key lastKey = ~Key{0};

/// Unsigned numbers in the order of the voxels' values.
template <typename Voxel>
struct Keys {
    using Key = std::conditional_t<sizeof(Voxel) == 8, std::uint64_t, std::uint32_t>;
    static constexpr int bitCount = 8 * sizeof(Voxel);
    static constexpr Key topBit = Key{1} << (bitCount - 1U);

    __device__ static Key of(Voxel stored) {
        if constexpr (std::is_integral_v<Voxel>) {
            return static_cast<Key>(stored) + (std::is_signed_v<Voxel> ? topBit : 0); // NOLINT(*-signed-char-misuse)
        } else {
            const auto bits = std::bit_cast<Key>(stored);
            const Key ordered = (bits & topBit) != 0 ? ~bits : bits | topBit;
            return ValueTransform<double>::isFiniteVoxel(stored) ? ordered : lastKey<Key>;
        }
    }

    __device__ static double value(Key key) {
        if constexpr (std::is_integral_v<Voxel>) {
            return static_cast<double>(key) - (std::is_signed_v<Voxel> ? topBit : 0);
        } else {
            return std::bit_cast<Voxel>((key & topBit) != 0 ? key ^ topBit : ~key);
        }
    }
};

template <int size>
struct Counts {
    int of[size] = {};

    __device__ void merge(const Counts& part) {
#pragma unroll
        for (int i = 0; i < size; ++i) {
            of[i] += part.of[i];
        }
    }
};

/// What lies above a key.
template <typename Key>
struct Above {
    Key count = 0;
    Key lowest = lastKey<Key>;

    __device__ void merge(const Above& part) {
        count += part.count;
        lowest = min(lowest, part.lowest);
    }
};

/// A thread's share of a ray: all of it, or every 32nd voxel.
template <typename Voxel>
struct Ray {
    const Voxel* first;
    std::int64_t stride;
    int ownCount;
    bool sharedByWarp;

    /// Calls add(counter, key) for the ray's voxels.
    template <typename Counter, typename Add>
    __device__ Counter pass(const Add& add) const {
        Counter counter;
#pragma unroll 8
        for (int index = 0; index < ownCount; ++index) {
            add(counter, Keys<Voxel>::of(__ldg(first + index * stride)));
        }
        return sharedByWarp ? mergeWarp(counter) : counter;
    }
};

/// The key that has `rank` others before it.
template <typename Voxel, typename Key = Keys<Voxel>::Key>
__device__ Key selectKey(const Ray<Voxel>& ray, int rank) {
    Key found = 0;
#pragma unroll 1
    for (int shift = Keys<Voxel>::bitCount - bitsPerPass; shift >= 0; shift -= bitsPerPass) {
        const Key unit = Key{1} << static_cast<unsigned>(shift);
        const auto below = ray.template pass<Counts<boundCount>>([&](auto& counts, Key key) {
#pragma unroll
            for (int bound = 0; bound < boundCount; ++bound) {
                counts.of[bound] += key < found + (bound + 1) * unit ? 1 : 0;
            }
        });
        for (const int count : below.of) {
            found += count <= rank ? unit : 0;
        }
    }
    return found;
}

template <typename Voxel, typename Key = Keys<Voxel>::Key>
__device__ double medianOf(const Ray<Voxel>& ray, int stepCount) {
    int count = stepCount;
    if constexpr (std::is_floating_point_v<Voxel>) {
        const auto countFinite = [](auto& counts, Key key) { counts.of[0] += key != lastKey<Key> ? 1 : 0; };
        count = ray.template pass<Counts<1>>(countFinite).of[0];
    }
    if (count == 0) {
        return missingValue<double>;
    }
    const Key lower = selectKey(ray, (count - 1) / 2);
    if (count % 2 == 1) {
        return Keys<Voxel>::value(lower);
    }
    const auto above = ray.template pass<Above<Key>>([lower](auto& counter, Key key) {
        if (key > lower) {
            counter.merge({1, key});
        }
    });
    const bool repeats = stepCount - static_cast<int>(above.count) > count / 2;
    return repeats ? Keys<Voxel>::value(lower) : Keys<Voxel>::value(lower) / 2 + Keys<Voxel>::value(above.lowest) / 2;
}

template <typename Voxel>
__global__ void __launch_bounds__(blockSize) axisMedian(SliceStack slab, int lanes, Rescale rescale, double* result) {
    const std::int64_t index = threadInGrid() / lanes;
    const int lane = static_cast<int>(threadIdx.x) % lanes;
    if (index >= slab.nu * slab.nv) {
        return;
    }
    const std::int64_t first =
        index % slab.nu * slab.uStride + index / slab.nu * slab.vStride + lane * slab.sliceStride;
    const Ray<Voxel> ray{reinterpret_cast<const Voxel*>(slab.bytes) + first, lanes * slab.sliceStride,
                         static_cast<int>(ceilDivide(slab.sliceCount - lane, lanes)), lanes > 1};
    const double median = medianOf(ray, static_cast<int>(slab.sliceCount));
    if (lane == 0) {
        result[index] = rescale.slope * median + rescale.intercept;
    }
}

} // namespace

void launchAxisMedian(const AxisJob& job, cudaStream_t stream) {
    const SliceStack slab = sliceStack(job.voxels, job.request.axis, job.request.slab);
    const int lanes = job.request.axis == Axis::X && slab.sliceCount >= lanesPerWarp ? lanesPerWarp : 1;
    const Grid grid{ceilDivide(slab.nu * slab.nv * lanes, blockSize), blockSize, stream};
    visitVoxelType(slab.type, [&]<typename Voxel>(Voxel) {
        launch(axisMedian<Voxel>, grid, slab, lanes, job.rescale, static_cast<double*>(job.result));
    });
}

} // namespace raysum::gpu
