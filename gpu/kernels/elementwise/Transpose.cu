// A block turns one square of a slice in shared memory, so that it reads and writes along rows. Memory bandwidth bounds
// the speed.

#include "gpu/kernels/elementwise/Transpose.h"

#include "gpu/kernels/Launch.cuh"

namespace raysum::gpu {
namespace {

constexpr int blockSize = 256;
constexpr int side = 64;

template <typename Voxel>
__global__ void __launch_bounds__(blockSize)
    transposeSlices(const Voxel* from, Size3 size, Size3 fromStrides, Voxel* to, Size3 toStrides) {
    __shared__ Voxel square[side][side + 1];
    unsigned z = blockIdx.x;
    const std::int64_t x = std::int64_t{takeCoordinate(z, ceilDivide(size.x, side))} * side;
    const std::int64_t y = std::int64_t{takeCoordinate(z, ceilDivide(size.y, side))} * side;
    const unsigned lane = threadIdx.x % side;
    for (unsigned row = threadIdx.x / side; row < side && x + lane < size.x && y + row < size.y;
         row += blockSize / side) {
        square[row][lane] = from[z * fromStrides.z + (y + row) * fromStrides.y + x + lane];
    }
    __syncthreads();
    // Rows are padded with zeros, since vector loads read to their end.
    for (unsigned row = threadIdx.x / side; row < side && y + lane < toStrides.y && x + row < size.x;
         row += blockSize / side) {
        to[z * toStrides.z + (x + row) * toStrides.y + y + lane] = y + lane < size.y ? square[lane][row] : Voxel{};
    }
}

} // namespace

void launchTransposeSlices(const DeviceVolumeView& from, const DeviceVolumeView& to, std::byte* bytesOfTo,
                           cudaStream_t stream) {
    const Grid grid{ceilDivide(from.size.x, side) * ceilDivide(from.size.y, side) * from.size.z, blockSize, stream};
    visitVoxelType(from.type, [&]<typename Voxel>(Voxel) {
        launch(transposeSlices<Voxel>, grid, reinterpret_cast<const Voxel*>(from.bytes), from.size, from.strides,
               reinterpret_cast<Voxel*>(bytesOfTo), to.strides);
    });
}

} // namespace raysum::gpu
