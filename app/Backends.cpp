#include "app/Backends.h"

#include "core/Error.h"
#include "core/cpu/CpuProjector.h"
#include "gpu/CudaProjector.h"

namespace raysum {

BackendChoice chooseBackend(Backend backend) {
    if (backend == Backend::Cuda) {
        if (const auto reason = whyNoCuda()) {
            throw DeviceError("--backend cuda cannot be used: " + *reason);
        }
    }
    // Auto asks only when a projector is needed, so that the driver starts on the worker's thread.
    const auto make = [backend](const Volume& volume, const Progress& progress) {
        return backend == Backend::Cpu || whyNoCuda() ? makeCpuProjector(volume) : makeCudaProjector(volume, progress);
    };
    return {make, backend != Backend::Cuda};
}

const char* backendName(Backend backend) {
    return backend == Backend::Cuda ? "cuda" : "cpu";
}

} // namespace raysum
