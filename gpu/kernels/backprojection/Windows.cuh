#pragma once

#include "gpu/kernels/backprojection/BackProjection.h"

#include "gpu/kernels/Launch.cuh"

namespace raysum::gpu {

/// Adding this and rounding down leaves the whole part in the low bits, at a quarter of a conversion's cost.
inline constexpr float floorShift = 0x1p23F;

/// A position between two samples.
struct Split {
    float shifted;
    float fraction;

    /// For a position from 0 up to 2^23.
    [[nodiscard]] __device__ static Split of(float position) {
        const float sum = __fadd_rd(position, floorShift);
        return {sum, position - (sum - floorShift)};
    }

    [[nodiscard]] __device__ int whole() const { return __float_as_int(shifted) - __float_as_int(floorShift); }
};

/// A column far enough beyond the detector that no window reaches it, in place of those that an int cannot hold.
__device__ inline int nearDetector(double column, std::int64_t columnCount) {
    return static_cast<int>(fmin(fmax(column, -0x1p24), static_cast<double>(columnCount) + 0x1p24));
}

/// A PixelToDetector of parallel rays, from a tile's pixels to the window of columns that they fall on.
struct alignas(16) ParallelWindow {
    float origin;
    float perU;
    float perV;
    int firstColumn;
};

__device__ inline ParallelWindow parallelWindow(const PixelToDetector& map, std::int64_t u, std::int64_t v,
                                                int tileSide, std::int64_t columnCount) {
    const double lowestFromCorner = (tileSide - 1) * (fmin(map.perU, 0.0) + fmin(map.perV, 0.0));
    const double lowest = map.columnAt(static_cast<double>(u), static_cast<double>(v)) + lowestFromCorner;
    const double whole = floor(lowest);
    // One column to spare, so that rounding never makes a position negative.
    return {static_cast<float>(lowest - whole - lowestFromCorner + 1), static_cast<float>(map.perU),
            static_cast<float>(map.perV), nearDetector(whole - 1, columnCount)};
}

/// A PixelToDetector of any rays in floats, from a tile's pixels to columns that count from `firstColumn`.
struct alignas(16) PerspectiveWindow {
    float origin;
    float perU;
    float perV;
    int firstColumn;
    float depth;
    float depthPerU;
    float depthPerV;

    [[nodiscard]] __device__ float magnificationAt(float u, float v) const {
        // One step of Newton's method makes the fast reciprocal exact to rounding, without a division's special cases.
        const float at = fmaf(u, depthPerU, fmaf(v, depthPerV, depth));
        const float rough = __fdividef(1, at);
        return fmaf(rough, fmaf(-at, rough, 1), rough);
    }

    [[nodiscard]] __device__ float columnAt(float u, float v, float magnification) const {
        return fmaf(u, perU, fmaf(v, perV, origin)) * magnification;
    }

    __device__ void shift(int columns) {
        firstColumn += columns;
        origin = fmaf(static_cast<float>(-columns), depth, origin);
        perU = fmaf(static_cast<float>(-columns), depthPerU, perU);
        perV = fmaf(static_cast<float>(-columns), depthPerV, perV);
    }
};

/// Counts from the column of the tile's first pixel.
__device__ inline PerspectiveWindow perspectiveWindow(const PixelToDetector& map, std::int64_t u, std::int64_t v,
                                                      std::int64_t columnCount) {
    const double depth = map.depthAt(static_cast<double>(u), static_cast<double>(v));
    const double column = map.columnAt(static_cast<double>(u), static_cast<double>(v));
    const double whole = floor(column / depth);
    return {static_cast<float>(column - whole * depth),
            static_cast<float>(map.perU - whole * map.depthPerU),
            static_cast<float>(map.perV - whole * map.depthPerV),
            nearDetector(whole, columnCount),
            static_cast<float>(depth),
            static_cast<float>(map.depthPerU),
            static_cast<float>(map.depthPerV)};
}

/// Which voxels a block has: a square of pixels in a group of slices.
template <int side, int depth>
struct VoxelBlock {
    __device__ explicit VoxelBlock(const BackProjectionJob& job) {
        unsigned block = blockIdx.x;
        u = std::int64_t{takeCoordinate(block, ceilDivide(job.nu, side))} * side;
        v = std::int64_t{takeCoordinate(block, ceilDivide(job.nv, side))} * side;
        slice = (job.slices.begin / depth + block) * depth;
    }

    [[nodiscard]] static std::int64_t countOf(const BackProjectionJob& job) {
        return ceilDivide(job.nu, side) * ceilDivide(job.nv, side) *
               (ceilDivide(job.slices.end, depth) - job.slices.begin / depth);
    }

    /// Adds the sums above one of its pixels to those voxels that the job has.
    __device__ void add(const BackProjectionJob& job, int across, int down, const float (&sums)[depth]) const {
        if (u + across >= job.nu || v + down >= job.nv) {
            return;
        }
#pragma unroll
        for (int level = 0; level < depth; ++level) {
            if (slice + level >= job.slices.begin && slice + level < job.slices.end) {
                job.voxels[((slice + level - job.slices.begin) * job.nv + v + down) * job.nu + u + across] +=
                    sums[level];
            }
        }
    }

    std::int64_t u;
    std::int64_t v;
    std::int64_t slice;
};

} // namespace raysum::gpu
