#pragma once

#include "gpu/kernels/Launch.cuh"
#include "gpu/kernels/projection/VoxelQuad.cuh"

#include <cuda_pipeline_primitives.h>

namespace raysum::gpu {

/// The voxels about a patch of rays, as transformed floats in shared memory, [step, up, across], with 0 or missing
/// values outside the volume. Each half of its planes starts at a voxel of its own, since the rays drift sideways.
struct PatchTile {
    static constexpr int stepsPerHalf = VoxelQuad<float>::size;
    static constexpr int stepCount = 2 * stepsPerHalf;
    static constexpr int planeStride = 1468; ///< A block then stays under the 48 KiB that every GPU gives it.

    int firstStep;
    int2 corners[2]; ///< Across and up.
    int lineLength;
    int lineCount;
    int lineStride;
    int lineBytes; ///< Given the stride alone, the compiler multiplies it anew for every sample.

    /// The same cell, so many planes further on.
    template <typename Cell>
    __device__ static Cell* inPlane(Cell* cell, int step) {
        const int offset = step * planeStride;
        return cell + offset;
    }
};

/// The voxels along one axis that may be read.
struct TileAxis {
    int first;
    unsigned count;
    std::int64_t stride;

    [[nodiscard]] __device__ bool holds(int index) const { return static_cast<unsigned>(index - first) < count; }
};

/// Voxels in the frame of the rays. The stride is 1 either along the steps or across.
template <typename Voxel>
struct TileSource {
    const Voxel* first;
    TileAxis step;
    TileAxis across;
    TileAxis up;
};

/// For small numbers, and far faster than a division of integers.
__device__ inline int smallQuotient(int dividend, int divisor) {
    float reciprocal = 0;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"(static_cast<float>(divisor)));
    return static_cast<int>((static_cast<float>(dividend) + 0.5F) * reciprocal);
}

/// The compiler would make four stores of it, which meet in the same banks.
__device__ inline void storeQuad(float* cells, const float4& values) {
    asm volatile(
        "st.shared.v4.f32 [%0], {%1, %2, %3, %4};" ::"r"(static_cast<unsigned>(__cvta_generic_to_shared(cells))),
        "f"(values.x), "f"(values.y), "f"(values.z), "f"(values.w)
        : "memory");
}

/// The same quad in every plane of a tile whose rows run across the rays. It is read once, plane by plane.
template <typename Voxel>
class QuadStack {
public:
    using Quad = VoxelQuad<Voxel>;

    __device__ QuadStack(const PatchTile& tile, const TileSource<Voxel>& source, int line, int inLine)
        : m_steps(source.step), m_firstStep(tile.firstStep) {
#pragma unroll
        for (int half = 0; half < 2; ++half) {
            const int across = tile.corners[half].x + inLine;
            const int up = tile.corners[half].y + line;
            m_voxelsLeft[half] =
                across >= 0 && source.up.holds(up) ? static_cast<int>(source.across.count) - across : 0;
            m_rows[half] = source.first + (tile.firstStep + half * PatchTile::stepsPerHalf) * source.step.stride +
                           up * source.up.stride + across;
        }
    }

    [[nodiscard]] __device__ bool isInside() const {
        return m_steps.holds(m_firstStep) && m_steps.holds(m_firstStep + PatchTile::stepCount - 1) &&
               min(m_voxelsLeft[0], m_voxelsLeft[1]) >= Quad::size;
    }

    /// Through registers. It checks nothing if it is `whole`.
    template <bool whole>
    __device__ void transformTo(float* cell, const SampleTransform<Voxel>& transform) {
        constexpr int inFlight = std::min<int>(PatchTile::stepCount, 16 / sizeof(Voxel));
#pragma unroll
        for (int first = 0; first < PatchTile::stepCount; first += inFlight) {
            Quad quads[inFlight];
#pragma unroll
            for (int step = first; step < first + inFlight; ++step) {
                quads[step - first].load(nextRow(step), leftAt<whole>(step));
            }
#pragma unroll
            for (int step = first; step < first + inFlight; ++step) {
                storeQuad(PatchTile::inPlane(cell, step), quads[step - first].values(transform, leftAt<whole>(step)));
            }
        }
    }

