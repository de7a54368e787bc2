#include "core/options/Setup.h"

#include "core/Error.h"
#include "core/Formatted.h"
#include "core/options/BeamSetup.h"
#include "core/options/XraySetup.h"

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

void resolveDirection(Setup& setup, const Options& options, const Volume& volume) {
    setup.about = options.about.value_or(Axis::Z);
    setup.axis = options.axis;
    setup.angleDeg = options.angleDeg.value_or(0);
    if (options.from) {
        if (!volume.orientation) {
            throw Error(
                formatted("--from needs a patient orientation, and {} has none; use --axis or --angle", volume.name));
        }
        setup.axis = axisFacing(*volume.orientation, *options.from);
    }
    if (!setup.axis) {
        setup.rayDirection = depthDirection(setup.about, setup.angleDeg);
        return;
    }
    setup.rayDirection = unitVector(*setup.axis);
    if (volume.orientation) {
        setup.side = options.from.value_or(customarySide(*volume.orientation, *setup.axis));
        setup.rayDirection = toStorage(*volume.orientation, lookingFrom(*setup.side));
    }
    if (setup.axis != setup.about) {
        setup.angleDeg = angleAlong(setup.about, setup.rayDirection);
    }
}

void resolveSlices(Setup& setup, const Options& options, const Volume& volume) {
    const std::int64_t sliceCount = volume.size()[setup.about];
    setup.slice = options.slice.value_or(sliceCount / 2);
    requireInside(formatted("--slice {}", setup.slice), {setup.slice, setup.slice + 1}, volume, setup.about);
    setup.sinogramSlices = rangeAround(setup.slice, options.summedSlices, sliceCount);

    const Axis slabAxis = setup.axis.value_or(setup.about);
    setup.slab = options.slab.value_or(IndexRange{0, volume.size()[slabAxis]});
    requireInside(formatted("--slab {}:{}", setup.slab.begin, setup.slab.end), setup.slab, volume, slabAxis);
    if (slabAxis == setup.about && (options.slab || options.allSlices)) {
        setup.sinogramSlices = setup.slab;
    }
    setup.sinogramRows = setup.sinogramSlices;
    setup.eachSlice = options.allSlices;
    for (const Axis axis : allAxes) {
        requireInside("--box", options.box.value_or(Box())[axis], volume, axis);
    }
}

void resolveReduction(Setup& setup, const Options& options) {
    if (options.mode == Mode::Median && !setup.axis) {
        throw UsageError("--mode median works along an axis only, not at an angle or in a sinogram");
    }
    if (options.depthMm && setup.axis) {
        throw UsageError("--depth works at an angle only; along an axis, use --slab");
    }
    setup.depthMm = options.depthMm;
    setup.reduction.mode = options.mode;
    if (options.background && isAdditive(options.mode)) {
        setup.reduction.background = options.background->level;
    }
}

/// The slice goes through the marked point, or else through a slab that lies flat in it.
void alignSlice(Options& options, const Volume& volume) {
    const Axis about = *options.about;
    if (options.point) {
        for (const Axis axis : allAxes) {
            const std::int64_t index = std::llround((*options.point)[axis]);
            requireInside("--point", {index, index + 1}, volume, axis);
        }
        options.slice = options.slice.value_or(std::llround((*options.point)[about]));
        if (options.slice != std::llround((*options.point)[about])) {
            (*options.point)[about] = static_cast<double>(*options.slice);
        }
    }
    if (!options.slice && options.slab && options.axis == about && options.slab->end <= volume.size()[about]) {
        options.slice = options.slab->begin + options.slab->count() / 2;
    }
}

