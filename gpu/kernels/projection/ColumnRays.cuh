#pragma once

#include "core/geometry/rays/VectorRays.h"
#include "gpu/kernels/projection/ShortCursor.cuh"

namespace raysum::gpu {

/// The rays of neighbouring rows in one column of a detector whose columns run along z. They cross each plane of voxels
/// on one line along z, at even distances.
struct ColumnRays {
    static constexpr int count = 32;

    FixedPointRay lowest; ///< With the steps at which any of the rays is in the volume.
    FixedPointRamp pitch; ///< From one ray to the next higher one.

    ColumnRays() = default;

    __device__ ColumnRays(const VectorRays& rays, const VectorView& view, int column, int firstRow) {
        RayPath path = rays.path(view, column, 0);
        const double rise = view.perDepthMm.perRow.z;
        const LinearRamp perRow{view.point.perRow.z + rise * path.depthMm.start, rise * path.depthMm.perStep};
        const auto upOf = [&](int row) {
            return LinearRamp{path.up.start + row * perRow.start, path.up.perStep + row * perRow.perStep};
        };
        const int sense = rise > 0 ? 1 : -1;
        const int lowestRow = firstRow + (sense > 0 ? 0 : count - 1);
        const LinearRamp highest = upOf(lowestRow + sense * (count - 1));
        const Vec3 size = inRayFrame(rays.volumeSize(), path.stepAxis);
        path.up = upOf(lowestRow);
        path.steps = wholeStepsIn(highest.clip(
            path.up.clip(path.across.clip({0, size.x - 1}, {-1, size.y}), {-HUGE_VAL, size.z}), {-1, HUGE_VAL}));
        lowest = FixedPointRay(path);
        pitch = {{sense * perRow.start, sense * perRow.perStep}, lowest.firstStep};
    }

    [[nodiscard]] __device__ FixedPointRay highest() const {
        FixedPointRay ray = lowest;
        ray.up.start += (count - 1) * pitch.start;
        ray.up.perStep += (count - 1) * pitch.perStep;
        return ray;
    }
};

/// Follows the pitch for a few steps in one register, more finely than a ShortCursor, since the rows add up its error.
class PitchCursor {
public:
    static constexpr unsigned fractionBits = 30;

    __device__ PitchCursor(const FixedPointRamp& pitch, int step)
        : m_pitch(rounded(pitch.at(step) - static_cast<std::int64_t>(FixedPointRamp::half))),
          m_perStep(rounded(static_cast<std::int64_t>(pitch.perStep))) {}

    [[nodiscard]] __device__ int whole() const { return static_cast<int>(m_pitch >> fractionBits); }

    [[nodiscard]] __device__ float fraction() const {
        return __uint2float_rn(m_pitch << (32 - fractionBits)) * 0x1p-32F;
    }

    __device__ void advance(int stepCount) { m_pitch += stepCount * m_perStep; }

private:
    __device__ static unsigned rounded(std::int64_t exact) {
        return static_cast<unsigned>(((exact >> (FixedPointRamp::fractionBits - fractionBits - 1)) + 1) >> 1);
    }

    unsigned m_pitch;
    unsigned m_perStep;
};

/// Two neighbours in shared memory. Given pointers, the compiler works out each address anew.
__device__ inline float2 loadPair(unsigned address) {
    float2 pair;
    asm volatile("ld.shared.f32 %0, [%2]; ld.shared.f32 %1, [%2 + 4];" : "=&f"(pair.x), "=f"(pair.y) : "r"(address));
    return pair;
}

/// Follows ColumnRays for a few steps, and adds their samples.
class ColumnCursor {
public:
    using Sums = float[ColumnRays::count];

    __device__ ColumnCursor(const ColumnRays& rays, int step)
        : m_across(rays.lowest.across, step, 0), m_up(rays.lowest.up, step, 0), m_pitch(rays.pitch, step) {}

    __device__ void advance(int stepCount) {
        m_across.advance(stepCount);
        m_up.advance(stepCount);
        m_pitch.advance(stepCount);
    }

    /// Whether the rays lie under a voxel apart.
    [[nodiscard]] __device__ bool isDense() const { return m_pitch.whole() == 0; }

    /// From a tile that starts at `corner`, for rays that are dense. Each lies between the same two lines as the one
    /// below it, or between the next two, and so loads only one.
    __device__ void addDenseSamples(const float* tile, int2 corner, int lineStride, Sums& sums) const {
        const float across = m_across.fraction();
        const float pitch = m_pitch.fraction();
        const float* cell = cellOfLowest(tile, corner, lineStride);
        float up = m_up.fraction();
        float lower = between(cell[0], cell[1], across);
        cell += lineStride;
#pragma unroll
        for (float& sum : sums) {
            const float upper = between(cell[0], cell[1], across);
            sum += between(lower, upper, up);
            up += pitch;
            if (up >= 1) {
                up -= 1;
                cell += lineStride;
                lower = upper;
            }
        }
    }

    /// The same for any pitch, with the same bits.
    __device__ void addSamples(const float* tile, int2 corner, int lineStride, Sums& sums) const {
        const float across = m_across.fraction();
        const float pitch = m_pitch.fraction();
        const unsigned lineBytes = lineStride * sizeof(float);
        unsigned wholeBytes = m_pitch.whole() * lineBytes;
        unsigned carriedBytes = wholeBytes + lineBytes;
        auto address = static_cast<unsigned>(__cvta_generic_to_shared(cellOfLowest(tile, corner, lineStride)));
        asm("" : "+r"(wholeBytes), "+r"(carriedBytes)); // As in heldInRegisters().
        float up = m_up.fraction();
#pragma unroll
        for (float& sum : sums) {
            const float2 below = loadPair(address);
            const float2 above = loadPair(address + lineBytes);
            const float lower = between(below.x, below.y, across);
            sum += between(lower, between(above.x, above.y, across), up);
            up += pitch;
            address += up >= 1 ? carriedBytes : wholeBytes;
            asm("" : "+r"(address));
            up = up >= 1 ? up - 1 : up;
        }
    }

private:
    __device__ static float between(float first, float second, float share) {
        return fmaf(share, second - first, first);
    }

    [[nodiscard]] __device__ const float* cellOfLowest(const float* tile, int2 corner, int lineStride) const {
        return tile + (m_up.from(corner.y).index() * lineStride + m_across.from(corner.x).index());
    }

    ShortCursor m_across;
    ShortCursor m_up;
    PitchCursor m_pitch;
};

} // namespace raysum::gpu
