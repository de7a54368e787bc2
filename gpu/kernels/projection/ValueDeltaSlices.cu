// A block transposes one square of a slice in shared memory, so that both images are written along their lines.
// Writing 16 bytes a voxel bounds the speed.

#include "gpu/kernels/projection/ValueDeltaSlices.h"

#include "core/projection/ValueTransform.h"
#include "gpu/kernels/Launch.cuh"

namespace raysum::gpu {
namespace {

constexpr int blockSize = 256;
constexpr int side = 32;

constexpr std::int64_t squaresAlong(std::int64_t voxelCount) {
    return ceilDivide(voxelCount + ValueDeltaSlices::margins, side);
}

/// Writes the pair of voxel `position` in row or column `line`, if the images have one.
__device__ void writePair(const ValueDeltaSlices& images, unsigned slice, bool byRows, int line, int position,
                          float2 pair) {
    const int place = position + ValueDeltaSlices::marginBefore;
    if (line >= 0 && line < (byRows ? images.nv : images.nu) && place < images.lineStride(byRows)) {
        images.line(slice, byRows, line)[place] = pair;
    }
}

template <typename Voxel>
__global__ void __launch_bounds__(blockSize)
    makeValueDeltaSlices(SliceStack stack, SampleTransform<Voxel> transform, ValueDeltaSlices images) {
    __shared__ float square[side + 1][side + 1];
    unsigned slice = blockIdx.x;
    const int firstU =
        static_cast<int>(takeCoordinate(slice, squaresAlong(stack.nu))) * side - ValueDeltaSlices::marginBefore;
    const int firstV =
        static_cast<int>(takeCoordinate(slice, squaresAlong(stack.nv))) * side - ValueDeltaSlices::marginBefore;
    const Voxel* voxels = reinterpret_cast<const Voxel*>(stack.bytes) + slice * stack.sliceStride;

    for (int cell = threadIdx.x; cell < (side + 1) * (side + 1); cell += blockSize) {
        const int row = cell / (side + 1);
        const int column = cell % (side + 1);
        const int u = firstU + column;
        const int v = firstV + row;
        const bool inside = u >= 0 && u < stack.nu && v >= 0 && v < stack.nv;
        square[row][column] =
            static_cast<float>(inside ? transform(voxels[v * stack.vStride + u * stack.uStride]) : transform.missing);
    }
    __syncthreads();
    const bool keepsMissing = std::isnan(transform.missing);
    const auto pair = [keepsMissing](float value, float next) {
        return float2{value, keepsMissing ? next : next - value};
    };
    for (int cell = threadIdx.x; cell < side * side; cell += blockSize) {
        const int line = cell / side;
        const int at = cell % side;
        writePair(images, slice, true, firstV + line, firstU + at, pair(square[line][at], square[line][at + 1]));
        writePair(images, slice, false, firstU + line, firstV + at, pair(square[at][line], square[at + 1][line]));
    }
}

} // namespace

void launchValueDeltaSlices(const SliceStack& slices, const ValueTransformSpec& transform,
                            const ValueDeltaSlices& images, cudaStream_t stream) {
    const Grid grid{slices.sliceCount * squaresAlong(slices.nu) * squaresAlong(slices.nv), blockSize, stream};
    visitVoxelType(slices.type, [&]<typename Voxel>(Voxel) {
        launch(makeValueDeltaSlices<Voxel>, grid, slices, SampleTransform<Voxel>(transform), images);
    });
}

} // namespace raysum::gpu
