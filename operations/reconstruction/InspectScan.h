#pragma once

#include "operations/reconstruction/ScanPlan.h"

namespace raysum {

struct ScanFindings {
    std::optional<double> axisColumn; ///< None where it cannot be found, or the plan knows it.
    std::vector<std::string> warnings;
};

/// Reads a few rows that are spread over the detector, since any single one may be empty. In them it looks for the
/// axis, for counts that are taken as attenuation, and for a full turn that is taken as half of one.
ScanFindings inspectScan(const MeasuredScan& scan, const ScanPlan& plan, const Progress& progress);

/// The last two for any sinogram of line integrals.
std::vector<std::string> sinogramWarnings(const Array& sinogram, const ScanPlan& plan);

/// To the hundredth of a column, so that the number that is printed gives the same slices.
double roundedColumn(double column);

} // namespace raysum
