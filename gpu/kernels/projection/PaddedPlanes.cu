// A block passes one square of a slice through shared memory, so that it reads and writes along rows. Memory bandwidth
// bounds the speed.

#include "gpu/kernels/projection/PaddedPlanes.h"

#include "gpu/kernels/Launch.cuh"

namespace raysum::gpu {
namespace {

constexpr int blockSize = 256;
constexpr int side = 64;

template <typename Voxel>
__global__ void __launch_bounds__(blockSize)
    fillPlanes(DeviceVolumeView voxels, SampleTransform<Voxel> transform, PaddedPlanes planes) {
    __shared__ float square[side][side + 1]; // [step, across]
    const bool alongX = planes.stepAxis == Axis::X;
    unsigned line = blockIdx.x;
    const int firstInLine = static_cast<int>(takeCoordinate(line, ceilDivide(planes.lineLength, side))) * side;
    const int firstStep = static_cast<int>(takeCoordinate(line, ceilDivide(planes.planeCount, side))) * side;
    const int firstAcross = firstInLine - PaddedPlanes::quad;
    const auto lane = static_cast<int>(threadIdx.x % side);
    const auto firstRow = static_cast<int>(threadIdx.x / side);

    const std::int64_t x = (alongX ? firstStep : firstAcross) + lane;
    const std::int64_t z = std::int64_t{line} - 1;
    const bool isInside = x >= 0 && x < voxels.size.x && z >= 0 && z < voxels.size.z;
#pragma unroll
    for (int row = firstRow; row < side; row += blockSize / side) {
        const std::int64_t y = (alongX ? firstAcross : firstStep) + row;
        float value = 0;
        if (isInside && y >= 0 && y < voxels.size.y) {
            const auto* first = reinterpret_cast<const Voxel*>(voxels.bytes);
            value = static_cast<float>(transform(first[z * voxels.strides.z + y * voxels.strides.y + x]));
        }
        (alongX ? square[lane][row] : square[row][lane]) = value;
    }
    __syncthreads();
    float* target = planes.values + (std::int64_t{line} * planes.lineLength + firstInLine + lane);
    for (int row = firstRow;
         row < side && firstStep + row < planes.planeCount && firstInLine + lane < planes.lineLength;
         row += blockSize / side) {
        target[(firstStep + row) * planes.valuesPerPlane()] = square[row][lane];
    }
}

} // namespace

void launchPaddedPlanes(const DeviceVolumeView& voxels, const ValueTransformSpec& transform, const PaddedPlanes& planes,
                        cudaStream_t stream) {
    const Grid grid{ceilDivide(planes.lineLength, side) * ceilDivide(planes.planeCount, side) * planes.lineCount,
                    blockSize, stream};
    visitVoxelType(voxels.type, [&]<typename Voxel>(Voxel) {
        launch(fillPlanes<Voxel>, grid, voxels, SampleTransform<Voxel>(transform), planes);
    });
}

} // namespace raysum::gpu
