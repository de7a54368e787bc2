#include "operations/scan/FreeViews.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/geometry/ImagePlane.h"
#include "operations/scan/ResolveBeam.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace raysum {
namespace {

double obliquityDeg(AnatomicalDirection side, const Orientation& orientation) {
    const Vec3 axis = normalized(orientation[axisFacing(orientation, side)]);
    return std::acos(std::min(1.0, std::abs(dot(axis, lookingFrom(side))))) / std::numbers::pi * 180;
}

std::optional<AnatomicalDirection> obliqueSide(const Direction& direction, const VolumeInfo& volume) {
    const auto* along = std::get_if<AlongAxis>(&direction);
    const auto* side = along != nullptr ? std::get_if<AnatomicalDirection>(&along->axis) : nullptr;
    return side != nullptr && volume.geometry.relatesToPatient && isObliqueTo(*side, volume.geometry.direction)
               ? std::optional(*side)
               : std::nullopt;
}

/// How far the volume's corners reach from the isocentre as it turns.
struct SweptVolume {
    double radiusMm = 0;
    double halfHeightMm = 0;
    double sphereMm = 0;

    /// Along a direction that rises so far out of the circle's plane.
    [[nodiscard]] double reachMm(Rotation rise) const {
        return std::min(sphereMm, radiusMm * std::abs(rise.cos) + halfHeightMm * std::abs(rise.sin));
    }
};

SweptVolume sweptVolume(const ImageGeometry& volume, const Vec3& isocenterMm, const Vec3& axis) {
    const auto [least, greatest] = cornersMm(volume, wholeBox(volume.size));
    SweptVolume swept;
    for (const double x : {least.x, greatest.x}) {
        for (const double y : {least.y, greatest.y}) {
            for (const double z : {least.z, greatest.z}) {
                const Vec3 corner = Vec3{x, y, z} - isocenterMm;
                swept = {std::max(swept.radiusMm, length(cross(corner, axis))),
                         std::max(swept.halfHeightMm, std::abs(dot(corner, axis))),
                         std::max(swept.sphereMm, length(corner))};
            }
        }
    }
    return swept;
}

/// The default detector holds the volume at every angle of a sweep, so that a movie keeps its size.
void resolveFreeDetector(CircularGeometry& geometry, std::string& note, const ScanSettings& settings,
                         const VolumeInfo& volume) {
    const Vec3& spacingMm = volume.spacingMm();
    const FreeView view = geometry.freeView.value_or(FreeView());
    Beam& beam = geometry.beam;
    const Vec3 axis =
        view.isCArm ? normalized(volume.geometry.directionToVolume({0, 0, 1})) : unitVector(geometry.rotationAxis);
    const SweptVolume swept = sweptVolume(volume.geometry, beam.isocenterMm, axis);
    const Rotation elevation = rotation(view.elevationDeg);
    const Rotation roll = rotation(view.rollDeg);

    double halfWidthMm = swept.radiusMm;
    double halfHeightMm = swept.reachMm({elevation.sin, elevation.cos});
    double sphereMm = swept.sphereMm;
    bool leavesOutCorners = false;
    if (beam.kind == BeamKind::Cone) {
        const double centeredMm = sweptVolume(volume.geometry, {}, axis).radiusMm;
        resolveDistances(beam, settings.beam, {centeredMm, swept.radiusMm, swept.sphereMm}, volume);
        const double nearestMm = swept.reachMm(elevation);
        const ConeShadow shadow{beam};
        halfWidthMm = elevation.sin == 0 ? shadow.ofCircle(halfWidthMm) : shadow.ofPoint(halfWidthMm, nearestMm);
        halfHeightMm = shadow.ofPoint(halfHeightMm, nearestMm);
        sphereMm = shadow.ofCircle(sphereMm);
        leavesOutCorners = shadow.isCapped(nearestMm);
    }
    const auto rolled = [&](double alongMm, double acrossMm) {
        return std::min(sphereMm, alongMm * std::abs(roll.cos) + acrossMm * std::abs(roll.sin));
    };
    const PerAxis<Axis> order = geometry.axisOrder(volume.geometry);
    geometry.detector.pitchMm = settings.detector.pitchMm.value_or(std::min({spacingMm.x, spacingMm.y, spacingMm.z}));
    const auto count = [&](std::optional<std::int64_t> given, double halfMm, Axis parityAxis) {
        return given ? static_cast<double>(*given)
                     : coveringCount(halfMm, geometry.detector.pitchMm, volume.size()[parityAxis]);
    };
    const double bins = count(settings.detector.columnCount, rolled(halfWidthMm, halfHeightMm), order.x);
    const double rows = count(settings.beam.rowCount, rolled(halfHeightMm, halfWidthMm),
                              std::abs(elevation.sin) == 1 ? order.y : order.z);
    requireSensibleDetector(bins, rows, settings.detector.centerOffset.value_or(0));
    geometry.detector.columnCount = static_cast<std::int64_t>(bins);
    beam.rowCount = static_cast<std::int64_t>(rows);
    note = leavesOutCorners && !settings.beam.rowCount ? closeSourceNote() : std::string();
}

} // namespace

