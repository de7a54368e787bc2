// One thread converts one ray's integral. That is little beside the ray itself.

#include "gpu/kernels/elementwise/Transmission.h"

#include "core/image/Box.h"
#include "core/projection/Transmission.h"
#include "gpu/kernels/Launch.cuh"

namespace raysum::gpu {
namespace {

constexpr int blockSize = 256;

template <typename Real>
__global__ void transmit(Real* values, std::int64_t count, double muPerMm) {
    if (const std::int64_t index = threadInGrid(); index < count) {
        values[index] = transmission(values[index], muPerMm);
    }
}

} // namespace

void launchTransmission(void* values, ScalarType type, std::int64_t count, double muPerMm, cudaStream_t stream) {
    const Grid grid{ceilDivide(count, blockSize), blockSize, stream};
    if (type == ScalarType::Float32) {
        launch(transmit<float>, grid, static_cast<float*>(values), count, muPerMm);
    } else {
        launch(transmit<double>, grid, static_cast<double*>(values), count, muPerMm);
    }
}

} // namespace raysum::gpu
