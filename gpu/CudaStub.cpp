// The whole library in a build with RAYSUM_CUDA=OFF.

#include "core/Error.h"
#include "gpu/Bandwidth.h"
#include "gpu/Cuda.h"
#include "gpu/CudaInfo.h"
#include "gpu/interop/InteropBuffer.h"

namespace raysum {
namespace {

constexpr const char* reason = "this copy of Raysum was built without CUDA";

} // namespace

std::optional<std::string> cudaUnavailableReason() {
    return reason;
}

CudaInfo cudaInfo() {
    return {CudaUnavailableReason::NotBuilt, reason};
}

std::shared_ptr<Backend> makeCudaBackend(std::optional<std::size_t> /*limitBytes*/) {
    return nullptr;
}

std::function<void()> deviceReadProbe(const ImagePtr& /*voxels*/) {
    throw DeviceError(reason);
}

std::function<void()> pinnedUploadProbe(std::size_t /*byteCount*/) {
    throw DeviceError(reason);
}

std::unique_ptr<InteropBuffer> tryRegisterBuffer(unsigned /*glBuffer*/) {
    return nullptr;
}

} // namespace raysum
