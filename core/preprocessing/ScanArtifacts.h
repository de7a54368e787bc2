#pragma once

#include "core/projection/ProjectionRequest.h"

namespace raysum {

/// Simulated photon noise and detector defects.
struct ScanArtifacts {
    std::optional<double> photons; ///< Sent along each ray. Without a count there is no noise.
    std::int64_t seed = 1;
    std::optional<std::int64_t> deadColumn;

    bool operator==(const ScanArtifacts&) const = default;
};

/// Adds seeded photon noise, and sets the dead column to 0. Takes any mode's sinogram: `transmission` says that it is
/// an X-ray's. Otherwise the thickest ray is taken to attenuate by e^-4. Each slice of a stack is treated alone, and
/// gets the noise of its number, counted from `firstSlice`.
Array withArtifacts(const Array& sinogram, const ScanArtifacts& artifacts, bool transmission,
                    std::int64_t firstSlice = 0);

/// The same for the result of a request. Only a sinogram has artifacts.
Array addArtifacts(const Array& values, const ProjectionRequest& request, const ScanArtifacts& artifacts);

/// Throws UsageError for a dead column that the detector does not have.
void requireOnDetector(const ScanArtifacts& artifacts, const Detector& detector);

} // namespace raysum
