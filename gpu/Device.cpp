#include "gpu/Device.h"

#include "core/Format.h"
#include "gpu/Cuda.h"
#include "gpu/CudaInfo.h"
#include "gpu/kernels/elementwise/DisplayPixels.h"
#include "gpu/runtime/Check.h"

namespace raysum {
namespace {

std::string versionText(int version) {
    return formatted("{}.{}", version / 1000, version % 1000 / 10);
}

int driverVersion() {
    int version = 0;
    return gpu::succeeded(cudaDriverGetVersion(&version)) ? version : 0;
}

CudaInfo unavailableInfo(cudaError_t status) {
    using enum CudaUnavailableReason;
    if (driverVersion() == 0 || status == cudaErrorStubLibrary) {
        return {NoDriver, "no NVIDIA driver is installed"};
    }
    switch (status) {
    case cudaErrorUnsupportedPtxVersion:
        return {OldDriverForPtx, formatted("this copy of Raysum has only PTX for this GPU, which needs a driver for "
                                           "CUDA {}, and the driver offers {}",
                                           versionText(CUDART_VERSION), versionText(driverVersion()))};
    case cudaErrorInsufficientDriver:
        return {OldDriver, formatted("the NVIDIA driver is too old: it offers CUDA {}, and Raysum was built with {}",
                                     versionText(driverVersion()), versionText(CUDART_VERSION))};
    case cudaErrorNoDevice:
        return {NoDevice, "the NVIDIA driver finds no GPU"};
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
        return {NoKernels, "this copy of Raysum has no kernels for this GPU"};
    default:
        return {Failure, formatted("the GPU did not start: {}", cudaGetErrorString(status))};
    }
}

CudaInfo start() {
    int deviceCount = 0;
    cudaError_t status = cudaGetDeviceCount(&deviceCount);
    if (status == cudaSuccess) {
        status = gpu::loadDisplayKernel();
    }
    return gpu::succeeded(status) ? CudaInfo() : unavailableInfo(status);
}

} // namespace

std::optional<std::string> cudaUnavailableReason() {
    const CudaInfo info = start();
    return info.unavailableReason ? std::optional(info.reason) : std::nullopt;
}

CudaInfo cudaInfo() {
    CudaInfo info = start();
    if (info.unavailableReason != CudaUnavailableReason::NoDriver) {
        info.offered = versionText(driverVersion());
    }
    if (cudaDeviceProp device{}; gpu::succeeded(cudaGetDeviceProperties(&device, 0))) {
        info.device = formatted("{}, sm_{}{}, {} MiB", std::string(std::data(device.name)), device.major, device.minor,
                                device.totalGlobalMem >> 20U);
    }
    return info;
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
