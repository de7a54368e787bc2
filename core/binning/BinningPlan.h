#pragma once

#include "core/binning/BinningJob.h"

namespace raysum {

struct PointList {
    Array positions;                       ///< One row of doubles, with the x, y and z of each point.
    Array values;                          ///< One row.
    PerAxis<std::optional<double>> unitMm; ///< Where the list names the unit of its coordinates.
    std::string name;
    std::vector<std::string> warnings;
};

/// The grid of a list of points, in the list's own units. What is unset fits the points.
struct PointGrid {
    std::optional<Size3> size;
    std::optional<Vec3> origin;
    std::optional<Vec3> spacing;
    std::optional<Box> crop;
    int bin = 1;
};

/// A job, and what is known of its result beforehand, which is all but the type.
struct BinningPlan {
    BinningJob job;
    VolumeInfo result;
    ImageGeometry uncropped; ///< For points: their grid before any crop and binning.
};

BinningPlan planBinning(const Volume& volume, std::int64_t bin, Aggregation aggregation);

/// `matrix` is twelve numbers, row by row. The result has no position in the world.
BinningPlan planRemap(const Volume& volume, std::span<const double> matrix, const Size3& size, Aggregation aggregation);

/// A crop and a bin change where the points go, so the aggregation applies once, to the points themselves. The
/// coordinates are taken as those of the world. Throws Error.
BinningPlan planGrid(const PointList& points, const PointGrid& grid, Aggregation aggregation);

/// A round spacing that gives a grid fit for viewing, in the list's units. Nothing where 1 does.
std::optional<Vec3> viewingSpacing(const PointList& points);

} // namespace raysum
