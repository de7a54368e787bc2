#pragma once

#include "io/ImageReader.h"

#include <QStringList>

namespace raysum {

// What VTK's two formats have in common: a grid of points, with named arrays on its points or on the cells between.

/// The index of the array that `wanted` names, or else 0, with a warning that lists the others. Throws Error.
qsizetype chooseArray(const QStringList& names, const std::string& wanted, ImageInfo& header);

/// A flat grid still has one layer of cells.
Size3 cellsBetween(const Size3& points);

/// Where a file puts its points. Point (i, j, k) lies at the origin plus i, j and k spacings along the directions.
struct VtkGrid {
    Size3 points;
    Vec3 origin;
    Vec3 spacing{1, 1, 1};
    Orientation direction = identityOrientation;
    Size3 extentStart; ///< The index of the first point.
};

/// Records the position of the first point, or of the centre of the first cell.
void setGridPosition(ImageInfo& header, const VtkGrid& grid, bool onCells);

/// Throws Error: the file holds a data set of this kind, such as "POLYDATA" or "UnstructuredGrid".
[[noreturn]] void refuseDataSet(const QString& kind);

} // namespace raysum
