#pragma once

#include "core/binning/BinningJob.h"
#include "core/compute/ComputeContext.h"

namespace raysum {

struct PointList {
    Array positions;                       ///< One row of doubles, with the x, y and z of each point.
    Array values;                          ///< One row.
    PerAxis<std::optional<double>> unitMm; ///< Where the list names the unit of its coordinates.
    std::string name;
    std::vector<std::string> warnings;
};

/// A job, and all that is known of its result but the voxels.
struct BinningPlan {
    BinningJob job;
    Volume outline;
};

BinningPlan planBinning(const Volume& volume, std::int64_t bin, Aggregation rule);

/// `matrix` is twelve numbers, row by row.
BinningPlan planRemap(const Volume& volume, std::span<const double> matrix, const Size3& size, Aggregation rule);

/// A crop and a bin change where the points go, so the rule applies once, to the points themselves. Throws Error.
BinningPlan planGrid(const PointList& points, const SourceOptions& options);

/// A round spacing that gives a grid fit for viewing, in the list's units. Nothing where 1 does.
std::optional<Vec3> viewingSpacing(const PointList& points);

struct BinningResult {
    Volume volume;
    BackendKind backend = BackendKind::Cpu;
};

/// After a DeviceError the CPU takes over, if it may, and the volume warns of that.
BinningResult runBinning(const BinningPlan& plan, const BackendChoice& choice, const Progress& progress);

} // namespace raysum
