#pragma once

#include "core/scatter/ScatterJob.h"
#include "core/work/Engine.h"

namespace raysum {

struct PointList {
    Array positions;                       ///< One row of doubles, with the x, y and z of each point.
    Array values;                          ///< One row.
    PerAxis<std::optional<double>> unitMm; ///< Where the list names the unit of its coordinates.
    std::string name;
    std::vector<std::string> warnings;
};

/// A job, and all that is known of its result but the voxels.
struct Regridding {
    ScatterJob job;
    Volume outline;
};

Regridding binning(const Volume& volume, std::int64_t bin, Collisions rule);

/// `matrix` is twelve numbers, row by row.
Regridding remapping(const Volume& volume, std::span<const double> matrix, const Size3& size, Collisions rule);

/// A crop and a bin change where the points go, so the rule applies once, to the points themselves. Throws Error.
Regridding gridding(const PointList& points, const SourceOptions& options);

/// A round spacing that gives a grid fit for viewing, in the list's units. Nothing where 1 does.
std::optional<Vec3> viewingSpacing(const PointList& points);

struct Regridded {
    Volume volume;
    Backend backend = Backend::Cpu;
};

/// After a DeviceError the CPU takes over, if it may, and the volume warns of that.
Regridded regrid(const Regridding& regridding, const BackendChoice& choice, const Progress& progress);

} // namespace raysum
