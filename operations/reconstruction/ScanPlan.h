#pragma once

#include "core/reconstruction/Reconstructor.h"
#include "operations/reconstruction/MeasuredScan.h"

namespace raysum {

/// All that lies between a scan's stored values and its slices, with every default filled in.
struct ScanPlan {
    ScanGeometry geometry;
    ImageGeometry grid; ///< Of all slices.
    FlatFieldCorrection correction;
    std::optional<RingRemoval> rings;
    double tiltDeg = 0;
    RowEnds ends = RowEnds::Continued;
    float background = 0;   ///< Added to the slices.
    bool knowsAxis = false; ///< Otherwise it is in the middle column for now.
    std::vector<std::string> warnings;

    /// The rows to read for those corrected ones.
    [[nodiscard]] IndexRange storedRowsFor(IndexRange rows) const;

    /// Line integrals, from the storedRowsFor(`rows`): corrected, freed of stripes, and turned upright.
    [[nodiscard]] Sinograms preprocess(Backend& backend, const Sinograms& stored, IndexRange rows,
                                       const Progress& progress) const;
};

/// Reads nothing. Throws UsageError for a setting that does not fit the scan.
ScanPlan planScan(const MeasuredScan& scan, const ScanSetup& setup);

/// One for each view, from the settings or else the file. Throws UsageError for a wrong count.
std::vector<double> anglesOfViews(const AngleSettings& angles, std::int64_t viewCount,
                                  const std::optional<std::vector<double>>& stated, const std::string& name,
                                  std::string_view noun);

/// Empty unless the angles span so little that they seem to be radians.
std::string radiansWarning(std::span<const double> anglesDeg);

/// The same for a --centre that seems to be a column. Throws UsageError for one that lies beyond the detector.
std::string centerWarning(const ScanGeometry& geometry);

/// The same for an axis that lies far off centre in less than a full turn.
std::string missingRaysWarning(const ScanGeometry& geometry);

/// Throws UsageError if the grid reaches the source.
void requireSourceOutside(const ScanGeometry& geometry);

} // namespace raysum
