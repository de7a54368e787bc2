// One thread works out the edge that is nearest to each of its values, and compares the two. Each lane of a warp has
// its own copy of the edges and the counts in its own bank of shared memory, so equal values cost no more than noise.
// Memory bandwidth bounds it. Bins that are too many or too fine for that are searched for, and counted in global
// memory.

#include "gpu/kernels/statistics/SelectionTraversal.cuh"

namespace raysum::gpu {
namespace {

constexpr std::string_view doing = "counting";

/// Slot b + 1 counts bin b, and the last slot takes what is left out.
template <typename Float>
struct Slots {
    /// Adding this rounds to a whole number, which is then in the low bits.
    static constexpr Float rounder = sizeof(Float) == 4 ? 0x1.8p23 : 0x1.8p52;

    Float origin;
    Float binsPerUnit;
    int binCount;
    int copies = lanesPerWarp;

    explicit Slots(std::span<const double> starts)
        : origin(static_cast<Float>(starts.front())), binCount(static_cast<int>(starts.size()) - 1) {
        binsPerUnit = static_cast<Float>(binCount / (starts.back() - starts.front()));
    }

    [[nodiscard]] __host__ __device__ int count() const { return (binCount + 2) * copies; }
    [[nodiscard]] std::size_t byteCount() const { return count() * 2 * sizeof(Float); }
    [[nodiscard]] __host__ __device__ Float rounded(Float value) const {
        return std::fma(value - origin, binsPerUnit, rounder);
    }

