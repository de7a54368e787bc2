#pragma once

// Reads a selection at the memory's rate. A thread keeps to one vector's place in a slice, and the threads together
// take several slices at a time. How the voxels are shared out depends on the box alone, and not on the GPU.

#include "gpu/kernels/Launch.cuh"
#include "gpu/kernels/VectorLoad.cuh"
#include "gpu/kernels/statistics/Voxel.cuh"

#include <algorithm>
#include <array>
#include <bit>

namespace raysum::gpu {

inline constexpr int traversalBlockSize = 512;
inline constexpr int vectorsInFlight = 4;

template <typename Voxel>
using ExactFloat = std::conditional_t<exactFloatType(scalarTypeOf<Voxel>()) == ScalarType::Float32, float, double>;

/// The least `Float` that is not below `value`.
template <typename Float>
Float roundedUp(double value) {
    constexpr Float infinity = std::numeric_limits<Float>::infinity();
    const auto nearest = static_cast<Float>(value);
    return nearest < value ? std::nextafter(nearest, infinity) : nearest;
}

struct ScanShape {
    std::int64_t firstVector;
    std::int64_t vectorsPerRow;
    std::int64_t vectorsPerSlice;
    int slicesPerPass;

    explicit ScanShape(const SelectedVoxels& selected) {
        constexpr std::int64_t threadCount = 1 << 19;
        const Box& box = selected.selection.box;
        const auto perVector = static_cast<std::int64_t>(vectorLoadBytes / bytesPerValue(selected.voxels.type));
        firstVector = box.x.begin / perVector;
        vectorsPerRow = ceilDivide(box.x.end, perVector) - firstVector;
        vectorsPerSlice = vectorsPerRow * box.y.count();
        slicesPerPass = static_cast<int>(
            std::clamp<std::int64_t>(threadCount / vectorsPerSlice, 1, ceilDivide(box.z.count(), 2 * vectorsInFlight)));
    }

    [[nodiscard]] std::int64_t blockCount() const {
        return ceilDivide(vectorsPerSlice * slicesPerPass, traversalBlockSize);
    }
};

template <typename Voxel>
class Scan {
public:
    using Float = ExactFloat<Voxel>;
    static constexpr int width = voxelsPerVector<Voxel>;

    explicit Scan(const SelectedVoxels& selected)
        : m_selected(selected), m_shape(selected), m_low(roundedUp<Float>(selected.selection.values.low)),
          m_high(-roundedUp<Float>(-selected.selection.values.high)),
          m_paddingLow(roundedUp<Float>(selected.selection.padding.low)),
          m_paddingHigh(-roundedUp<Float>(-selected.selection.padding.high)) {}

    [[nodiscard]] Grid grid(cudaStream_t stream) const { return {m_shape.blockCount(), traversalBlockSize, stream}; }

    /// Whether one of the values that forEachVector() gives is selected.
    __device__ bool keeps(Float value) const { return value >= m_low && value <= m_high; }

    /// The x and the y at which this thread's vectors start.
    __device__ int2 place() const {
        const std::int64_t vector = threadInGrid() % m_shape.vectorsPerSlice;
        return {static_cast<int>(m_shape.firstVector + vector % m_shape.vectorsPerRow) * width,
                static_cast<int>(m_selected.selection.box.y.begin + vector / m_shape.vectorsPerRow)};
    }

    /// Calls use(values, z) for this thread's vectors. What the box, the slab or the mask leaves out is NaN, as is
    /// padding.
    template <typename Use>
    __device__ void forEachVector(int2 place, const Use& use) const {
        const auto read = [](const VectorLoad<Voxel>& vector, int index) { return valueOf(vector, index); };
        forEachVector(place, read, std::numeric_limits<Float>::quiet_NaN(), use);
    }

