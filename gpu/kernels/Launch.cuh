#pragma once

#include "core/Error.h"
#include "gpu/runtime/Check.h"

#include <cstdint>
#include <limits>

// Spares each thread its own copy of a kernel's parameter, from sm_70 on.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define RAYSUM_GRID_CONSTANT
#else
#define RAYSUM_GRID_CONSTANT __grid_constant__
#endif

namespace raysum::gpu {

inline constexpr int lanesPerWarp = 32;
inline constexpr unsigned allLanes = 0xffffffffU;

/// For __launch_bounds__. With fewer registers, a thread cannot keep its loads in flight.
constexpr int blocksFor64Registers(int blockSize) {
    return 1024 / blockSize;
}

/// Grids have one dimension, since the other two stop at 65,535 blocks.
struct Grid {
    std::int64_t blockCount;
    int blockSize;
    cudaStream_t stream;
    int sharedBytes = 0;
};

template <typename... Parameters, typename... Arguments>
void launch(void (*kernel)(Parameters...), const Grid& grid, const Arguments&... arguments) {
    if (grid.blockCount > std::numeric_limits<int>::max()) {
        // Unwinding returns buffers to the pool, which earlier kernels may still be writing.
        check(cudaStreamSynchronize(grid.stream), "running a kernel");
        throw DeviceError("The result is too large for the GPU. Ask for less, or use --backend cpu.");
    }
    kernel<<<static_cast<unsigned>(grid.blockCount), grid.blockSize, grid.sharedBytes, grid.stream>>>(arguments...);
    check(cudaGetLastError(), "starting a kernel");
}

__device__ inline std::int64_t threadInGrid() {
    return std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

/// Hides where a pointer came from. The compiler would otherwise add up its parts again for every load.
template <typename T>
__device__ const T* heldInRegisters(const T* pointer) {
    asm("" : "+l"(pointer));
    return pointer;
}

/// Removes the fastest-running coordinate, one of `count`, from a block's number and returns it.
__device__ inline unsigned takeCoordinate(unsigned& block, std::int64_t count) {
    const unsigned coordinate = block % static_cast<unsigned>(count);
    block /= static_cast<unsigned>(count);
    return coordinate;
}

} // namespace raysum::gpu