    /// Whether rounded() gives one of its bin's two edges for every value. It rises, so a bin's ends decide.
    [[nodiscard]] bool findsEveryBin(std::span<const double> starts) const {
        for (int bin = 0; bin < binCount; ++bin) {
            const auto first = roundedUp<Float>(starts[bin]);
            const Float last =
                std::nextafter(roundedUp<Float>(starts[bin + 1]), -std::numeric_limits<Float>::infinity());
            if (first <= last && !(rounded(first) - rounder >= bin && rounded(last) - rounder <= bin + 1)) {
                return false;
            }
        }
        return true;
    }
};

__device__ unsigned lowBits(float value) {
    return __float_as_uint(value);
}

__device__ unsigned lowBits(double value) {
    return __double2loint(value);
}

// In assembly, since nvcc 12.9 never finishes where these addresses are turned back into pointers.
__device__ void loadShared(unsigned address, float& value) {
    asm volatile("ld.shared.f32 %0, [%1];" : "=f"(value) : "r"(address));
}

__device__ void loadShared(unsigned address, double& value) {
    asm volatile("ld.shared.f64 %0, [%1];" : "=d"(value) : "r"(address));
}

__device__ void incrementShared(unsigned address) {
    asm volatile("red.shared.add.u32 [%0], 1;" : : "r"(address) : "memory");
}

template <typename Voxel, typename Float = ExactFloat<Voxel>>
__global__ void __launch_bounds__(traversalBlockSize, blocksFor64Registers(traversalBlockSize))
    countInSlots(const RAYSUM_GRID_CONSTANT Scan<Voxel> traversal, const Slots<Float> slots, const double* starts,
                 unsigned long long* totals) {
    // Counts are as far apart as edges, so that one address leads to both.
    struct alignas(Float) Count {
        unsigned value;
    };
    extern __shared__ double storage[];
    auto* edges = reinterpret_cast<Float*>(storage);
    auto* counts = reinterpret_cast<Count*>(edges + slots.count());
    const int copies = slots.copies;
    for (int slot = threadIdx.x; slot < slots.count(); slot += traversalBlockSize) {
        const int edge = slot >> (__ffs(copies) - 1);
        const double start = edge <= slots.binCount ? starts[edge] : std::numeric_limits<double>::quiet_NaN();
        edges[slot] = sizeof(Float) == 4 ? __double2float_ru(start) : start;
        counts[slot].value = 0;
    }
    __syncthreads();

    // Addresses are worked out by hand, which saves a third of the instructions.
    unsigned perSlot = copies * sizeof(Float);
    const auto first = static_cast<unsigned>(__cvta_generic_to_shared(edges + threadIdx.x % copies));
    unsigned origin = first - lowBits(Slots<Float>::rounder) * perSlot;
    unsigned leftOut = first + (slots.binCount + 1) * perSlot;
    unsigned toCount = slots.count() * sizeof(Float);
    unsigned toNextCount = toCount + perSlot;
    asm("" : "+r"(perSlot), "+r"(origin), "+r"(leftOut), "+r"(toCount), "+r"(toNextCount));
    traversal.forEachVector(traversal.place(), [&](const auto& values, int /*z*/) {
        unsigned targets[Scan<Voxel>::width];
#pragma unroll
        for (int i = 0; i < Scan<Voxel>::width; ++i) {
            const unsigned nearest = origin + lowBits(slots.rounded(values[i])) * perSlot;
            const unsigned edge = traversal.keeps(values[i]) ? nearest : leftOut;
            Float start = 0;
            loadShared(edge, start);
            targets[i] = edge + (values[i] >= start ? toNextCount : toCount);
        }
#pragma unroll
        for (const unsigned target : targets) {
            incrementShared(target);
        }
    });
    __syncthreads();

    for (int bin = threadIdx.x; bin < slots.binCount; bin += traversalBlockSize) {
        unsigned long long total = 0;
        for (int turn = 0; turn < copies; ++turn) {
            total += counts[(bin + 1) * copies + ((bin + turn) & (copies - 1))].value;
        }
        if (total > 0) {
            atomicAdd(totals + bin, total);
        }
    }
}

// A thread holds its count back while its values stay in one bin.
__global__ void countBySearch(const RAYSUM_GRID_CONSTANT SelectedVoxels selected, IndexRange indices,
                              const double* starts, int binCount, unsigned long long* totals) {
    int bin = 0;
    unsigned long long count = 0;
    const std::int64_t step = std::int64_t{gridDim.x} * blockDim.x;
    for (std::int64_t index = indices.begin + threadInGrid(); index < indices.end; index += step) {
        const double value = selectedValue(selected, index);
        if (value < starts[bin] || value >= starts[bin + 1]) {
            if (count > 0) {
                atomicAdd(totals + bin, count);
            }
            count = 0;
            bin = 0;
            for (int beyond = binCount; bin + 1 < beyond;) {
                const int middle = bin + (beyond - bin) / 2;
                (value >= starts[middle] ? bin : beyond) = middle;
            }
        }
        count += isnan(value) ? 0 : 1;
    }
    if (count > 0) {
        atomicAdd(totals + bin, count);
    }
}

/// What a block may take of shared memory, and leave room for another one.
std::size_t mostSharedBytes() {
    int device = 0;
    int byteCount = 0;
    check(cudaGetDevice(&device), doing);
    check(cudaDeviceGetAttribute(&byteCount, cudaDevAttrMaxSharedMemoryPerBlockOptin, device), doing);
    return byteCount / 2 - 1024;
}

template <typename Voxel>
bool launchInSlots(const HistogramJob& job, cudaStream_t stream) {
    const std::size_t mostBytes = mostSharedBytes();
    if (job.starts.size() > mostBytes) {
        return false;
    }
    Slots<ExactFloat<Voxel>> slots(job.starts);
    while (slots.copies > 1 && slots.byteCount() > mostBytes) {
        slots.copies /= 2;
    }
    if (slots.byteCount() > mostBytes || !slots.findsEveryBin(job.starts)) {
        return false;
    }
    const auto kernel = countInSlots<Voxel>;
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(mostBytes)),
          doing);
    const Scan<Voxel> traversal(job.selected);
    const auto blockCount = static_cast<unsigned>(traversal.grid(stream).blockCount);
    kernel<<<blockCount, traversalBlockSize, slots.byteCount(), stream>>>(traversal, slots, job.deviceStarts,
                                                                          job.counts);
    check(cudaGetLastError(), doing);
    return true;
}

} // namespace

void launchHistogram(const HistogramJob& job, cudaStream_t stream) {
    const auto inSlots = [&]<typename Voxel>(Voxel) { return launchInSlots<Voxel>(job, stream); };
    if (!visitVoxelType(job.selected.voxels.type, inSlots)) {
        launch(countBySearch, {ScanShape(job.selected).blockCount(), traversalBlockSize, stream}, job.selected,
               job.selected.indices(), job.deviceStarts, static_cast<int>(job.starts.size()) - 1, job.counts);
    }
}

} // namespace raysum::gpu
