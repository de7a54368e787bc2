#include "operations/scan/ResolvedScan.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/projection/AttenuationModel.h"
#include "operations/scan/ResolveBeam.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace raysum {
namespace {

void requireInside(std::string_view option, const IndexRange& range, const Volume& volume, Axis axis) {
    if (range.begin < 0 || range.end > volume.size()[axis]) {
        throw UsageError(formatted("{} lies outside {}, which has {} slices along {} (counted from 0)", option,
                                   volume.name, volume.size()[axis], axisLetter(axis)));
    }
}

void resolveDirection(ResolvedScan& scan, const Options& options, const Volume& volume) {
    scan.rotationAxis = options.rotationAxis.value_or(Axis::Z);
    scan.axis = options.axis;
    scan.angleDeg = options.angleDeg.value_or(0);
    if (options.from) {
        if (!volume.orientation) {
            throw Error(
                formatted("--from needs a patient orientation, and {} has none; use --axis or --angle", volume.name));
        }
        scan.axis = axisFacing(*volume.orientation, *options.from);
    }
    if (!scan.axis) {
        scan.rayDirection = depthDirection(scan.rotationAxis, scan.angleDeg);
        return;
    }
    scan.rayDirection = unitVector(*scan.axis);
    if (volume.orientation) {
        scan.side = options.from.value_or(customarySide(*volume.orientation, *scan.axis));
        scan.rayDirection = toStorage(*volume.orientation, lookingFrom(*scan.side));
    }
    if (scan.axis != scan.rotationAxis) {
        scan.angleDeg = angleAlong(scan.rotationAxis, scan.rayDirection);
    }
}

void resolveSlices(ResolvedScan& scan, const Options& options, const Volume& volume) {
    const std::int64_t sliceCount = volume.size()[scan.rotationAxis];
    scan.slice = options.slice.value_or(sliceCount / 2);
    requireInside(formatted("--slice {}", scan.slice), {scan.slice, scan.slice + 1}, volume, scan.rotationAxis);
    scan.sinogramSlices = rangeAround(scan.slice, options.summedSlices, sliceCount);

    const Axis slabAxis = scan.axis.value_or(scan.rotationAxis);
    scan.slab = options.slab.value_or(IndexRange{0, volume.size()[slabAxis]});
    requireInside(formatted("--slab {}:{}", scan.slab.begin, scan.slab.end), scan.slab, volume, slabAxis);
    if (slabAxis == scan.rotationAxis && (options.slab || options.allSlices)) {
        scan.sinogramSlices = scan.slab;
    }
    scan.sinogramRows = scan.sinogramSlices;
    scan.eachSlice = options.allSlices;
    for (const Axis axis : allAxes) {
        requireInside("--box", options.box.value_or(Box())[axis], volume, axis);
    }
}

void resolveReduction(ResolvedScan& scan, const Options& options) {
    if (options.mode == ProjectionMode::Median && !scan.axis) {
        throw UsageError("--mode median works along an axis only, not at an angle or in a sinogram");
    }
    if (options.depthMm && scan.axis) {
        throw UsageError("--depth works at an angle only; along an axis, use --slab");
    }
    scan.depthMm = options.depthMm;
    scan.reduction.mode = options.mode;
    if (options.background && isAdditive(options.mode)) {
        scan.reduction.background = options.background->level;
    }
}

/// The slice goes through the marked point, or else through a slab that lies flat in it.
void alignSlice(Options& options, const Volume& volume) {
    const Axis rotationAxis = *options.rotationAxis;
    if (options.point) {
        for (const Axis axis : allAxes) {
            const std::int64_t index = std::llround((*options.point)[axis]);
            requireInside("--point", {index, index + 1}, volume, axis);
        }
        options.slice = options.slice.value_or(std::llround((*options.point)[rotationAxis]));
        if (options.slice != std::llround((*options.point)[rotationAxis])) {
            (*options.point)[rotationAxis] = static_cast<double>(*options.slice);
        }
    }
    if (!options.slice && options.slab && options.axis == rotationAxis &&
        options.slab->end <= volume.size()[rotationAxis]) {
        options.slice = options.slab->begin + options.slab->count() / 2;
    }
}

Detector resolveDetector(const Options& options, const SliceGrid& plane) {
    const double pitchMm = options.pitchMm.value_or(std::min(plane.suMm, plane.svMm));
    return {options.columnCount.value_or(spanningColumnCount(plane, pitchMm)), pitchMm, options.centerOffset};
}

std::vector<double> resolveAngles(const Options& options) {
    if (!options.listedAnglesDeg.empty()) {
        return options.listedAnglesDeg;
    }
    std::vector<double> anglesDeg;
    anglesDeg.reserve(options.angleCount);
    for (std::int64_t index = 0; index < options.angleCount; ++index) {
        anglesDeg.push_back(options.rangeDeg.low + static_cast<double>(index) * options.rangeDeg.width() /
                                                       static_cast<double>(options.angleCount));
    }
    return anglesDeg;
}

} // namespace

