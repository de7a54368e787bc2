#pragma once

#include "core/geometry/rays/FixedPointRay.h"

namespace raysum::gpu {

/// Follows a FixedPointRamp for a few steps, in one register. Indices count from the voxel `origin`.
class ShortCursor {
public:
    __device__ ShortCursor(unsigned position, unsigned perStep) : m_position(position), m_perStep(perStep) {}

    __device__ ShortCursor(const FixedPointRamp& ramp, int step, int origin)
        : ShortCursor(ramp.shortAt(step, origin), ramp.shortPerStep()) {}

    /// The same, with its origin so many voxels further on.
    [[nodiscard]] __device__ ShortCursor from(int origin) const {
        return {m_position - (static_cast<unsigned>(origin) << FixedPointRamp::shortFractionBits), m_perStep};
    }

    /// The voxel at or before the ray.
    [[nodiscard]] __device__ int index() const {
        return static_cast<int>(m_position >> FixedPointRamp::shortFractionBits);
    }

    /// The share of the voxel after it.
    [[nodiscard]] __device__ float fraction() const {
        // Put under the exponent of 1, since converting an integer runs at a fraction of this speed.
        constexpr unsigned mask = (1U << FixedPointRamp::shortFractionBits) - 1;
        unsigned bits = 0;
        asm("lop3.b32 %0, %1, %2, %3, 0xea;" : "=r"(bits) : "r"(m_position), "n"(mask), "r"(__float_as_uint(1)));
        return __uint_as_float(bits) - 1;
    }

    __device__ void advance(int stepCount = 1) { m_position += stepCount * m_perStep; }

private:
    unsigned m_position;
    unsigned m_perStep;
};

} // namespace raysum::gpu
