#include "operations/reconstruction/ViewedScan.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/phantoms/Phantoms.h"
#include "operations/reconstruction/InspectScan.h"
#include "operations/scan/ViewerDefaults.h"

namespace raysum {
namespace {

ScanSetup setupOfView(const ViewerState& state) {
    return {state.source, state.measured, state.scan};
}

/// The part of a state that a MeasuredScan is made from.
ScanSetup setupOfFiles(const ViewerState& state) {
    const ScanSettings& scan = state.scan;
    ScanSetup setup{state.source, state.measured, {.rotationAxis = scan.rotationAxis, .artifacts = scan.artifacts}};
    setup.measured.axisColumn.reset();
    setup.measured.axisTiltDeg = 0;
    setup.measured.rings = Rings::None;
    if (isPhantom(state.source.path)) {
        setup.scanner.detector = scan.detector;
        setup.scanner.beam = scan.beam;
        setup.scanner.angles = scan.angles;
    }
    return setup;
}

/// Checks the marked point against the grid, and goes to its slice.
void placeInGrid(ViewerState& state, const ScanPlan& plan, const std::string& name) {
    ViewerState onGrid = state;
    onGrid.scan.rotationAxis = Axis::Z; // The state's own says how the pictures lie in the files.
    onGrid = withViewerDefaults(onGrid, {.geometry = plan.grid, .name = name});
    state.scan.slice = onGrid.scan.slice;
    state.cursor = onGrid.cursor;
    state.scan.direction = Orbit{angleOf(state.scan.direction).value_or(0)};
    state.scan.direction = Orbit{resolveMeasuredScan(state.scan, plan).angleDeg};
}

} // namespace

void resolveSourceKind(ViewerState& state) {
    MeasuredSettings& measured = state.measured;
    const bool isAskedFor = measured.isProjections || !measured.flatsPath.empty();
    const bool isScan = isTakenAsScan(state.source, measured);
    measured.isProjections = isAskedFor || (isScan && !state.asVolume && state.sessionFile.empty());
    state.asVolume = isScan && !measured.isProjections;
    if (!measured.isProjections && (measured != MeasuredSettings() || state.stage)) {
        throw UsageError(
            formatted("--{} needs --projections, which says that the source is a scan [angle, row, column]",
                      state.stage ? std::string("stage") : formatOptions(Command::Viewer, measured).front().name));
    }
}

void requireNoVolumeOptions(const ViewerState& state) {
    const ScanSettings& scan = state.scan;
    const ScanSettings plain;
    const ReconstructionSettings& reconstruction = state.reconstruction;
    for (const auto& [isSet, what] :
         {std::pair(std::holds_alternative<AlongAxis>(scan.direction), "a view along an axis (--axis, --from)"),
          {freeViewOf(scan.direction).has_value(), "a free view (--elevation, --roll, --c-arm)"},
          {hasSlab(scan.direction) || scan.sinogramSlices != plain.sinogramSlices,
           "a slab (--slab, --depth, --sum-slices)"},
          {scan.mode != plain.mode || scan.background || scan.xray != plain.xray,
           "a mode of projection (--mode and its options)"},
          {scan.beam.isocenter || scan.beam.rowCount || scan.artifacts.deadColumn,
           "a setting of the simulated scanner (--isocentre, --rows, --dead-bin)"},
          {state.source.spacingMm.has_value(), "a voxel size (--spacing, where a scan has --pitch)"},
          {state.source.series || state.source.asStored, "a choice of slices (--series, --as-stored)"},
          {!state.source.drawing.empty(), "a drawing (--draw)"},
          {state.views.showsFourier || state.views.maximized == ViewName::Fourier, "the Fourier view (--fourier)"},
          {state.selection != SelectionSettings(), "a selection (--above, --below, --mask, --box)"},
          {state.layers != LayerSettings(), "a layer (--overlay, --labels, --channel all)"},
          {reconstruction.isShown || reconstruction.showsDifference || reconstruction.buildsUp ||
               state.views.maximized == ViewName::Reconstruction,
           "a reconstruction beside the true slice (--reconstruct, --difference, --build-up)"}}) {
        if (isSet) {
            throw UsageError(formatted("{} is for a volume, and not for a measured scan; reconstruct the volume first, "
                                       "or open the pictures with --as-volume",
                                       what));
        }
    }
}

OpenedScan openViewedScan(ViewerState& state, const BackendChoice& backend, const Progress& progress) {
    requireNoVolumeOptions(state);
    MeasuredSettings& measured = state.measured;
    requireOneAxisOption(state.source, measured, state.scan.detector.centerOffset.has_value());
    const auto files = std::make_shared<const MeasuredScan>(setupOfView(state), backend, partOf(progress, {0, 0.6}));
    const ScanPlan first = planScan(*files, setupOfView(state));
    const ScanFindings findings = inspectScan(*files, first, partOf(progress, {0.6, 1}));
    if (!measured.axisColumn) {
        measured.axisColumn = findings.axisColumn.value_or(first.geometry.detector.axisColumn());
    }
    measured.asksForSearch = false;
    if (!isPhantom(state.source.path)) {
        state.scan.detector.centerOffset.reset();
    }

    const auto plan = std::make_shared<ScanPlan>(planScan(*files, setupOfView(state)));
    plan->warnings = first.warnings;
    std::ranges::copy(findings.warnings, std::back_inserter(plan->warnings));
    if (!first.knowsAxis && !findings.axisColumn) {
        plan->warnings.emplace_back(
            "the rotation axis cannot be found, so it is taken to be in the middle; drag it in "
            "the projection, or give --axis-column. It may also run across the pictures (--about x)");
    }
    if (const std::string warning = missingRaysWarning(plan->geometry); !warning.empty()) {
        plan->warnings.push_back(warning);
    }
    placeInGrid(state, *plan, files->info().name);
    return {files, plan};
}

std::shared_ptr<const ScanPlan> planOfView(const MeasuredScan& scan, const ViewerState& state) {
    return std::make_shared<const ScanPlan>(planScan(scan, setupOfView(state)));
}

bool needsOpeningAgain(const ViewerState& before, const ViewerState& after) {
    return !after.measured.axisColumn || setupOfFiles(before) != setupOfFiles(after);
}

std::optional<double> searchForAxis(const MeasuredScan& scan, ViewerState state, const Progress& progress) {
    state.measured.axisColumn.reset();
    state.measured.asksForSearch = true;
    return inspectScan(scan, planScan(scan, setupOfView(state)), progress).axisColumn;
}

ResolvedScan resolveMeasuredScan(const ScanSettings& settings, const ScanPlan& plan) {
    const ScanGeometry& geometry = plan.geometry;
    ResolvedScan scan;
    scan.slice = settings.slice.value_or(geometry.rowCount / 2);
    if (scan.slice >= geometry.rowCount) {
        throw UsageError(formatted("--slice {} lies outside the scan, which has {} rows (counted from 0)", scan.slice,
                                   geometry.rowCount));
    }
    scan.slab = {0, geometry.rowCount};
    scan.sinogramSlices = scan.sinogramRows = {scan.slice, scan.slice + 1};
    scan.rowCount = geometry.rowCount;
    scan.anglesDeg = geometry.anglesDeg;
    scan.plane = geometry.plane;
    scan.detector = geometry.detector;
    scan.beam = geometry.circle().beam;
    scan.reduction = {ProjectionMode::Integral};

    // Between the views the angle stays as it is, or a key that turns by less than their step would never leave one.
    const double wantedDeg = angleOf(settings.direction).value_or(0);
    const auto [least, greatest] = std::ranges::minmax(scan.anglesDeg);
    const double marginDeg = 0.7 * (greatest - least) / std::max(1.0, static_cast<double>(geometry.viewCount() - 1));
    const bool isMeasured = wrappedDeg(wantedDeg - least + marginDeg) <= greatest - least + 2 * marginDeg;
    scan.angleDeg = isMeasured ? wantedDeg : scan.anglesDeg.at(nearestView(scan.anglesDeg, wantedDeg));
    scan.rayDirection = depthDirection(Axis::Z, scan.angleDeg);
    return scan;
}

std::int64_t nearestView(const std::vector<double>& anglesDeg, double angleDeg) {
    const auto gap = [angleDeg](double each) {
        const double turns = (each - angleDeg) / 360;
        return std::abs(turns - std::rint(turns));
    };
    const auto exact = std::ranges::find(anglesDeg, angleDeg); // A scan may go round more than once.
    return (exact != anglesDeg.end() ? exact : std::ranges::min_element(anglesDeg, {}, gap)) - anglesDeg.begin();
}

} // namespace raysum
