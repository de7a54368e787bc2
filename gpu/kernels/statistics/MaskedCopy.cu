// One warp copies a stretch of a row, a voxel at a time. The latency of those narrow loads bounds it.

#include "gpu/kernels/Launch.cuh"
#include "gpu/kernels/statistics/Voxel.cuh"

namespace raysum::gpu {
namespace {

constexpr int blockSize = 256;
constexpr int stretch = 1024;

template <typename Float>
__global__ void __launch_bounds__(blockSize)
    copySelected(const RAYSUM_GRID_CONSTANT SelectedVoxels selected, int rowStride, Float* copy) {
    const Size3& size = selected.voxels.size;
    const std::int64_t warp = threadInGrid() / lanesPerWarp;
    const std::int64_t perRow = ceilDivide(rowStride, stretch);
    const std::int64_t row = warp / perRow;
    if (row >= size.y * size.z) {
        return;
    }
    const SelectedRow values(selected, static_cast<int>(row % size.y), static_cast<int>(row / size.y));
    const auto first = static_cast<int>(warp % perRow * stretch);
    for (int x = first + threadIdx.x % lanesPerWarp; x < min(first + stretch, rowStride); x += lanesPerWarp) {
        copy[row * rowStride + x] = x < size.x ? static_cast<Float>(values[x]) : 0;
    }
}

} // namespace

void launchMaskedCopy(const SelectedVoxels& selected, const DeviceVolumeView& copy, std::byte* bytes,
                      cudaStream_t stream) {
    const std::int64_t warpCount = copy.size.y * copy.size.z * ceilDivide(copy.strides.y, stretch);
    const Grid grid{ceilDivide(warpCount * lanesPerWarp, blockSize), blockSize, stream};
    const auto rowStride = static_cast<int>(copy.strides.y);
    if (copy.type == ScalarType::Float32) {
        launch(copySelected<float>, grid, selected, rowStride, reinterpret_cast<float*>(bytes));
    } else {
        launch(copySelected<double>, grid, selected, rowStride, reinterpret_cast<double*>(bytes));
    }
}

} // namespace raysum::gpu
