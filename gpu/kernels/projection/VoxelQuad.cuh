#pragma once

#include "core/projection/ValueTransform.h"

#include <cstring>

namespace raysum::gpu {

/// Four neighbours along x, which one load brings and one store puts into a tile of floats. They stay packed until
/// then.
template <typename Voxel>
class VoxelQuad {
public:
    static constexpr int size = 4;

    /// `first` lies at a multiple of 4 in a row of the pitchedLayout(), with `voxelsLeft` in that row, or none.
    __device__ void load(const Voxel* first, int voxelsLeft) {
        m_words[0] = voxelsLeft > 0 ? __ldg(reinterpret_cast<const Word*>(first)) : Word{};
        if constexpr (wordCount > 1) {
            m_words[1] = voxelsLeft > size / 2 ? __ldg(reinterpret_cast<const Word*>(first) + 1) : Word{};
        }
    }

    /// Those beyond the row's end are missing.
    [[nodiscard]] __device__ float4 values(const SampleTransform<Voxel>& transform, int voxelsLeft) const {
        Voxel voxels[size];
        memcpy(voxels, m_words, sizeof(voxels));
        decltype(transform.slope) values[size];
#pragma unroll
        for (int k = 0; k < size; ++k) {
            values[k] = transform.withoutBoneGain(voxels[k]);
        }
        if (transform.extraGain != 0 || voxelsLeft < size) {
#pragma unroll
            for (int k = 0; k < size; ++k) {
                values[k] = k < voxelsLeft ? transform.withBoneGain(values[k]) : transform.missing;
            }
        }
        return {static_cast<float>(values[0]), static_cast<float>(values[1]), static_cast<float>(values[2]),
                static_cast<float>(values[3])};
    }

private:
    using Word = std::conditional_t<sizeof(Voxel) == 1, unsigned, std::conditional_t<sizeof(Voxel) == 2, uint2, uint4>>;
    static constexpr int wordCount = size * sizeof(Voxel) / sizeof(Word);

    Word m_words[wordCount];
};

} // namespace raysum::gpu
