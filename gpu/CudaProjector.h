#pragma once

#include "core/binning/Binner.h"
#include "core/image/SliceReadyCallback.h"
#include "core/projection/Projector.h"

namespace raysum {

/// Why CUDA cannot be used here, as a sentence for the user; nothing when it can. The first call starts the driver.
std::optional<std::string> cudaUnavailableReason();

/// The GPU's memory, as all projectors of one run share it. Making one does not start the driver. Copies are the same
/// device, and are safe on any thread.
class CudaDevice {
public:
    /// The limit covers every allocation of Raysum's, but not the driver's own memory.
    explicit CudaDevice(std::optional<std::size_t> limitBytes = std::nullopt);

    /// Uploads the volume, or else streams it for each request. Throws DeviceError, or OutOfDeviceMemory, as does the
    /// projector.
    [[nodiscard]] std::unique_ptr<Projector> makeProjector(const Volume& volume, const Progress& progress) const;

    /// Starts the driver in the background, and uploads the slices that the observer is told of. makeProjector() takes
    /// them over if the observer is still alive.
    [[nodiscard]] SliceReadyCallback uploadWhileReading() const;

    /// Uploads the job's input. The result also stays on the device, for makeProjector() to take over.
    [[nodiscard]] std::unique_ptr<Binner> makeBinner(const BinningJob& job, const Progress& progress) const;

    /// Sends that much from pinned memory and does nothing else: the limit that the benchmark compares uploads with.
    void sendPinnedBytes(std::size_t byteCount) const;

    /// The most device memory that was held at one time.
    [[nodiscard]] std::size_t peakBytes() const;

    /// How often device memory or pinned memory was allocated.
    [[nodiscard]] std::size_t allocationCount() const;

private:
    struct Shared;

    std::shared_ptr<Shared> m_shared;
};

} // namespace raysum
