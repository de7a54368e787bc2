#include "operations/scan/ResolveBeam.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/geometry/ImagePlane.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

constexpr double longestDetectorSide = 1 << 24;
constexpr double mostDetectorCells = 1 << 30;
constexpr double mostRelativeMagnification = 3;

/// How far the volume reaches from a point along an axis.
double reachMm(const VolumeInfo& volume, const Vec3& fromMm, Axis axis) {
    return voxelAxis(volume.geometry, axis).lengthMm() / 2 + std::abs(fromMm[axis]);
}

/// Of the circle that the slice's farthest corner describes about a point.
double radiusMm(const VolumeInfo& volume, const Vec3& aboutMm, Axis rotationAxis) {
    const auto [u, v] = planeAxes(rotationAxis);
    return std::hypot(reachMm(volume, aboutMm, u), reachMm(volume, aboutMm, v));
}

double outsideCircle(std::string_view part, double distanceMm, double circleMm, const VolumeInfo& volume) {
    if (distanceMm <= circleMm) {
        throw UsageError(formatted("--{0}-distance {1:g} puts the {0} inside the circle that {2} turns in; it must be "
                                   "more than {3:g} mm from the isocentre",
                                   part, distanceMm, volume.name, circleMm));
    }
    return distanceMm;
}

void resolveDetectorSize(ResolvedScan& scan, const ScanSettings& settings, const VolumeInfo& volume, double circleMm) {
    Beam& beam = scan.beam;
    const double pitchMm = scan.detector.pitchMm;
    const ConeShadow shadow{beam};
    const double halfWidthMm = shadow.ofCircle(circleMm);
    const double halfHeightMm = shadow.ofPoint(reachMm(volume, beam.isocenterMm, scan.rotationAxis), circleMm);
    const bool widthIsCapped = halfWidthMm >= shadow.ofPoint(circleMm, circleMm) && !settings.detector.columnCount;
    if (shadow.isCapped(circleMm) && (widthIsCapped || (beam.kind == BeamKind::Cone && !settings.beam.rowCount))) {
        scan.detectorNote = closeSourceNote();
    }

    const double bins = settings.detector.columnCount ? static_cast<double>(*settings.detector.columnCount)
                                                      : coveringCount(halfWidthMm, pitchMm, scan.plane.nu);
    auto rows = static_cast<double>(volume.size()[scan.rotationAxis]);
    if (beam.kind == BeamKind::Cone) {
        rows = settings.beam.rowCount ? static_cast<double>(*settings.beam.rowCount)
                                      : coveringCount(halfHeightMm, pitchMm, volume.size()[scan.rotationAxis]);
    }
    requireSensibleDetector(bins, rows, settings.detector.centerOffset.value_or(0));
    scan.detector.columnCount = static_cast<std::int64_t>(bins);
    scan.rowCount = static_cast<std::int64_t>(rows);
    beam.rowCount = beam.kind == BeamKind::Cone ? static_cast<std::int64_t>(rows) : 0;
}

/// A slice stands for the row on which its point above the isocentre falls.
void resolveConeRows(ResolvedScan& scan, const ScanSettings& settings, const VolumeInfo& volume) {
    const Beam& beam = scan.beam;
    if (!scan.eachSlice && scan.sinogramSlices.count() > 1) {
        throw UsageError("a cone's rays cross the slices, so its sinogram cannot be that of summed slices; use "
                         "--slice, --all or --beam fan");
    }
    const auto lastRow = static_cast<double>(beam.rowCount - 1);
    const auto rowOf = [&](std::int64_t slice) {
        const double aboveMm = voxelAxis(volume.geometry, scan.rotationAxis).mmAt(static_cast<double>(slice)) -
                               beam.isocenterMm[scan.rotationAxis];
        return std::floor(aboveMm * beam.magnification() / scan.detector.pitchMm + lastRow / 2 + 0.5);
    };
    const Interval rows = scan.eachSlice && !std::holds_alternative<IndexRange>(settings.sinogramSlices)
                              ? Interval{0, lastRow}
                              : Interval{rowOf(scan.sinogramSlices.begin), rowOf(scan.sinogramSlices.end - 1)};
    scan.sinogramRows = {std::llround(std::clamp(rows.low, 0.0, lastRow)),
                         std::llround(std::clamp(rows.high, 0.0, lastRow)) + 1};
    if (rows.low < 0 || rows.high > lastRow) {
        scan.sinogramNote = "the sinogram's slice falls outside the detector, so the nearest row stands for it";
    }
}

std::optional<AnatomicalDirection> sideSeenAlong(const Orientation& orientation, const Vec3& direction) {
    using enum AnatomicalDirection;
    for (const AnatomicalDirection side : {Anterior, Posterior, Left, Right, Superior, Inferior}) {
        if (dot(direction, toStorage(orientation, lookingFrom(side))) > 1 - 1e-12) {
            return side;
        }
    }
    return std::nullopt;
}

} // namespace

