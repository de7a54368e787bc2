#pragma once

#include "io/ImageReader.h"

#include <QStringList>

namespace raysum {

// What VTK's two formats have in common: a grid of points, with named arrays on its points or on the cells between.

/// The index of the array that `wanted` names, or else 0, with a warning that lists the others. Throws Error.
qsizetype chooseArray(const QStringList& names, const std::string& wanted, ImageInfo& header);

/// A flat grid still has one layer of cells.
Size3 cellsBetween(const Size3& points);

/// Throws Error: the file holds a data set of this kind, such as "POLYDATA" or "UnstructuredGrid".
[[noreturn]] void refuseDataSet(const QString& kind);

} // namespace raysum
