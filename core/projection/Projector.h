#pragma once

#include "core/compute/Image.h"
#include "core/compute/Progress.h"
#include "core/projection/ProjectionRequest.h"

namespace raysum {

enum class BackendKind : std::uint8_t { Auto, Cuda, Cpu };

/// Projects the one volume that it was made for. Used from one thread at a time.
class Projector {
public:
    Projector() = default;
    virtual ~Projector() = default;
    Projector(const Projector&) = delete;
    Projector& operator=(const Projector&) = delete;

    /// Returns when the result is complete. The same request always gives the same bytes.
    /// `progress` may call project() again for a more urgent request.
    [[nodiscard]] virtual std::shared_ptr<const Image> project(const ProjectionRequest& request,
                                                               const Progress& progress) = 0;

    /// Reads every voxel once and does nothing else: the limit that the benchmark compares projections with.
    virtual void readAllVoxels() = 0;

    /// Cuda or Cpu.
    [[nodiscard]] virtual BackendKind backend() const = 0;

    /// Such as "NVIDIA H100 80GB HBM3" or "8 threads".
    [[nodiscard]] virtual std::string deviceName() const = 0;
};

} // namespace raysum
