#pragma once

#include "gpu/kernels/Launch.cuh"

#include <array>
#include <bit>

namespace raysum::gpu {

/// Merges the parts of each group of lanes in a fixed order, and gives each lane the whole.
template <typename Part>
__device__ Part mergeWarp(Part part, int lanesPerGroup = lanesPerWarp) {
#pragma unroll
    for (int distance = lanesPerGroup / 2; distance > 0; distance /= 2) {
        auto words = std::bit_cast<std::array<unsigned, sizeof(Part) / sizeof(unsigned)>>(part);
        for (unsigned& word : words) {
            word = __shfl_xor_sync(allLanes, word, distance);
        }
        part.merge(std::bit_cast<Part>(words));
    }
    return part;
}

} // namespace raysum::gpu
