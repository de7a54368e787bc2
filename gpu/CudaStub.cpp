// The whole layer in a build with RAYSUM_CUDA=OFF.

#include "core/Error.h"
#include "gpu/CudaInfo.h"
#include "gpu/CudaProjector.h"
#include "gpu/interop/InteropTexture.h"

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

CudaDevice::CudaDevice(std::optional<std::size_t> /*limitBytes*/) {}

std::unique_ptr<Projector> CudaDevice::makeProjector(const Volume& /*volume*/, const Progress& /*progress*/) const {
    throw DeviceError(reason);
}

SliceReadyCallback CudaDevice::uploadWhileReading() const {
    return {};
}

std::unique_ptr<Binner> CudaDevice::makeBinner(const BinningJob& /*job*/, const Progress& /*progress*/) const {
    throw DeviceError(reason);
}

void CudaDevice::sendPinnedBytes(std::size_t /*byteCount*/) const {
    throw DeviceError(reason);
}

std::size_t CudaDevice::peakBytes() const {
    return 0;
}

std::size_t CudaDevice::allocationCount() const {
    return 0;
}

std::unique_ptr<InteropTexture> tryRegisterTexture(unsigned /*glTexture*/) {
    return nullptr;
}

} // namespace raysum
