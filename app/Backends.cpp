#include "app/Backends.h"

#include "core/Error.h"
#include "core/cpu/CpuBackend.h"
#include "gpu/Cuda.h"

namespace raysum {

BackendChoice chooseBackend(const Options& options) {
    const BackendKind backend = options.backend;
    if (backend == BackendKind::Cuda) {
        if (const auto reason = cudaUnavailableReason()) {
            throw DeviceError("--backend cuda cannot be used: " + *reason);
        }
    }
    const auto mebibytes = options.deviceMemoryMib;
    const CudaDevice device(mebibytes ? std::optional(static_cast<std::size_t>(*mebibytes) << 20U) : std::nullopt);
    // Auto asks only when a volume is read or projected, so that the driver starts on another thread.
    const auto make = [backend, device](const Volume& volume, const Progress& progress) {
        return backend == BackendKind::Cpu || cudaUnavailableReason() ? makeCpuProjector(volume)
                                                                      : device.makeProjector(volume, progress);
    };
    const auto scatter = [backend, device](const BinningJob& job, const Progress& progress) {
        return backend == BackendKind::Cpu || cudaUnavailableReason() ? makeCpuBinner(job, progress)
                                                                      : device.makeBinner(job, progress);
    };
    return {.makeProjector = make,
            .cpuMayTakeOver = backend != BackendKind::Cuda,
            .expectVolume =
                [=] { return backend == BackendKind::Cpu ? SliceReadyCallback() : device.uploadWhileReading(); },
            .peakDeviceBytes = [device] { return device.peakBytes(); },
            .makeBinner = scatter};
}

const char* backendName(BackendKind backend) {
    return backend == BackendKind::Cuda ? "cuda" : "cpu";
}

} // namespace raysum
