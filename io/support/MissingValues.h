#pragma once

#include "io/ImageReader.h"

#include <cmath>

namespace raysum {

/// How a file marks voxels that have no value. The numbers are stored ones, before any slope and intercept.
struct MissingValues {
    std::vector<double> fillValues;
    Interval validRange{-HUGE_VAL, HUGE_VAL};
};

/// Delivers such voxels as NaN. Integers become the narrowest floats that hold them, unless none can be missing.
std::unique_ptr<ImageReader> withMissingAsNan(std::unique_ptr<ImageReader> stored, const MissingValues& missing);

} // namespace raysum