ProjectionRequest ResolvedScan::projectionRequest() const {
    if (axis) {
        return AxisProjectionRequest{.axis = *axis, .slab = slab, .reduction = reduction};
    }
    return ViewRequest{.rotationAxis = rotationAxis,
                       .angleDeg = angleDeg,
                       .detector = detector,
                       .reduction = reduction,
                       .depthMm = depthMm,
                       .beam = beam};
}

ProjectionRequest ResolvedScan::sinogramRequest() const {
    return SinogramRequest{rotationAxis, sinogramRows, eachSlice, anglesDeg, detector, sinogramReduction(), beam};
}

ProjectionRequest ResolvedScan::sliceRequest() const {
    // A sum would turn a missing value into 0.
    return AxisProjectionRequest{.axis = rotationAxis, .slab = {slice, slice + 1}, .reduction = {ProjectionMode::Max}};
}

ProjectionRequest ResolvedScan::request(ViewName view) const {
    if (view == ViewName::Slice) {
        return sliceRequest();
    }
    return view == ViewName::Sinogram ? sinogramRequest() : projectionRequest();
}

ProjectionRequest ResolvedScan::profileRequest() const {
    return SinogramRequest{rotationAxis, sinogramRows, false, {angleDeg}, detector, sinogramReduction(), beam};
}

Reduction ResolvedScan::sinogramReduction() const {
    return reduction.mode == ProjectionMode::Median ? Reduction{ProjectionMode::Mean} : reduction;
}

ResolvedScan resolveScan(const Options& options, const Volume& volume) {
    ResolvedScan scan;
    resolveDirection(scan, options, volume);
    resolveSlices(scan, options, volume);
    scan.anglesDeg = resolveAngles(options);
    scan.plane = sliceGrid(volume, scan.rotationAxis);
    scan.detector = resolveDetector(options, scan.plane);
    resolveReduction(scan, options);
    if (options.mode == ProjectionMode::Xray) {
        resolveXray(scan, options, volume);
    }
    if (options.beam != BeamKind::Parallel && !scan.axis) {
        resolveBeam(scan, options, volume);
    }
    return scan;
}

Options withViewerDefaults(Options options, const Volume& volume) {
    options = withBeamTurnedToSide(std::move(options), volume);
    const bool upright = volume.orientation && volume.size().z > 1;
    if (options.beam != BeamKind::Parallel && !options.axis && !options.from && !options.angleDeg) {
        options.angleDeg = 0; // Along an axis the beam would not show.
    }
    if (!options.rotationAxis) {
        options.rotationAxis =
            upright && !options.angleDeg ? axisFacing(*volume.orientation, AnatomicalDirection::Inferior) : Axis::Z;
    }
    const bool alongAxis = options.axis || options.from;
    if (options.slab && !alongAxis && (options.angleDeg || options.view == ViewName::Sinogram)) {
        // The slab is the sinogram's. As a count around the slice it can follow the slice slider.
        requireInside("--slab", *options.slab, volume, *options.rotationAxis);
        options.slice = options.slab->begin + options.slab->count() / 2;
        options.summedSlices = options.slab->count();
        options.slab.reset();
    }
    if (!alongAxis && !options.angleDeg && !options.depthMm) {
        options.axis = upright ? axisFacing(*volume.orientation, AnatomicalDirection::Anterior) : Axis::Z;
    }
    options.reconstructs = options.reconstructs || options.view == ViewName::Reconstruction ||
                           options.maximized == ViewName::Reconstruction;
    alignSlice(options, volume);
    if (!options.background && volume.hounsfield) {
        options.background = Background{airHounsfield};
    }
    return options;
}

bool showsVoxelValues(const ProjectionRequest& request) {
    const ProjectionMode mode = reductionOf(request).mode;
    const auto* sinogram = std::get_if<SinogramRequest>(&request);
    return !isAdditive(mode) && mode != ProjectionMode::Std && (sinogram == nullptr || sinogram->slices.count() == 1);
}

IndexRange rangeAround(std::int64_t middle, std::int64_t count, std::int64_t limit) {
    count = std::clamp<std::int64_t>(count, 1, limit);
    const std::int64_t begin = std::clamp<std::int64_t>(middle - count / 2, 0, limit - count);
    return {begin, begin + count};
}

} // namespace raysum
