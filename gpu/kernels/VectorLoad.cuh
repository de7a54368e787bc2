#pragma once

#include "gpu/kernels/DeviceVolumeView.h"

#include <cstring>

namespace raysum::gpu {

template <typename Voxel>
inline constexpr int voxelsPerVector = vectorLoadBytes / sizeof(Voxel);

/// The voxels that one load brings. They stay packed in four registers until they are used.
template <typename Voxel>
struct VectorLoad {
    uint4 bits;

    __device__ static VectorLoad load(const Voxel* first) { return {__ldg(reinterpret_cast<const uint4*>(first))}; }

    __device__ Voxel operator[](int index) const {
        Voxel voxels[voxelsPerVector<Voxel>];
        memcpy(voxels, &bits, vectorLoadBytes);
        return voxels[index];
    }
};

} // namespace raysum::gpu
