// The whole layer in a build with RAYSUM_CUDA=OFF.

#include "core/Error.h"
#include "gpu/CudaProjector.h"
#include "gpu/InteropTexture.h"

namespace raysum {
namespace {

constexpr const char* reason = "this copy of Raysum was built without CUDA";

} // namespace

std::optional<std::string> whyNoCuda() {
    return reason;
}

std::unique_ptr<Projector> makeCudaProjector(const Volume& /*volume*/, const Progress& /*progress*/) {
    throw DeviceError(reason);
}

std::unique_ptr<InteropTexture> tryRegisterTexture(unsigned /*glTexture*/) {
    return nullptr;
}

} // namespace raysum
