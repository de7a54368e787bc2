#pragma once

#include "core/geometry/rays/FixedPointRay.h"
#include "gpu/kernels/Warp.cuh"
#include "gpu/kernels/projection/PatchTile.cuh"

namespace raysum::gpu {

/// The least and the greatest of some numbers.
template <int count>
struct Extents {
    int least[count];
    int greatest[count];

    __device__ static Extents none() {
        Extents extents;
#pragma unroll
        for (int k = 0; k < count; ++k) {
            extents.least[k] = std::numeric_limits<int>::max();
            extents.greatest[k] = std::numeric_limits<int>::lowest();
        }
        return extents;
    }

    __device__ void widen(int k, int low, int high) {
        least[k] = min(least[k], low);
        greatest[k] = max(greatest[k], high);
    }

    __device__ void merge(const Extents& other) {
#pragma unroll
        for (int k = 0; k < count; ++k) {
            widen(k, other.least[k], other.greatest[k]);
        }
    }

    /// Merges the whole block's into `shared`, which starts as none(). A barrier must follow.
    __device__ void mergeInto(Extents& shared) const {
        const Extents ofWarp = mergeWarp(*this);
        if (threadIdx.x % lanesPerWarp == 0) {
#pragma unroll
            for (int k = 0; k < count; ++k) {
                atomicMin(&shared.least[k], ofWarp.least[k]);
                atomicMax(&shared.greatest[k], ofWarp.greatest[k]);
            }
        }
    }
};

/// The bounds of a block's rays, as straight lines from the first plane of its first tile to the last of its last.
class PatchBounds {
public:
    /// All threads call these two, with a barrier before, between and after, on one in shared memory that was reset().
    template <int rayCount>
    __device__ void includeSteps(const FixedPointRay (&rays)[rayCount]) {
        auto own = Extents<1>::none();
#pragma unroll
        for (const FixedPointRay& ray : rays) {
            if (ray.firstStep < ray.endStep) {
                own.widen(0, ray.firstStep & -PatchTile::stepCount, (ray.endStep - 1) | (PatchTile::stepCount - 1));
            }
        }
        own.mergeInto(m_steps);
    }

    template <int rayCount>
    __device__ void includePositions(const FixedPointRay (&rays)[rayCount]) {
        auto own = Extents<4>::none();
#pragma unroll
        for (const FixedPointRay& ray : rays) {
#pragma unroll
            for (int k = 0; k < 4 && ray.firstStep < ray.endStep; ++k) {
                const std::int64_t exact = (k < 2 ? ray.across : ray.up).at(k % 2 == 0 ? firstStep() : lastStep());
                const auto position = static_cast<int>(exact >> (FixedPointRamp::fractionBits - keptBits));
                own.widen(k, position, position + 1);
            }
        }
        own.mergeInto(m_positions);
    }

    __device__ void reset() {
        m_steps = Extents<1>::none();
        m_positions = Extents<4>::none();
    }

    [[nodiscard]] __device__ int firstStep() const { return m_steps.least[0]; }
    [[nodiscard]] __device__ int lastStep() const { return m_steps.greatest[0]; }

    /// The first voxel, and the one after the last, that so many steps from `step` on need. `side` is 1 for up.
    [[nodiscard]] __device__ int2 voxelsFrom(int step, int side, int stepCount = PatchTile::stepsPerHalf) const {
        const auto lineAt = [&](const int (&ends)[4], int later) {
            const auto first = static_cast<float>(side == 0 ? ends[0] : ends[2]);
            const auto last = static_cast<float>(side == 0 ? ends[1] : ends[3]);
            const float share = __fdividef(static_cast<float>(step + later - firstStep()),
                                           static_cast<float>(lastStep() - firstStep()));
            return float2{(first + share * (last - first)) * unit,
                          1e-3F + 1e-6F * unit * (std::abs(first) + std::abs(last))};
        };
        const int last = stepCount - 1;
        const float low =
            fminf(lineAt(m_positions.least, 0).x, lineAt(m_positions.least, last).x) - lineAt(m_positions.least, 0).y;
        const float high = fmaxf(lineAt(m_positions.greatest, 0).x, lineAt(m_positions.greatest, last).x) +
                           lineAt(m_positions.greatest, 0).y;
        return {__float2int_rd(low), __float2int_rd(high) + 2};
    }

    /// No half tile needs more voxels. The lines are furthest apart at one end.
    [[nodiscard]] __device__ int widest(int side) const {
        const int2 first = voxelsFrom(firstStep(), side);
        const int2 last = voxelsFrom(lastStep() + 1 - PatchTile::stepsPerHalf, side);
        return max(first.y - first.x, last.y - last.x) + 1;
    }

private:
    static constexpr unsigned keptBits = 6;
    static constexpr float unit = 1.0F / (1U << keptBits);

    Extents<1> m_steps;
    Extents<4> m_positions; ///< Across at the first and the last step, and then up.
};

} // namespace raysum::gpu
