#pragma once

#include "gpu/kernels/projection/PaddedPlanes.h"
#include "gpu/kernels/projection/PatchBounds.cuh"

namespace raysum::gpu {

/// The part of each of some PaddedPlanes that a block's rays cross, as it lies in shared memory: [up, across].
class PlaneTiles {
public:
    static constexpr int planeCount = lanesPerWarp;
    static constexpr int cellCount = 11 << 10; ///< A block then stays under the 48 KiB that every GPU gives it.

    /// Called by one whole warp, whose lanes take a plane each.
    __device__ void assign(const PatchBounds& bounds) {
        const int step = min(bounds.firstStep() + static_cast<int>(threadIdx.x), bounds.lastStep());
        const int2 across = bounds.voxelsFrom(step, 0, 1);
        const int2 up = bounds.voxelsFrom(step, 1, 1);
        const int2 corner{across.x & -quad, up.x};
        m_corners[(bounds.firstStep() + threadIdx.x) % planeCount] = corner;
        const Extents<2> sizes = mergeWarp(Extents<2>{{}, {(across.y - corner.x + quad - 1) & -quad, up.y - up.x}});
        if (threadIdx.x == 0) {
            m_lineLength = sizes.greatest[0];
            m_lineCount = sizes.greatest[1];
            // Neighbouring lines start half the banks apart, unless that leaves no room for a second tile.
            const int padded = m_lineLength + ((lanesPerWarp / 2 - m_lineLength) & (lanesPerWarp - 1));
            m_lineStride = 2 * padded * m_lineCount <= cellCount ? padded : m_lineLength;
        }
    }

    /// Across and up.
    [[nodiscard]] __device__ int2 corner(unsigned step) const { return m_corners[step % planeCount]; }
    [[nodiscard]] __device__ int lineStride() const { return m_lineStride; }
    [[nodiscard]] __device__ int cellsInEach() const { return m_lineStride * m_lineCount; }

    [[nodiscard]] __device__ bool fit() const {
        return max(m_lineLength, m_lineCount) < FixedPointRamp::shortIndexCount && cellsInEach() <= cellCount;
    }

    /// Starts asynchronous copies of the tiles of some steps. A thread takes the same quad of every so many lines.
    __device__ void copy(const PaddedPlanes& planes, int firstStep, int endStep, float* cells) const {
        const int quadsPerLine = m_lineLength / quad;
        const int linesApart = smallQuotient(static_cast<int>(blockDim.x), quadsPerLine);
        const int firstLine = smallQuotient(static_cast<int>(threadIdx.x), quadsPerLine);
        const int inLine = (static_cast<int>(threadIdx.x) - firstLine * quadsPerLine) * quad;
        const int lineCount = firstLine < linesApart ? m_lineCount : 0;
        const int lineStride = m_lineStride;
        const int tileSize = cellsInEach();
        const float* plane = planes.values + firstStep * planes.valuesPerPlane();
        // Unsigned, so that an address is one multiplication.
        const unsigned lineBytes = planes.lineLength * sizeof(float);
#pragma unroll 1
        for (int step = firstStep; step < endStep; ++step, cells += tileSize, plane += planes.valuesPerPlane()) {
            const auto [across, up] = corner(step);
            const unsigned inPlaneLine = min(max(across + inLine + quad, 0), planes.lineLength - quad);
            const auto* column = reinterpret_cast<const std::byte*>(heldInRegisters(plane + inPlaneLine));
#pragma unroll 1
            for (int line = firstLine; line < lineCount; line += linesApart) {
                const unsigned planeLine = min(max(up + line + 1, 0), planes.lineCount - 1);
                __pipeline_memcpy_async(cells + (line * lineStride + inLine),
                                        column + std::uint64_t{planeLine} * lineBytes, sizeof(float4));
            }
        }
        __pipeline_commit();
    }

private:
    static constexpr int quad = PaddedPlanes::quad;

    int2 m_corners[planeCount];
    int m_lineLength;
    int m_lineCount;
    int m_lineStride;
};

} // namespace raysum::gpu
