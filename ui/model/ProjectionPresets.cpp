#include "ui/model/ProjectionPresets.h"

#include "operations/display/XrayWindow.h"
#include "operations/scan/FreeViews.h"
#include "operations/scan/Slab.h"
#include "ui/model/ScanActions.h"

namespace raysum {
namespace {

constexpr std::array presetModes{ProjectionMode::Sum, ProjectionMode::Max, ProjectionMode::Min, ProjectionMode::Xray};

// Those of a linear accelerator's imager, which DRRs customarily take.
constexpr double clinicalSourceMm = 1000;
constexpr double clinicalDetectorMm = 500;
constexpr double radiographBoneGain = 4;

/// Shows what the projection along the rotation axis does, the same way up.
constexpr Orbit alongRotationAxis{.angleDeg = 0, .freeView = FreeView{.elevationDeg = -90}};

bool isMeasuredPatient(const VolumeInfo& volume) {
    return (volume.hounsfield || volume.orientation()) &&
           volume.geometry.spacingKnown == PerAxis<bool>{true, true, true};
}

/// Any other volume, and one that could not turn between the two, gets the distances that go by its size.
BeamSettings radiographBeam(const VolumeInfo& volume) {
    const double radiusMm = length(cornersMm(volume.geometry, wholeBox(volume.size())).second);
    if (isMeasuredPatient(volume) && radiusMm < clinicalDetectorMm) {
        return {BeamKind::Cone, clinicalSourceMm, clinicalDetectorMm};
    }
    return {BeamKind::Cone};
}

/// A cone cannot run along an axis.
Orbit orbitShowing(const ResolvedScan& scan) {
    if (scan.axis != scan.rotationAxis) {
        return {scan.angleDeg};
    }
    return scan.side ? cArmPoseFrom(*scan.side) : alongRotationAxis;
}

void putRadiograph(ViewerState& state, const Session& session) {
    ScanSettings& scan = state.scan;
    if (session.scan().axis) {
        scan.direction = orbitShowing(session.scan());
    }
    scan.beam = radiographBeam(session.volume());
    scan.sinogramSlices = std::int64_t{1};
    if (takesHounsfield(scan.xray, session.volume())) {
        scan.xray.boneGain = radiographBoneGain;
    }
    state.views.projection.colors = {};
}

/// Undoes orbitShowing(), since sums along an axis are exact and fast.
void returnToAxis(Session& session, std::optional<AnatomicalDirection> side) {
    if (side && !isObliqueTo(*side, session.geometry().direction)) {
        edit::lookFrom(session, *side);
    } else if (session.state().scan.direction == Direction(alongRotationAxis)) {
        edit::lookAlong(session, session.scan().rotationAxis);
    }
}

/// As in bright-field microscopy. Otherwise the minimum of a whole ray is that of the air around the object.
bool isMostlyBright(const Session& session) {
    const DisplayImage* slice = session.images().displayImage(ImageRole::Slice);
    if (slice == nullptr || session.volume().hounsfield) {
        return false;
    }
    const ValueSample& values = *slice->valueSample;
    const double middle = values.autoWindow().middle();
    return values.histogram({middle, values.range().high}, 1) > values.histogram({values.range().low, middle}, 1);
}

/// Through the marked point, or else the middle of the slice.
Interval minIpSlabMm(const Session& session) {
    constexpr double clinicalMm = 10;
    const ImageAxis along = slabOf(session.scan(), session.volume()).along;
    const auto& point = session.state().cursor.point;
    const Vec3 centerMm =
        point ? session.geometry().indexToVolume(*point) : sliceCenterMm(session.scan(), session.volume());
    const double proportionateMm = along.lengthMm() / 12;
    const double thicknessMm =
        isMeasuredPatient(session.volume()) ? std::min(clinicalMm, proportionateMm) : proportionateMm;
    return centeredOn(dot(centerMm, along.direction), std::max(thicknessMm, 2 * along.stepMm));
}

} // namespace

std::optional<ProjectionPreset> presetOf(const Session& session) {
    const ScanSettings& scan = session.state().scan;
    const auto* mode = std::ranges::find(presetModes, scan.mode);
    const BeamKind beam = scan.mode == ProjectionMode::Xray ? BeamKind::Cone : BeamKind::Parallel;
    if (mode == presetModes.end() || session.scan().beam.kind != beam ||
        (isAdditive(scan.mode) && hasSlab(scan.direction))) {
        return std::nullopt;
    }
    return static_cast<ProjectionPreset>(mode - presetModes.begin());
}

void edit::applyPreset(Session& session, ProjectionPreset preset) {
    const BeamKind beamBefore = session.scan().beam.kind;
    const std::optional<AnatomicalDirection> sideBefore = session.scan().side;
    const bool isRadiograph = preset == ProjectionPreset::Radiograph;
    session.change([&](ViewerState& state) {
        ScanSettings& scan = state.scan;
        putWindow(state.views.projection, std::nullopt, scan.mode == ProjectionMode::Xray);
        state.views.projection.locked = false;
        scan.mode = presetModes.at(static_cast<std::size_t>(preset));
        scan.xray.boneGain = 1;
        if (isAdditive(scan.mode)) {
            clearSlab(scan.direction);
        }
        if (isRadiograph) {
            putRadiograph(state, session);
        } else if (scan.beam.kind != BeamKind::Parallel) {
            scan.beam = {};
        }
        if (scan.beam.kind != beamBefore) { // Both are places on the detector.
            scan.artifacts.deadColumn.reset();
            state.cursor.rayMm.reset();
        }
    });
    if (!isRadiograph && beamBefore == BeamKind::Cone && !session.isPlaying()) {
        returnToAxis(session, sideBefore);
    }
    if (preset == ProjectionPreset::MinIp && !hasSlab(session.state().scan.direction) && !isMostlyBright(session)) {
        setSlab(session, minIpSlabMm(session));
    }
    if (!session.scan().note.empty()) {
        session.report(Severity::Note, QString::fromStdString(session.scan().note));
    }
}

} // namespace raysum
