// A block turns a piece of one row of a bundle's slices in shared memory, so that it reads and writes whole cache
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
    sliceBundles(SliceStack stack, SampleTransform<Voxel> map, InterleavedSlices bundles) {
    __shared__ float tile[columns][InterleavedSlices::fullDepth + 1];
    const int width = static_cast<int>(stack.nu) + InterleavedSlices::margins;
    unsigned bundle = blockIdx.x;
    const int firstColumn = static_cast<int>(takeCoordinate(bundle, ceilDivide(width, columns))) * columns;
    const int row = static_cast<int>(takeCoordinate(bundle, stack.nv + InterleavedSlices::margins));
    const int v = row - InterleavedSlices::marginBefore;
    const auto* voxels = reinterpret_cast<const Voxel*>(stack.bytes);

    const bool slicesFirst = stack.sliceStride == 1;
    for (int cell = threadIdx.x; cell < columns * bundles.depth; cell += blockSize) {
        const int column = slicesFirst ? cell / bundles.depth : cell % columns;
        const int layer = slicesFirst ? cell % bundles.depth : cell / columns;
        const int u = firstColumn + column - InterleavedSlices::marginBefore;
        const std::int64_t slice = std::int64_t{bundle} * bundles.depth + layer;
        const bool inside = u >= 0 && u < stack.nu && v >= 0 && v < stack.nv && slice < stack.sliceCount;
        const std::int64_t index = slice * stack.sliceStride + v * stack.vStride + u * stack.uStride;
        tile[column][layer] = inside ? static_cast<float>(map(voxels[index])) : 0;
    }
    __syncthreads();
    float* target = bundles.bundle(bundle) + row * bundles.rowStride() + std::int64_t{firstColumn} * bundles.depth;
    for (int cell = threadIdx.x; cell < min(columns, width - firstColumn) * bundles.depth; cell += blockSize) {
        target[cell] = tile[cell / bundles.depth][cell % bundles.depth];
    }
}

} // namespace

void launchInterleavedSlices(const SliceStack& slices, const ValueTransformSpec& rule, const InterleavedSlices& bundles,
                             cudaStream_t stream) {
    const std::int64_t rowCount =
        ceilDivide(slices.sliceCount, bundles.depth) * (slices.nv + InterleavedSlices::margins);
    const Grid grid{rowCount * ceilDivide(slices.nu + InterleavedSlices::margins, columns), blockSize, stream};
    visitVoxelType(slices.type, [&]<typename Voxel>(Voxel) {
        launch(sliceBundles<Voxel>, grid, slices, SampleTransform<Voxel>(rule), bundles);
    });
}

} // namespace raysum::gpu
