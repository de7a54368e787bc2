#pragma once

#include "core/projection/Projector.h"

namespace raysum {

struct ScatterJob;

/// Sends the values of the one job that it was made for to their cells. Every back end gives the same bytes.
class Scatterer {
public:
    Scatterer() = default;
    virtual ~Scatterer() = default;
    Scatterer(const Scatterer&) = delete;
    Scatterer& operator=(const Scatterer&) = delete;

    /// Leaves the result where it was computed. Throws Error for a grid that is too large, or DeviceError.
    virtual void run(const Progress& progress) = 0;

    /// Hands over the result of run(): its voxels, its placement and any warnings.
    [[nodiscard]] virtual Volume take() = 0;

    /// Cuda or Cpu.
    [[nodiscard]] virtual Backend backend() const = 0;
};

using ScattererFactory = std::function<std::unique_ptr<Scatterer>(const ScatterJob&, const Progress&)>;

std::unique_ptr<Scatterer> makeCpuScatterer(const ScatterJob& job, const Progress& progress);

} // namespace raysum
