// How a session follows the edits of a measured scan.

#include "operations/reconstruction/ScanPlan.h"
#include "ui/model/Session.h"

namespace raysum {
namespace {

/// A picked stripe stays in its column, and a point as far from the axis, while the axis and the grid change.
void carryMarks(Cursor& cursor, const ScanPlan& before, const ScanPlan& after) {
    if (cursor.rayMm && before.geometry.detector != after.geometry.detector) {
        cursor.rayMm = after.geometry.detector.positionMm(before.geometry.detector.columnAt(*cursor.rayMm));
    }
    if (cursor.point && before.grid.size != after.grid.size) {
        for (const Axis axis : {Axis::X, Axis::Y}) {
            const double moved =
                (*cursor.point)[axis] + static_cast<double>(after.grid.size[axis] - before.grid.size[axis]) / 2;
            (*cursor.point)[axis] = std::clamp(moved, 0.0, static_cast<double>(after.grid.size[axis] - 1));
        }
    }
}

/// Forgets the unlocked windows of values that have become another quantity.
void invalidateScanWindows(ViewerState& state, const ViewerState& before, bool voxelsChange) {
    const auto isUnfiltered = [](const ReconstructionSettings& settings) {
        return settings.method.kind == ReconstructionMethod::Fbp && settings.filter == FilterType::None;
    };
    const bool rawChanges = (stageOf(state) == ScanStage::Raw) != (stageOf(before) == ScanStage::Raw);
    const bool sliceChanges = voxelsChange || isUnfiltered(state.reconstruction) != isUnfiltered(before.reconstruction);
    for (const ViewName view : imageViews) {
        if (!state.views[view].locked && (view == ViewName::Slice ? sliceChanges : rawChanges)) {
            state.views[view].window.reset();
        }
    }
}

} // namespace

void Session::applyToScan(ViewerState state) {
    requireNoVolumeOptions(state);
    if (needsOpeningAgain(m_state, state)) {
        state.measured.axisColumn.reset();
        state.scan.slice.reset();
        state.cursor = {};
        open(state);
        return;
    }
    const OpenedScan before = measuredScan();
    const std::shared_ptr<const ScanPlan> plan = planOfView(*before.files, state);
    m_scan = resolveMeasuredScan(state.scan, *plan);
    if (state.cursor == m_state.cursor) {
        carryMarks(state.cursor, *before.plan, *plan);
    }
    invalidateScanWindows(state, m_state, plan->grid.spacingMm != before.plan->grid.spacingMm);
    m_state = std::move(state);
    m_document.scan().setPlan(plan);
    updateRequests();
    m_document.resume();
    for (const std::string& warning : plan->warnings) {
        if (std::ranges::count(before.plan->warnings, warning) == 0) {
            report(Severity::Warning, QString::fromStdString(warning));
        }
    }
}

} // namespace raysum
