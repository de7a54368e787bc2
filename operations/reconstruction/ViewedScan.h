#pragma once

// What the viewer's state means for a measured scan.

#include "core/compute/ComputeContext.h"
#include "operations/scan/ResolvedScan.h"
#include "operations/settings/ViewerSettings.h"

namespace raysum {

class MeasuredScan;
struct ScanPlan;

/// Both are null for a volume.
struct OpenedScan {
    std::shared_ptr<const MeasuredScan> files;
    std::shared_ptr<const ScanPlan> plan;
};

/// Writes into the state whether its source opens as a scan, so that a saved view or a command says the same. A saved
/// view that does not say so is of a volume. It may read the file's header. Throws UsageError for a scan's option on a
/// volume.
void resolveSourceKind(ViewerState& state);

/// Throws UsageError for a setting that only a volume has.
void requireNoVolumeOptions(const ViewerState& state);

/// Fills in the state's axis column and direction. The plan has all warnings. Throws Error.
OpenedScan openViewedScan(ViewerState& state, const BackendChoice& backend, const Progress& progress);

/// Reads nothing. Throws UsageError for a setting that does not fit the scan.
std::shared_ptr<const ScanPlan> planOfView(const MeasuredScan& scan, const ViewerState& state);

/// Whether a change takes more than another plan. A phantom is scanned again for another beam.
bool needsOpeningAgain(const ViewerState& before, const ViewerState& after);

/// Whatever column the state has. None where the scan does not show it.
std::optional<double> searchForAxis(const MeasuredScan& scan, ViewerState state, const Progress& progress);

/// An angle beyond those that were measured gives way to the nearest one. Throws UsageError for a slice outside.
ResolvedScan resolveMeasuredScan(const ScanSettings& settings, const ScanPlan& plan);

std::int64_t nearestView(const std::vector<double>& anglesDeg, double angleDeg);

/// By default the sinogram is what the slice is made from.
inline ScanStage stageOf(const ViewerState& state) {
    return state.stage.value_or(state.measured.rings == Rings::Auto ? ScanStage::WithoutStripes : ScanStage::Corrected);
}

} // namespace raysum
