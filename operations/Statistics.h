#pragma once

#include "io/LoadReport.h"
#include "operations/JobContext.h"
#include "operations/layers/LabelStatistics.h"
#include "operations/scan/ResolvedScan.h"
#include "operations/settings/CommandSettings.h"

namespace raysum {

/// The thresholds, and the mask, which is read for the volume of `source`. It has no box and no slab.
Selection loadSelection(const SelectionSettings& settings, const SourceSettings& source, const LoadReport& report,
                        const JobContext& job);

/// Reads the labels for the volume of `source`, and warns of those that are picked and are not in it.
LoadedLabels readLabels(const LabelSettings& settings, const SourceSettings& source, const LoadReport& report,
                        const JobContext& job);

/// The part of a selection that lies in the projection's slab, be that along an axis or in depth.
Selection withinSlab(Selection selection, const ResolvedScan& scan, const Size3& size);

struct StatisticsReport {
    Statistics statistics;
    std::optional<Histogram> histogram;
    std::optional<double> rayVarianceTotal;
    BackendKind backend = BackendKind::Cpu;
    std::optional<std::vector<LabelStatistics>> labels;
};

/// What `stats` gives. It also writes the list of points, if one is asked for.
StatisticsReport computeStatistics(const StatisticsSettings& settings, const JobContext& job);

} // namespace raysum