    /// Starts asynchronous copies of the quads that lie in the volume.
    template <bool whole>
    __device__ void copyTo(float* cell, const SampleTransform<Voxel>& transform) {
#pragma unroll
        for (int step = 0; step < PatchTile::stepCount; ++step) {
            float* target = PatchTile::inPlane(cell, step);
            if (const Voxel* row = nextRow(step); leftAt<whole>(step) >= Quad::size) {
                __pipeline_memcpy_async(target, row, sizeof(float4));
            } else if (leftAt<whole>(step) <= 0) {
                storeQuad(target, {transform.missing, transform.missing, transform.missing, transform.missing});
            } else {
                Quad quad;
                quad.load(row, leftAt<whole>(step));
                storeQuad(target, quad.values(transform, leftAt<whole>(step)));
            }
        }
    }

private:
    __device__ const Voxel* nextRow(int step) {
        const Voxel*& row = m_rows[step / PatchTile::stepsPerHalf];
        return std::exchange(row, heldInRegisters(row + m_steps.stride));
    }

    template <bool whole>
    [[nodiscard]] __device__ int leftAt(int step) const {
        if constexpr (whole) {
            return Quad::size;
        } else {
            return m_steps.holds(m_firstStep + step) ? m_voxelsLeft[step / PatchTile::stepsPerHalf] : 0;
        }
    }

    TileAxis m_steps;
    int m_firstStep;
    const Voxel* m_rows[2] = {};
    int m_voxelsLeft[2] = {};
};

/// Where rows run across the rays. Floats that need no transform go straight to shared memory if `copiesAsStored`, and
/// so the tile may then hold infinities and NaN.
template <bool copiesAsStored, typename Voxel>
__device__ void loadRowsAcross(float* cells, const PatchTile& tile, const TileSource<Voxel>& source,
                               const SampleTransform<Voxel>& transform) {
    const int quadsPerLine = tile.lineLength / VoxelQuad<Voxel>::size;
#pragma unroll 1
    for (int item = static_cast<int>(threadIdx.x); item < quadsPerLine * tile.lineCount;
         item += static_cast<int>(blockDim.x)) {
        const int line = smallQuotient(item, quadsPerLine);
        const int inLine = (item - line * quadsPerLine) * VoxelQuad<Voxel>::size;
        QuadStack<Voxel> stack(tile, source, line, inLine);
        float* cell = cells + (line * tile.lineStride + inLine);
        if constexpr (copiesAsStored) {
            stack.isInside() ? stack.template copyTo<true>(cell, transform)
                             : stack.template copyTo<false>(cell, transform);
        } else if (stack.isInside() && transform.extraGain == 0) {
            stack.template transformTo<true>(cell, transform);
        } else {
            stack.template transformTo<false>(cell, transform);
        }
    }
    if constexpr (copiesAsStored) {
        __pipeline_commit();
        __pipeline_wait_prior(0);
    }
}

/// Where rows run along the steps. A quad is stored across the planes of one half.
template <typename Voxel>
__device__ void loadRowsAlongSteps(float* cells, const PatchTile& tile, const TileSource<Voxel>& source,
                                   const SampleTransform<Voxel>& transform) {
    using Quad = VoxelQuad<Voxel>;
    constexpr int inFlight = std::min<int>(4, 16 / sizeof(Voxel));
    const int half = static_cast<int>(threadIdx.x % 2);
    const int2 corner = half == 0 ? tile.corners[0] : tile.corners[1];
    const int step = tile.firstStep + half * Quad::size;
    const int itemCount = tile.lineLength * ((tile.lineCount + inFlight - 1) / inFlight);
#pragma unroll 1
    for (int item = static_cast<int>(threadIdx.x / 2); item < itemCount; item += static_cast<int>(blockDim.x / 2)) {
        const int batch = smallQuotient(item, tile.lineLength);
        const int inLine = item - batch * tile.lineLength;
        const int line = batch * inFlight;
        const int inRow = source.across.holds(corner.x + inLine) ? static_cast<int>(source.step.count) - step : 0;
        const auto leftAt = [&](int i) {
            return line + i < tile.lineCount && source.up.holds(corner.y + line + i) ? inRow : 0;
        };
        const Voxel* row =
            source.first + step + (corner.x + inLine) * source.across.stride + (corner.y + line) * source.up.stride;
        Quad quads[inFlight];
#pragma unroll
        for (int i = 0; i < inFlight; ++i, row = heldInRegisters(row + source.up.stride)) {
            quads[i].load(row, leftAt(i));
        }
        float* cell = PatchTile::inPlane(cells, half * Quad::size) + (line * tile.lineStride + inLine);
#pragma unroll
        for (int i = 0; i < inFlight; ++i, cell += tile.lineStride) {
            if (line + i < tile.lineCount) {
                const float4 values = quads[i].values(transform, leftAt(i));
                cell[0] = values.x;
                *PatchTile::inPlane(cell, 1) = values.y;
                *PatchTile::inPlane(cell, 2) = values.z;
                *PatchTile::inPlane(cell, 3) = values.w;
            }
        }
    }
}

} // namespace raysum::gpu
