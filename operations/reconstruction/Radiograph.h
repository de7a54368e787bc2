#pragma once

#include "operations/reconstruction/MeasuredScan.h"

namespace raysum {

/// Some rows of one view, as Float32 [row, column]: the real values of the files, or else their line integrals.
Array readRadiograph(const MeasuredScan& scan, IndexRange rows, std::int64_t view, bool isRaw,
                     const Progress& progress);

/// Float32 [line, column] of the real values of some lines of stored ones.
Array realLines(const Array& stored, IndexRange lines, const Rescale& rescale);

} // namespace raysum
