// One thread loads a few vectors and does next to nothing with them. This measures the memory's bandwidth.

#include "gpu/kernels/elementwise/BandwidthProbe.h"

#include "gpu/kernels/Launch.cuh"

namespace raysum::gpu {
namespace {

constexpr int blockSize = 256;
constexpr int inFlight = 8;

__global__ void __launch_bounds__(blockSize) readAll(const uint4* vectors, std::int64_t count, unsigned* sink) {
    const std::int64_t first = std::int64_t{blockIdx.x} * blockSize * inFlight + threadIdx.x;
    unsigned digest = 0;
#pragma unroll
    for (int i = 0; i < inFlight; ++i) {
        const uint4 bits = __ldg(vectors + min(first + std::int64_t{i} * blockSize, count - 1));
        digest ^= bits.x ^ bits.y ^ bits.z ^ bits.w;
    }
    constexpr unsigned unlikely = 0x9e3779b9U;
    if (digest == unlikely) {
        *sink = digest;
    }
}

} // namespace

void launchBandwidthProbe(const DeviceVolumeView& voxels, unsigned* sink, cudaStream_t stream) {
    const std::int64_t count =
        voxels.size.z * voxels.strides.z * static_cast<std::int64_t>(bytesPerValue(voxels.type)) / vectorLoadBytes;
    launch(readAll, {ceilDivide(count, std::int64_t{blockSize} * inFlight), blockSize, stream},
           reinterpret_cast<const uint4*>(voxels.bytes), count, sink);
}

} // namespace raysum::gpu
