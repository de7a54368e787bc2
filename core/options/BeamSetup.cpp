#include "core/options/BeamSetup.h"

#include "core/Error.h"
#include "core/Formatted.h"
#include "core/display/Slab.h"
#include "core/projection/rays/Beams.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

constexpr double longestDetectorSide = 1 << 24;
constexpr double mostDetectorCells = 1 << 30;

/// How far the volume reaches from a point along an axis.
double reachMm(const Volume& volume, const Vec3& fromMm, Axis axis) {
    return voxelAxis(volume, axis).lengthMm() / 2 + std::abs(fromMm[axis]);
}

/// Of the circle that the slice's farthest corner describes about a point.
double radiusMm(const Volume& volume, const Vec3& aboutMm, Axis about) {
    const auto [u, v] = planeAxes(about);
    return std::hypot(reachMm(volume, aboutMm, u), reachMm(volume, aboutMm, v));
}

double outsideCircle(std::string_view part, double distanceMm, double circleMm, const Volume& volume) {
    if (distanceMm <= circleMm) {
        throw UsageError(formatted("--{0}-distance {1:g} puts the {0} inside the circle that {2} turns in; it must be "
                                   "more than {3:g} mm from the isocentre",
                                   part, distanceMm, volume.name, circleMm));
    }
    return distanceMm;
}

/// The fewest cells that reach `halfMm` to both sides, and are odd or even as `voxelCount` is.
double coveringCount(double halfMm, double pitchMm, std::int64_t voxelCount) {
    const double count = std::ceil(2 * halfMm / pitchMm);
    return count + std::fmod(count + static_cast<double>(voxelCount), 2);
}

void resolveDetectorSize(Setup& setup, const Options& options, const Volume& volume, double circleMm) {
    Beam& beam = setup.beam;
    const double pitchMm = setup.detector.pitchMm;
    const double lengthMm = beam.sourceMm + beam.detectorMm;
    const double halfWidthMm = lengthMm * std::tan(std::asin(circleMm / beam.sourceMm));
    const double halfHeightMm = lengthMm * reachMm(volume, beam.isocentreMm, setup.about) / (beam.sourceMm - circleMm);

    const double bins =
        options.binCount ? static_cast<double>(*options.binCount) : coveringCount(halfWidthMm, pitchMm, setup.plane.nu);
    auto rows = static_cast<double>(volume.size()[setup.about]);
    if (beam.kind == BeamKind::Cone) {
        rows = options.rowCount ? static_cast<double>(*options.rowCount)
                                : coveringCount(halfHeightMm, pitchMm, volume.size()[setup.about]);
    }
    if (std::max(bins, rows) > longestDetectorSide || bins * rows > mostDetectorCells) {
        throw UsageError(formatted("a detector of {:g} bins and {:g} rows is too large; use a wider --pitch, a longer "
                                   "--source-distance, a shorter --detector-distance, or fewer --bins or --rows",
                                   bins, rows));
    }
    if (std::abs(options.centreBins) > longestDetectorSide) {
        throw UsageError(formatted("--centre {:g} lies far beyond any detector", options.centreBins));
    }
    setup.detector.binCount = static_cast<std::int64_t>(bins);
    beam.rowCount = beam.kind == BeamKind::Cone ? static_cast<std::int64_t>(rows) : 0;
}

/// A slice stands for the row on which its point above the isocentre falls.
void resolveConeRows(Setup& setup, const Options& options, const Volume& volume) {
    const Beam& beam = setup.beam;
    if (!setup.eachSlice && setup.sinogramSlices.count() > 1) {
        throw UsageError("a cone's rays cross the slices, so its sinogram cannot be that of summed slices; use "
                         "--slice, --all or --beam fan");
    }
    const auto lastRow = static_cast<double>(beam.rowCount - 1);
    const auto rowOf = [&](std::int64_t slice) {
        const double aboveMm =
            voxelAxis(volume, setup.about).mmAt(static_cast<double>(slice)) - beam.isocentreMm[setup.about];
        return std::floor(aboveMm * magnification(beam) / setup.detector.pitchMm + lastRow / 2 + 0.5);
    };
    const Interval rows = setup.eachSlice && !options.slab
                              ? Interval{0, lastRow}
                              : Interval{rowOf(setup.sinogramSlices.begin), rowOf(setup.sinogramSlices.end - 1)};
    setup.sinogramRows = {std::llround(std::clamp(rows.low, 0.0, lastRow)),
                          std::llround(std::clamp(rows.high, 0.0, lastRow)) + 1};
    if ((rows.low < 0 || rows.high > lastRow) && (options.slice || options.view == ViewName::Sinogram)) {
        setup.note += formatted("{}the sinogram's slice falls outside the detector, so the nearest row stands for it",
                                setup.note.empty() ? "" : "; ");
    }
}

std::optional<Side> sideSeenAlong(const Orientation& orientation, const Vec3& direction) {
    using enum Side;
    for (const Side side : {Anterior, Posterior, Left, Right, Superior, Inferior}) {
        if (dot(direction, toStorage(orientation, lookingFrom(side))) > 1 - 1e-12) {
            return side;
        }
    }
    return std::nullopt;
}

} // namespace

void resolveBeam(Setup& setup, const Options& options, const Volume& volume) {
    Beam& beam = setup.beam;
    beam.kind = options.beam;
    beam.isocentreMm = options.isocentre ? positionMm(volume, *options.isocentre) : Vec3();

    // The defaults give way only to an isocentre that lies far out.
    const double halfDiagonalMm = radiusMm(volume, {}, setup.about);
    const double circleMm = radiusMm(volume, beam.isocentreMm, setup.about);
    beam.sourceMm = outsideCircle(
        "source", options.sourceDistanceMm.value_or(std::max(3 * halfDiagonalMm, 1.5 * circleMm)), circleMm, volume);
    beam.detectorMm =
        outsideCircle("detector", options.detectorDistanceMm.value_or(std::max(1.5 * halfDiagonalMm, 1.05 * circleMm)),
                      circleMm, volume);

    resolveDetectorSize(setup, options, volume, circleMm);
    if (volume.orientation) {
        setup.side = sideSeenAlong(*volume.orientation, setup.rayDirection);
    }
    if (beam.kind == BeamKind::Cone) {
        resolveConeRows(setup, options, volume);
    }
}

Options withBeamTurnedToSide(Options options, const Volume& volume) {
    if (!options.from || options.beam == BeamKind::Parallel || options.slab || options.mode == Mode::Median ||
        !volume.orientation) {
        return options;
    }
    const Orientation& orientation = *volume.orientation;
    const Axis about = options.about.value_or(axisFacing(orientation, Side::Inferior));
    if (about != axisFacing(orientation, *options.from)) {
        options.about = about;
        options.angleDeg = angleAlong(about, toStorage(orientation, lookingFrom(*options.from)));
        options.from.reset();
        options.axis.reset();
    }
    return options;
}

} // namespace raysum
