#pragma once

#include "core/geometry/rays/Interpolation.h"
#include "gpu/kernels/projection/PatchTile.cuh"
#include "gpu/kernels/projection/Runs.cuh"
#include "gpu/kernels/projection/ShortCursor.cuh"

#include <utility>

namespace raysum::gpu {

/// A FixedPointRamp from one tile to the next. Its upper word is that of a ShortCursor.
class TileCursor {
public:
    TileCursor() = default;
    __device__ TileCursor(const FixedPointRamp& ramp, int step)
        : m_position(static_cast<std::uint64_t>(ramp.at(step)) << shift), m_perStep(ramp.perStep << shift) {}

    [[nodiscard]] __device__ ShortCursor from(int origin) const {
        return ShortCursor(static_cast<unsigned>(m_position >> 32U), static_cast<unsigned>(m_perStep >> 32U))
            .from(origin);
    }

    __device__ void advance() { m_position += PatchTile::stepCount * m_perStep; }

private:
    static constexpr unsigned shift = 32 - FixedPointRamp::droppedBits;

    std::uint64_t m_position;
    std::uint64_t m_perStep;
};

/// A bit for each of a tile's steps that lies from `steps.x` up to `steps.y`.
__device__ inline unsigned countedSteps(int2 steps, int firstStep) {
    constexpr unsigned all = (1U << PatchTile::stepCount) - 1;
    const auto from = [&](int step) { return __funnelshift_lc(0, ~0U, max(step - firstStep, 0)); };
    return from(steps.x) & ~from(steps.y) & all;
}

/// Calls use(step, corners, across, up) for each step of the tile, whether it counts or not.
template <int unrolled, typename Use>
__device__ void forEachSample(const float* cells, const PatchTile& tile, const TileCursor (&cursors)[2],
                              const Use& use) {
    ShortCursor across = cursors[0].from(tile.corners[0].x);
    ShortCursor up = cursors[1].from(tile.corners[0].y);
#pragma unroll unrolled
    for (int step = 0; step < PatchTile::stepCount; ++step, across.advance(), up.advance()) {
        if (step == PatchTile::stepsPerHalf) {
            across = across.from(tile.corners[1].x - tile.corners[0].x);
            up = up.from(tile.corners[1].y - tile.corners[0].y);
        }
        const float* lower = PatchTile::inPlane(cells, step) + (up.index() * tile.lineStride + across.index());
        const auto* upper = reinterpret_cast<const float*>(reinterpret_cast<const char*>(lower) + tile.lineBytes);
        use(step, Corners{lower[0], lower[1], upper[0], upper[1]}, across.fraction(), up.fraction());
    }
}

/// Takes it that all voxels are finite, and starts again if one was not.
template <Reducer R, bool copiesAsStored>
__device__ void crossTile(const float* cells, const PatchTile& tile, const TileCursor (&cursors)[2], unsigned counted,
                          bool upFirst, RunOf<R>& run) {
    const RunOf<R> before = run;
    float all = 0;
    forEachSample<PatchTile::stepCount>(cells, tile, cursors,
                                        [&](int step, const Corners& corners, float across, float up) {
                                            const float sample = plainBilinear(corners, across, up);
                                            all += sample;
                                            if ((counted >> step & 1U) != 0) {
                                                run.add(sample);
                                            }
                                        });
    if constexpr (!R::skipsMissing) {
        all = copiesAsStored ? run.total : 0;
    }
    if (!isfinite(all)) {
        run = before;
        forEachSample<1>(cells, tile, cursors, [&](int step, Corners corners, float across, float up) {
            for (float* value :
                 {&corners.lowerBefore, &corners.lowerAfter, &corners.upperBefore, &corners.upperAfter}) {
                *value = !copiesAsStored || isfinite(*value) ? *value : noSample<R>;
            }
            if ((counted >> step & 1U) != 0) {
                run.add(bilinear<R>(corners, across, up, upFirst));
            }
        });
    }
}

/// The same samples straight from memory, for rays that lie too far apart for a tile.
template <Reducer R, typename Voxel>
__device__ __noinline__ R traceInMemory(const RayVoxels<Voxel>& voxels, FixedPointRay ray, bool upFirst, R total) {
    RunOf<R> run;
    for (int first = ray.firstStep & -PatchTile::stepCount; first < ray.endStep; first += PatchTile::stepCount) {
        const int2 origin{ray.across.indexAt(first) - 2 * PatchTile::stepCount,
                          ray.up.indexAt(first) - 2 * PatchTile::stepCount};
        ShortCursor across = TileCursor(ray.across, first).from(origin.x);
        ShortCursor up = TileCursor(ray.up, first).from(origin.y);
#pragma unroll 1
        for (int step = first; step < first + PatchTile::stepCount; ++step, across.advance(), up.advance()) {
            if (step >= ray.firstStep && step < ray.endStep) {
                const Corners corners =
                    voxels.corners(step, {static_cast<unsigned>(origin.x + across.index()), across.fraction()},
                                   {static_cast<unsigned>(origin.y + up.index()), up.fraction()});
                run.add(bilinear<R>(corners, across.fraction(), up.fraction(), upFirst));
            }
        }
        if (const int next = first + PatchTile::stepCount; next % stepsPerRun == 0 || next >= ray.endStep) {
            total.merge(std::exchange(run, {}));
        }
    }
    return total;
}

} // namespace raysum::gpu
