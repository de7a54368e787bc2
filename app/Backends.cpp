#include "app/Backends.h"

#include "core/Error.h"
#include "core/cpu/CpuProjector.h"
#include "gpu/CudaProjector.h"

namespace raysum {

BackendChoice chooseBackend(const Options& options) {
    const Backend backend = options.backend;
    if (backend == Backend::Cuda) {
        if (const auto reason = whyNoCuda()) {
            throw DeviceError("--backend cuda cannot be used: " + *reason);
        }
    }
    const auto mebibytes = options.deviceMemoryMib;
    const CudaDevice device(mebibytes ? std::optional(static_cast<std::size_t>(*mebibytes) << 20U) : std::nullopt);
    // Auto asks only when a volume is read or projected, so that the driver starts on another thread.
    const auto make = [backend, device](const Volume& volume, const Progress& progress) {
        return backend == Backend::Cpu || whyNoCuda() ? makeCpuProjector(volume)
                                                      : device.makeProjector(volume, progress);
    };
    const auto scatter = [backend, device](const ScatterJob& job, const Progress& progress) {
        return backend == Backend::Cpu || whyNoCuda() ? makeCpuScatterer(job, progress)
                                                      : device.makeScatterer(job, progress);
    };
    return {.makeProjector = make,
            .cpuMayTakeOver = backend != Backend::Cuda,
            .expectVolume = [=] { return backend == Backend::Cpu ? SliceObserver() : device.uploadWhileReading(); },
            .peakDeviceBytes = [device] { return device.peakBytes(); },
            .makeScatterer = scatter};
}

const char* backendName(Backend backend) {
    return backend == Backend::Cuda ? "cuda" : "cpu";
}

} // namespace raysum
