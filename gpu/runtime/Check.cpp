#include "gpu/runtime/Check.h"

#include "core/Error.h"
#include "core/Format.h"

namespace raysum::gpu {

void check(cudaError_t status, std::string_view doing) {
    if (succeeded(status)) {
        return;
    }
    // The exception sends buffers back to their pools, and kernels that are queued already may still write to them.
    ignoreFailure(cudaDeviceSynchronize());
    if (status == cudaErrorMemoryAllocation) {
        throw OutOfDeviceMemory(formatted(
            "The GPU ran out of memory while {}. Close other programs that use it, or use --backend cpu.", doing));
    }
    throw DeviceError(formatted("The GPU failed while {}: {}. Start Raysum again, or use --backend cpu.", doing,
                                cudaGetErrorString(status)));
}

bool succeeded(cudaError_t status) noexcept {
    if (status != cudaSuccess) {
        cudaGetLastError();
    }
    return status == cudaSuccess;
}

} // namespace raysum::gpu