Orbit cArmPoseFrom(AnatomicalDirection side) {
    constexpr std::array<std::pair<double, double>, 6> anglesDeg{
        {{0, 0}, {180, 0}, {90, 0}, {-90, 0}, {180, 90}, {0, -90}}};
    const auto [laoDeg, cranialDeg] = anglesDeg.at(static_cast<std::size_t>(side));
    return {.angleDeg = laoDeg, .freeView = FreeView{.elevationDeg = cranialDeg, .isCArm = true}};
}

std::optional<AnatomicalDirection> sideOfCArmPose(const Direction& direction) {
    using enum AnatomicalDirection;
    for (const AnatomicalDirection side : {Anterior, Posterior, Left, Right, Superior, Inferior}) {
        if (const Orbit pose = cArmPoseFrom(side);
            pose.freeView == freeViewOf(direction) &&
            wrappedDeg(angleOf(pose).value_or(0) - angleOf(direction).value_or(0)) == 0) {
            return side;
        }
    }
    return std::nullopt;
}

bool isObliqueTo(AnatomicalDirection side, const Orientation& orientation) {
    constexpr double toleranceDeg = 2;
    return obliquityDeg(side, orientation) > toleranceDeg;
}

std::string obliqueSideWarning(const Direction& direction, const VolumeInfo& volume) {
    const std::optional<AnatomicalDirection> side = obliqueSide(direction, volume);
    if (!side) {
        return {};
    }
    const Orientation& orientation = volume.geometry.direction;
    const Orbit pose = cArmPoseFrom(*side);
    return formatted(
        "the scan is oblique: --from looks along its {} axis, {:.1f} degrees from that side of the patient; "
        "--c-arm {:g},{:g} looks from the true side",
        axisLetter(axisFacing(orientation, *side)), obliquityDeg(*side, orientation), pose.angleDeg.value_or(0),
        pose.freeView.value_or(FreeView()).elevationDeg);
}

ScanSettings withTrueSide(ScanSettings settings, const VolumeInfo& volume) {
    if (const std::optional<AnatomicalDirection> side = obliqueSide(settings.direction, volume);
        side && !hasSlab(settings.direction) && settings.mode != ProjectionMode::Median &&
        settings.beam.kind != BeamKind::Fan) {
        settings.direction = cArmPoseFrom(*side);
    }
    return settings;
}

void resolveFreeView(ResolvedScan& scan, const ScanSettings& settings, const VolumeInfo& volume) {
    CircularGeometry geometry{.rotationAxis = scan.rotationAxis,
                              .anglesDeg = {angleOf(settings.direction).value_or(0)},
                              .detector = {.centerOffset = settings.detector.centerOffset.value_or(0)},
                              .beam = {.kind = settings.beam.kind, .isocenterMm = isocenterMmOf(settings.beam, volume)},
                              .freeView = freeViewOf(settings.direction)};
    if (geometry.isCArm() && !volume.orientation()) {
        throw Error(formatted("--c-arm needs a patient orientation, and {} has none; use --angle and --elevation",
                              volume.name));
    }
    if (geometry.beam.kind == BeamKind::Fan) {
        throw UsageError("a fan stays in its slice, so it takes no --elevation, --roll or --c-arm; use --beam cone");
    }
    resolveFreeDetector(geometry, scan.detectorNote, settings, volume);
    scan.rayDirection = normalized(geometry.frameAt(geometry.anglesDeg.front(), volume.geometry).ray);
    scan.side = sideOfCArmPose(settings.direction);
    if (geometry.isCArm()) {
        // Its picture is seen from the detector, and parallel rays give the same one either way.
        const double sense = geometry.beam.kind == BeamKind::Parallel ? -1 : 1;
        scan.angleDeg = angleAlong(scan.rotationAxis, sense * scan.rayDirection);
    }
    scan.freeGeometry = std::move(geometry);
}

} // namespace raysum
