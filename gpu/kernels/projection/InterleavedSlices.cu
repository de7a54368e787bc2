// A block transposes a part of one row of a group's slices in shared memory, so that it reads and writes whole cache
// lines. Memory bandwidth bounds the speed.

#include "gpu/kernels/projection/InterleavedSlices.h"

#include "core/projection/ValueTransform.h"
#include "gpu/kernels/Launch.cuh"

namespace raysum::gpu {
namespace {

constexpr int blockSize = 256;
constexpr int columns = 64;

template <typename Voxel>
__global__ void __launch_bounds__(blockSize)
    interleaveSlices(SliceStack stack, SampleTransform<Voxel> transform, InterleavedSlices interleaved) {
    __shared__ float tile[columns][InterleavedSlices::fullDepth + 1];
    const int width = static_cast<int>(stack.nu) + InterleavedSlices::margins;
    unsigned group = blockIdx.x;
    const int firstColumn = static_cast<int>(takeCoordinate(group, ceilDivide(width, columns))) * columns;
    const int row = static_cast<int>(takeCoordinate(group, stack.nv + InterleavedSlices::margins));
    const int v = row - InterleavedSlices::marginBefore;
    const auto* voxels = reinterpret_cast<const Voxel*>(stack.bytes);

    const bool slicesFirst = stack.sliceStride == 1;
    for (int cell = threadIdx.x; cell < columns * interleaved.depth; cell += blockSize) {
        const int column = slicesFirst ? cell / interleaved.depth : cell % columns;
        const int inGroup = slicesFirst ? cell % interleaved.depth : cell / columns;
        const int u = firstColumn + column - InterleavedSlices::marginBefore;
        const std::int64_t slice = std::int64_t{group} * interleaved.depth + inGroup;
        const bool inside = u >= 0 && u < stack.nu && v >= 0 && v < stack.nv && slice < stack.sliceCount;
        const std::int64_t index = slice * stack.sliceStride + v * stack.vStride + u * stack.uStride;
        tile[column][inGroup] = inside ? static_cast<float>(transform(voxels[index])) : 0;
    }
    __syncthreads();
    float* target =
        interleaved.group(group) + row * interleaved.rowStride() + std::int64_t{firstColumn} * interleaved.depth;
    for (int cell = threadIdx.x; cell < min(columns, width - firstColumn) * interleaved.depth; cell += blockSize) {
        target[cell] = tile[cell / interleaved.depth][cell % interleaved.depth];
    }
}

} // namespace

void launchInterleavedSlices(const SliceStack& slices, const ValueTransformSpec& transform,
                             const InterleavedSlices& interleaved, cudaStream_t stream) {
    const std::int64_t rowCount =
        ceilDivide(slices.sliceCount, interleaved.depth) * (slices.nv + InterleavedSlices::margins);
    const Grid grid{rowCount * ceilDivide(slices.nu + InterleavedSlices::margins, columns), blockSize, stream};
    visitVoxelType(slices.type, [&]<typename Voxel>(Voxel) {
        launch(interleaveSlices<Voxel>, grid, slices, SampleTransform<Voxel>(transform), interleaved);
    });
}

} // namespace raysum::gpu