Detector resolveDetector(const Options& options, const SlicePlane& plane) {
    const double pitchMm = options.pitchMm.value_or(std::min(plane.suMm, plane.svMm));
    return {options.binCount.value_or(spanningBinCount(plane, pitchMm)), pitchMm, options.centreBins};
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

Request Setup::projectionRequest() const {
    if (axis) {
        return AxisRequest{.axis = *axis, .slab = slab, .reduction = reduction};
    }
    return ViewRequest{.about = about,
                       .angleDeg = angleDeg,
                       .detector = detector,
                       .reduction = reduction,
                       .depthMm = depthMm,
                       .beam = beam};
}

Request Setup::sinogramRequest() const {
    return SinogramRequest{about, sinogramRows, eachSlice, anglesDeg, detector, sinogramReduction(), beam};
}

Request Setup::sliceRequest() const {
    // A sum would turn a missing value into 0.
    return AxisRequest{.axis = about, .slab = {slice, slice + 1}, .reduction = {Mode::Max}};
}

Request Setup::request(ViewName view) const {
    if (view == ViewName::Slice) {
        return sliceRequest();
    }
    return view == ViewName::Sinogram ? sinogramRequest() : projectionRequest();
}

Request Setup::profileRequest() const {
    return SinogramRequest{about, sinogramRows, false, {angleDeg}, detector, sinogramReduction(), beam};
}

Reduction Setup::sinogramReduction() const {
    return reduction.mode == Mode::Median ? Reduction{Mode::Mean} : reduction;
}

Setup resolve(const Options& options, const Volume& volume) {
    Setup setup;
    resolveDirection(setup, options, volume);
    resolveSlices(setup, options, volume);
    setup.anglesDeg = resolveAngles(options);
    setup.plane = slicePlane(volume, setup.about);
    setup.detector = resolveDetector(options, setup.plane);
    resolveReduction(setup, options);
    if (options.mode == Mode::Xray) {
        resolveXray(setup, options, volume);
    }
    if (options.beam != BeamKind::Parallel && !setup.axis) {
        resolveBeam(setup, options, volume);
    }
    return setup;
}

Options withViewerDefaults(Options options, const Volume& volume) {
    options = withBeamTurnedToSide(std::move(options), volume);
    const bool upright = volume.orientation && volume.size().z > 1;
    if (options.beam != BeamKind::Parallel && !options.axis && !options.from && !options.angleDeg) {
        options.angleDeg = 0; // Along an axis the beam would not show.
    }
    if (!options.about) {
        options.about = upright && !options.angleDeg ? axisFacing(*volume.orientation, Side::Inferior) : Axis::Z;
    }
    const bool alongAxis = options.axis || options.from;
    if (options.slab && !alongAxis && (options.angleDeg || options.view == ViewName::Sinogram)) {
        // The slab is the sinogram's. As a count around the slice it can follow the slice slider.
        requireInside("--slab", *options.slab, volume, *options.about);
        options.slice = options.slab->begin + options.slab->count() / 2;
        options.summedSlices = options.slab->count();
        options.slab.reset();
    }
    if (!alongAxis && !options.angleDeg && !options.depthMm) {
        options.axis = upright ? axisFacing(*volume.orientation, Side::Anterior) : Axis::Z;
    }
    options.reconstructs = options.reconstructs || options.view == ViewName::Reconstruction ||
                           options.maximised == ViewName::Reconstruction;
    alignSlice(options, volume);
    if (!options.background && volume.hounsfield) {
        options.background = Background{airHounsfield};
    }
    return options;
}

bool showsVoxelValues(const Request& request) {
    const Mode mode = reductionOf(request).mode;
    const auto* sinogram = std::get_if<SinogramRequest>(&request);
    return !isAdditive(mode) && mode != Mode::Std && (sinogram == nullptr || sinogram->slices.count() == 1);
}

Vec3 detectorDirection(Axis about, double angleDeg) {
    const auto [u, v] = planeAxes(about);
    const auto [cos, sin] = rotation(angleDeg);
    return cos * unitVector(u) - sin * unitVector(v);
}

Vec3 depthDirection(Axis about, double angleDeg) {
    const auto [u, v] = planeAxes(about);
    const auto [cos, sin] = rotation(angleDeg);
    return sin * unitVector(u) + cos * unitVector(v);
}

double angleAlong(Axis about, const Vec3& direction) {
    const auto [u, v] = planeAxes(about);
    return wrappedDeg(std::atan2(direction[u], direction[v]) / std::numbers::pi * 180);
}

double wrappedDeg(double angleDeg) {
    return std::fmod(std::fmod(angleDeg, 360) + 360, 360);
}

IndexRange rangeAround(std::int64_t middle, std::int64_t count, std::int64_t limit) {
    count = std::clamp<std::int64_t>(count, 1, limit);
    const std::int64_t begin = std::clamp<std::int64_t>(middle - count / 2, 0, limit - count);
    return {begin, begin + count};
}

} // namespace raysum
