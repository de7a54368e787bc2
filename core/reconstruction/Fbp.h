#pragma once

#include "core/geometry/rays/Rays.h"
#include "core/projection/Projector.h"
#include "core/reconstruction/FilterType.h"

namespace raysum {

/// How a sinogram was made, and the slice that is to come back from it.
struct FbpParameters {
    std::vector<double> anglesDeg;
    Detector detector;
    SliceGrid plane;
    FilterType filter = FilterType::Ramp;
};

/// From a parallel-beam `sum` sinogram [angle, bin]; Float32, with all weights, so that the back-projections of its
/// rows add up to the slice. Without a filter each ray's sum is spread over the slice's width, and the angles are
/// averaged, which keeps the slice's scale. Values that are not finite count as 0.
Array filtered(const Array& sinogram, const FbpParameters& reconstruction);

/// Used from one thread at a time. The same call always gives the same bytes.
class BackProjector {
public:
    BackProjector() = default;
    virtual ~BackProjector() = default;
    BackProjector(const BackProjector&) = delete;
    BackProjector& operator=(const BackProjector&) = delete;

    /// Float32 [nv, nu], of those rows only. Interpolates linearly between bins, with 0 beyond the detector.
    [[nodiscard]] virtual Array backProject(const Array& filtered, const FbpParameters& reconstruction, IndexRange rows,
                                            const Progress& progress) = 0;

    /// For the benchmark: how long the last call took without its copies to and from a device, if it made any.
    [[nodiscard]] virtual std::optional<double> deviceMs() const { return std::nullopt; }
};

/// What a projector also is, if its device can back-project.
class BackProjectorSource {
public:
    virtual ~BackProjectorSource() = default;

    [[nodiscard]] virtual std::unique_ptr<BackProjector> makeBackProjector() = 0;
};

/// On the projector's device, or else on the CPU. It may outlive the projector.
std::unique_ptr<BackProjector> backProjectorOf(Projector& projector);

std::unique_ptr<BackProjector> makeCpuBackProjector();

} // namespace raysum
