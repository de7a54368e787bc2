#pragma once

#include "core/binning/Binner.h"
#include "core/image/SliceReadyCallback.h"
#include "core/projection/Projector.h"

namespace raysum {

/// Which projector to use, and whether the CPU may take over when its device fails.
struct BackendChoice {
    std::function<std::unique_ptr<Projector>(const Volume&, const Progress&)> makeProjector;
    bool cpuMayTakeOver = true;

    /// Gets ready for a volume that is about to be read. Keep the observer until the volume has its projector.
    std::function<SliceReadyCallback()> expectVolume = [] { return SliceReadyCallback(); };

    /// The most GPU memory that all its projectors have held at one time.
    std::function<std::size_t()> peakDeviceBytes = [] { return std::size_t{0}; };

    BinnerFactory makeBinner = makeCpuBinner;
};

/// Runs work on a volume's projector, which it makes when first needed. Used from one thread at a time.
class ComputeContext {
public:
    using Warn = std::function<void(const std::string&)>;

    ComputeContext(Volume volume, BackendChoice choice, Warn warn);

    /// After a DeviceError, warns and runs `work` again on the CPU, which then stays in use.
    void use(const Progress& progress, const std::function<void(Projector&)>& work);

    /// Frees the projector and its device memory.
    void release() { m_projector.reset(); }

    [[nodiscard]] const Volume& volume() const { return m_volume; }

private:
    Volume m_volume;
    BackendChoice m_choice;
    Warn m_warn;
    std::shared_ptr<Projector> m_projector;
};

} // namespace raysum
