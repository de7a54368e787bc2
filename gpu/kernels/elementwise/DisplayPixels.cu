// One thread converts one pixel. An image is small, so the launch takes longer than the work.

#include "gpu/kernels/elementwise/DisplayPixels.h"

#include "core/compute/Image.h"
#include "gpu/kernels/Launch.cuh"

namespace raysum::gpu {
namespace {

constexpr int blockSize = 256;

template <typename T>
__global__ void displayPixels(ResultImage image, float* pixels, int width, int height) {
    const std::int64_t pixel = threadInGrid();
    if (pixel < std::int64_t{width} * height) {
        const std::int64_t row = indexOfPixel(pixel / width, height, image.height);
        const std::int64_t column = indexOfPixel(pixel % width, width, image.width);
        pixels[pixel] = static_cast<float>(static_cast<const T*>(image.values)[row * image.width + column]);
    }
}

} // namespace

void launchDisplayPixels(const ResultImage& image, float* pixels, int width, int height, cudaStream_t stream) {
    const Grid grid{ceilDivide(std::int64_t{width} * height, blockSize), blockSize, stream};
    visitScalarType(image.type, [&]<typename T>(T) { launch(displayPixels<T>, grid, image, pixels, width, height); });
}

cudaError_t loadDisplayKernel() {
    cudaFuncAttributes attributes{};
    return cudaFuncGetAttributes(&attributes, displayPixels<float>);
}

} // namespace raysum::gpu
