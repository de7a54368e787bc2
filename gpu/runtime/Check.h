#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

namespace raysum::gpu {

/// Throws DeviceError or OutOfDeviceMemory for a failed CUDA call. `doing` completes "The GPU failed while ...".
void check(cudaError_t status, std::string_view doing);

/// Whether a call whose failure is expected has worked. Clears the error, which the next launch would be blamed for.
bool succeeded(cudaError_t status) noexcept;

/// For calls in destructors, where nobody could act on a failure.
inline void ignoreFailure(cudaError_t status) noexcept {
    succeeded(status);
}

} // namespace raysum::gpu
