#pragma once

#include "core/geometry/rays/Interpolation.h"
#include "core/geometry/rays/RayLimits.h"
#include "gpu/kernels/projection/Runs.cuh"

namespace raysum::gpu {

/// Steps in 32 bits.
struct StepRange {
    int begin = 0;
    int end = 0;

    [[nodiscard]] __device__ static StepRange of(IndexRange steps) {
        return {static_cast<int>(steps.begin), static_cast<int>(steps.end)};
    }
};

/// Every step counts for a kernel that is not `limited`.
template <bool limited>
__device__ bool countsStep(StepRange kept, int step) {
    return !limited || (step >= kept.begin && step < kept.end);
}

/// Only sums have a bone gain, and they then take the `limited` kernel. This spares the others its instructions.
template <Reducer R, bool limited, typename Transform>
__device__ void dropUnusedBoneGain(Transform& transform) {
    if constexpr (R::skipsMissing || !limited) {
        transform.extraGain = 0;
    }
}

/// Follows a ray for one run in fixed point, with 32 bits of fraction. A float would keep only 8 at voxel 65,536.
class RayCursor {
public:
    /// Each step also adds `rowStride` to the index, so that it can address a whole image.
    __device__ RayCursor(double across, double perStep, int rowStride = 0)
        : m_position(fixedPoint(across)), m_step(fixedPoint(perStep)) {
        m_step.whole += rowStride;
    }

    /// The voxel at or before the ray. A negative one wraps round, so one comparison checks both sides of a slice.
    [[nodiscard]] __device__ unsigned index() const { return m_position.whole; }

    /// The share of the voxel after it.
    [[nodiscard]] __device__ float fraction() const {
        // Shifted in under the exponent of 1, since converting an integer runs at a fraction of this speed.
        return __uint_as_float(__funnelshift_r(m_position.fraction, 0x7fU, 9)) - 1;
    }

    __device__ void advance() {
        // Written as one 64-bit sum, this is merged into the address arithmetic, which then takes twice as long.
        asm("add.cc.u32 %0, %0, %2; addc.u32 %1, %1, %3;"
            : "+r"(m_position.fraction), "+r"(m_position.whole)
            : "r"(m_step.fraction), "r"(m_step.whole));
    }

private:
    struct FixedPoint {
        unsigned fraction;
        unsigned whole;
    };

    __device__ static FixedPoint fixedPoint(double value) {
        const long long bits = __double2ll_rn(value * 0x1p32);
        return {static_cast<unsigned>(bits), static_cast<unsigned>(bits >> 32U)};
    }

    FixedPoint m_position;
    FixedPoint m_step;
};

/// Calls load(n) and then use(n) for `count` steps, in batches of at most `batchSize`.
/// An iteration ends between the two: within one iteration the compiler would interleave them, and wait for each load
/// in vain.
template <int batchSize, typename Load, typename Use>
__device__ void inBatches(int count, const Load& load, const Use& use) {
    if (count >= batchSize) {
        load(batchSize);
#pragma unroll 1
        for (count -= batchSize; count >= batchSize; count -= batchSize) {
            use(batchSize);
            load(batchSize);
        }
        use(batchSize);
    }
    if (count > 0) {
        load(count);
        use(count);
    }
}

} // namespace raysum::gpu
