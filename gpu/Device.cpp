#include "gpu/Device.h"

#include "core/Formatted.h"
#include "gpu/CudaProjector.h"
#include "gpu/kernels/DisplayPixels.h"
#include "gpu/runtime/Check.h"

namespace raysum {
namespace {

std::string versionText(int version) {
    return formatted("{}.{}", version / 1000, version % 1000 / 10);
}

std::string reasonFor(cudaError_t status) {
    int driver = 0;
    if (!gpu::succeeded(cudaDriverGetVersion(&driver)) || driver == 0 || status == cudaErrorStubLibrary) {
        return "no NVIDIA driver is installed";
    }
    switch (status) {
    case cudaErrorInsufficientDriver:
    case cudaErrorUnsupportedPtxVersion:
        return formatted("the NVIDIA driver is too old: it offers CUDA {}, and Raysum was built with {}",
                         versionText(driver), versionText(CUDART_VERSION));
    case cudaErrorNoDevice:
        return "the NVIDIA driver finds no GPU";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
        return "this copy of Raysum has no kernels for this GPU: build it with -DCMAKE_CUDA_ARCHITECTURES=native";
    default:
        return formatted("the GPU did not start: {}", cudaGetErrorString(status));
    }
}

} // namespace

std::optional<std::string> whyNoCuda() {
    int deviceCount = 0;
    cudaError_t status = cudaGetDeviceCount(&deviceCount);
    if (status == cudaSuccess) {
        status = gpu::loadDisplayKernel();
    }
    return gpu::succeeded(status) ? std::nullopt : std::optional(reasonFor(status));
}

std::string gpu::deviceName() {
    static const std::string name = [] { // Asking takes milliseconds.
        int device = 0;
        cudaDeviceProp properties{};
        check(cudaGetDevice(&device), "starting");
        check(cudaGetDeviceProperties(&properties, device), "starting");
        return std::string(std::data(properties.name));
    }();
    return name;
}

} // namespace raysum