    /// The same with read(vector, index) as the values, and `leftOut` for NaN.
    template <typename Read, typename Value, typename Use>
    __device__ void forEachVector(int2 place, const Read& read, Value leftOut, const Use& use) const {
        const auto& [voxels, selection, mask] = m_selected;
        const int step = m_shape.slicesPerPass;
        const auto slice = static_cast<int>(threadInGrid() / m_shape.vectorsPerSlice);
        const int end = slice < step ? static_cast<int>(selection.box.z.end) : 0;
        const bool isWhole =
            bitsOf(selection.box.x, place.x) == allBits && !selection.hasSlab && mask.bytes == nullptr && !hasPadding();
        int wholeEnd = isWhole ? end : 0;
        asm("" : "+r"(wholeEnd)); // The compiler would otherwise work it out again for every vector.
        const Voxel* const first =
            heldInRegisters(reinterpret_cast<const Voxel*>(voxels.bytes) + place.x + place.y * voxels.strides.y);

        for (int z = static_cast<int>(selection.box.z.begin) + slice; z < end;) {
            VectorLoad<Voxel> vectors[vectorsInFlight];
#pragma unroll
            for (int i = 0; i < vectorsInFlight; ++i) {
                vectors[i] = VectorLoad<Voxel>::load(first + static_cast<unsigned>(min(z + i * step, end - 1)) *
                                                                 voxels.strides.z);
            }
#pragma unroll
            for (const auto& vector : vectors) {
                std::array<Value, width> values;
#pragma unroll
                for (int i = 0; i < width; ++i) {
                    values[i] = read(vector, i);
                }
                if (z >= wholeEnd) {
                    keepOnly(z < end ? markedBits(place, z) & ~paddingBits(vector) : 0, values, leftOut);
                }
                use(values, z);
                z += step;
            }
        }
    }

private:
    static constexpr unsigned allBits = (1U << width) - 1;

    __device__ static unsigned bitsOf(const IndexRange& columns, int x) {
        const auto before = [x](std::int64_t end) { return (1U << min(max(static_cast<int>(end) - x, 0), width)) - 1; };
        return before(columns.end) & ~before(columns.begin);
    }

    __device__ unsigned markedBits(int2 place, int z) const {
        const auto& [voxels, selection, mask] = m_selected;
        const unsigned bits = bitsOf(selection.columns(place.y, z), place.x);
        return mask.bytes != nullptr ? bits & maskBitsAt(mask, place.x, place.y, z) : bits;
    }

    __device__ bool hasPadding() const { return m_paddingLow <= m_paddingHigh; }

    __device__ unsigned paddingBits(const VectorLoad<Voxel>& vector) const {
        unsigned bits = 0;
        if (hasPadding()) {
#pragma unroll
            for (int i = 0; i < width; ++i) {
                const Float value = valueOf(vector, i);
                bits |= value >= m_paddingLow && value <= m_paddingHigh ? 1U << i : 0;
            }
        }
        return bits;
    }

    __device__ static Float valueOf(const VectorLoad<Voxel>& vector, int index) {
        if constexpr (sizeof(Voxel) > 2) {
            return vector[index];
        } else {
            // Conversions run at an eighth of the rate of sums. Under the exponent of 2^23, an integer is a float.
            constexpr bool isByte = sizeof(Voxel) == 1;
            constexpr unsigned signBits = std::is_signed_v<Voxel> ? (isByte ? 0x80808080U : 0x80008000U) : 0;
            const unsigned word = std::bit_cast<std::array<unsigned, 4>>(vector.bits)[index * 4 / width] ^ signBits;
            const unsigned order = isByte ? 0x7440 + index % 4 : 0x7410 + index % 2 * 0x22;
            return __uint_as_float(__byte_perm(word, 0x4b000000U, order)) -
                   (0x1p23F - std::numeric_limits<Voxel>::min());
        }
    }

    template <typename Value>
    __device__ static void keepOnly(unsigned bits, std::array<Value, width>& values, Value leftOut) {
#pragma unroll
        for (int i = 0; i < width; ++i) {
            values[i] = (bits >> i & 1U) != 0 ? values[i] : leftOut;
        }
    }

    SelectedVoxels m_selected;
    ScanShape m_shape;
    Float m_low;
    Float m_high;
    Float m_paddingLow;
    Float m_paddingHigh;
};

} // namespace raysum::gpu
