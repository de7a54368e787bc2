#include "app/Backends.h"

#include "core/Error.h"
#include "gpu/Cuda.h"

namespace raysum {

BackendChoice chooseBackend(const RuntimeSettings& runtime) {
    const BackendKind backend = runtime.backend;
    const std::optional<std::int64_t>& mebibytes = runtime.deviceMemoryMib;
    if (backend == BackendKind::Cpu) {
        return {};
    }
    if (const auto reason = backend == BackendKind::Cuda ? cudaUnavailableReason() : std::nullopt) {
        throw DeviceError("--backend cuda cannot be used: " + *reason);
    }
    return {makeCudaBackend(mebibytes ? std::optional(static_cast<std::size_t>(*mebibytes) << 20U) : std::nullopt),
            backend != BackendKind::Cuda};
}

const char* backendName(BackendKind backend) {
    return backend == BackendKind::Cuda ? "cuda" : "cpu";
}

} // namespace raysum
