#pragma once

#include "core/projection/Projector.h"

namespace raysum {

struct BinningJob;

/// Sends the values of the one job that it was made for to their cells. Every back end gives the same bytes.
class Binner {
public:
    Binner() = default;
    virtual ~Binner() = default;
    Binner(const Binner&) = delete;
    Binner& operator=(const Binner&) = delete;

    /// Leaves the result where it was computed. Throws Error for a grid that is too large, or DeviceError.
    virtual void run(const Progress& progress) = 0;

    /// Hands over the result of run(): its voxels, its placement and any warnings.
    [[nodiscard]] virtual Volume take() = 0;

    /// Cuda or Cpu.
    [[nodiscard]] virtual BackendKind backend() const = 0;
};

using BinnerFactory = std::function<std::unique_ptr<Binner>(const BinningJob&, const Progress&)>;

std::unique_ptr<Binner> makeCpuBinner(const BinningJob& job, const Progress& progress);

} // namespace raysum