// The defaults give way only to an isocentre that lies far out, or to a long volume that may be tilted.
void resolveDistances(Beam& beam, const BeamSettings& settings, const SweptRadii& radii, const VolumeInfo& volume) {
    const auto [aboutCenterMm, circleMm, sphereMm] = radii;
    beam.sourceMm = outsideCircle(
        "source", settings.sourceDistanceMm.value_or(std::max(3 * aboutCenterMm, 1.5 * sphereMm)), circleMm, volume);
    beam.detectorMm =
        outsideCircle("detector", settings.detectorDistanceMm.value_or(std::max(1.5 * aboutCenterMm, 1.05 * sphereMm)),
                      circleMm, volume);
}

double ConeShadow::ofCircle(double radiusMm) const {
    const double capMm = mostRelativeMagnification * beam.magnification() * radiusMm;
    return radiusMm < beam.sourceMm
               ? std::min(capMm, (beam.sourceMm + beam.detectorMm) * std::tan(std::asin(radiusMm / beam.sourceMm)))
               : capMm;
}

double ConeShadow::ofPoint(double asideMm, double towardsSourceMm) const {
    return isCapped(towardsSourceMm) ? mostRelativeMagnification * beam.magnification() * asideMm
                                     : (beam.sourceMm + beam.detectorMm) * asideMm / (beam.sourceMm - towardsSourceMm);
}

bool ConeShadow::isCapped(double towardsSourceMm) const {
    constexpr double rounding = 1e-9; // A default distance may lie on the limit.
    return mostRelativeMagnification * (beam.sourceMm - towardsSourceMm) < beam.sourceMm * (1 - rounding);
}

std::string closeSourceNote() {
    return "the source is so close that the detector may leave out the volume's nearest corners; --bins and --rows set "
           "its size";
}

double coveringCount(double halfMm, double pitchMm, std::int64_t voxelCount) {
    const double count = std::ceil(2 * halfMm / pitchMm);
    return count + std::fmod(count + static_cast<double>(voxelCount), 2);
}

void requireSensibleDetector(double bins, double rows, double centerOffset) {
    if (std::max(bins, rows) > longestDetectorSide || bins * rows > mostDetectorCells) {
        throw UsageError(formatted("a detector of {:g} bins and {:g} rows is too large; use a wider --pitch, a longer "
                                   "--source-distance, a shorter --detector-distance, or fewer --bins or --rows",
                                   bins, rows));
    }
    if (std::abs(centerOffset) > longestDetectorSide) {
        throw UsageError(formatted("--centre {:g} lies far beyond any detector", centerOffset));
    }
}

Vec3 isocenterMmOf(const BeamSettings& settings, const VolumeInfo& volume) {
    return settings.isocenter ? volume.geometry.indexToVolume(*settings.isocenter) : Vec3();
}

void resolveBeam(ResolvedScan& scan, const ScanSettings& settings, const VolumeInfo& volume) {
    Beam& beam = scan.beam;
    beam.kind = settings.beam.kind;
    beam.isocenterMm = isocenterMmOf(settings.beam, volume);

    const double circleMm = radiusMm(volume, beam.isocenterMm, scan.rotationAxis);
    resolveDistances(beam, settings.beam, {radiusMm(volume, {}, scan.rotationAxis), circleMm, circleMm}, volume);
    resolveDetectorSize(scan, settings, volume, circleMm);
    if (volume.orientation()) {
        scan.side = sideSeenAlong(*volume.orientation(), scan.rayDirection);
    }
    if (beam.kind == BeamKind::Cone) {
        resolveConeRows(scan, settings, volume);
    }
}

ScanSettings withBeamTurnedToSide(ScanSettings settings, const VolumeInfo& volume) {
    const auto* along = std::get_if<AlongAxis>(&settings.direction);
    const auto* side = along != nullptr && !along->slab ? std::get_if<AnatomicalDirection>(&along->axis) : nullptr;
    if (side == nullptr || settings.beam.kind == BeamKind::Parallel || settings.mode == ProjectionMode::Median ||
        !volume.orientation()) {
        return settings;
    }
    const Orientation orientation = *volume.orientation();
    const Axis rotationAxis = settings.rotationAxis.value_or(axisFacing(orientation, AnatomicalDirection::Inferior));
    if (rotationAxis != axisFacing(orientation, *side)) {
        settings.rotationAxis = rotationAxis;
        settings.direction = Orbit{angleAlong(rotationAxis, toStorage(orientation, lookingFrom(*side)))};
    }
    return settings;
}

} // namespace raysum
