#include "operations/scan/ResolvedScan.h"

#include "core/Error.h"
#include "core/Format.h"
#include "operations/scan/FreeViews.h"
#include "operations/scan/ResolveBeam.h"

#include <algorithm>

namespace raysum {
namespace {

void resolveDirection(ResolvedScan& scan, const Direction& direction, const VolumeInfo& volume) {
    scan.angleDeg = angleOf(direction).value_or(0);
    const auto* along = std::get_if<AlongAxis>(&direction);
    if (along == nullptr) {
        const auto* orbit = std::get_if<Orbit>(&direction);
        scan.depthMm = orbit != nullptr ? orbit->depthMm : std::nullopt;
        scan.rayDirection = depthDirection(scan.rotationAxis, scan.angleDeg);
        return;
    }
    const std::optional<Orientation> orientation = volume.orientation();
    if (const auto* side = std::get_if<AnatomicalDirection>(&along->axis)) {
        if (!orientation) {
            throw Error(
                formatted("--from needs a patient orientation, and {} has none; use --axis or --angle", volume.name));
        }
        scan.side = *side;
        scan.axis = axisFacing(*orientation, *side);
    } else {
        scan.axis = std::get<Axis>(along->axis);
        scan.side = orientation ? std::optional(customarySide(*orientation, *scan.axis)) : std::nullopt;
    }
    scan.rayDirection = scan.side ? toStorage(*orientation, lookingFrom(*scan.side)) : unitVector(*scan.axis);
    if (scan.axis != scan.rotationAxis) {
        scan.angleDeg = angleAlong(scan.rotationAxis, scan.rayDirection);
    }
}

void resolveSlices(ResolvedScan& scan, const ScanSettings& settings, const VolumeInfo& volume) {
    const std::int64_t sliceCount = volume.size()[scan.rotationAxis];
    const auto checked = [&](const IndexRange& slab, Axis axis) {
        requireInside(formatted("--slab {}:{}", slab.begin, slab.end), slab, volume, axis);
        return slab;
    };
    scan.slice = settings.slice.value_or(sliceCount / 2);
    requireInside(formatted("--slice {}", scan.slice), {scan.slice, scan.slice + 1}, volume, scan.rotationAxis);
    if (const auto* count = std::get_if<std::int64_t>(&settings.sinogramSlices)) {
        scan.sinogramSlices = rangeAround(scan.slice, settings.allSlices ? sliceCount : *count, sliceCount);
    } else {
        scan.sinogramSlices = checked(std::get<IndexRange>(settings.sinogramSlices), scan.rotationAxis);
    }
    scan.slab = {0, volume.size()[scan.axis.value_or(scan.rotationAxis)]};
    if (const auto* along = std::get_if<AlongAxis>(&settings.direction); along != nullptr && along->slab) {
        scan.slab = checked(*along->slab, *scan.axis);
        if (scan.axis == scan.rotationAxis) {
            scan.sinogramSlices = scan.slab;
        }
    }
    scan.sinogramRows = scan.sinogramSlices;
    scan.rowCount = sliceCount;
    scan.eachSlice = settings.allSlices;
}

Reduction xrayThrough(const AttenuationModel& model) {
    return {ProjectionMode::Xray, model.air, model.muPerMm};
}

void resolveXray(ResolvedScan& scan, const XraySettings& xray, const VolumeInfo& volume, const Volume* voxels) {
    if (const auto* model = std::get_if<AttenuationModel>(&xray.values)) {
        scan.reduction = xrayThrough(*model);
    } else if (const auto* units = std::get_if<Units>(&xray.values)) {
        scan.reduction = *units == Units::Hounsfield ? xrayThrough(hounsfieldAttenuation(xray.muWaterPerMm))
                                                     : Reduction{ProjectionMode::Xray, std::nullopt, 1};
    } else if (volume.hounsfield) {
        scan.reduction = xrayThrough(hounsfieldAttenuation(xray.muWaterPerMm));
        scan.note =
            formatted("the X-ray takes the values as Hounsfield units, with water at {:g} per mm", xray.muWaterPerMm);
    } else if (voxels == nullptr) {
        throw UsageError(formatted("{} does not fit in memory, so its values cannot be scaled for an X-ray; give "
                                   "--units or --xray-scale",
                                   volume.name));
    } else {
        const auto [air, muPerMm] = scan.estimatedAttenuation.emplace(estimateAttenuation(*voxels));
        scan.reduction = xrayThrough({air, muPerMm});
        scan.note = formatted("the values have no known unit, so the X-ray takes {:.4g} as air and each 1 above that "
                              "as {:.3g} per mm; --units or --xray-scale says otherwise",
                              air, muPerMm);
    }
    if (takesHounsfield(xray, volume)) {
        scan.reduction.boneGain = xray.boneGain;
    } else if (xray.boneGain != 1) {
        scan.note = "--bone-gain has no effect, since the values are not taken as Hounsfield units (see --units)" +
                    (scan.note.empty() ? "" : "; " + scan.note);
    }
}

ResolvedScan resolve(const ScanSettings& settings, const VolumeInfo& volume, const Volume* voxels) {
    ResolvedScan scan;
    const bool isUpright = isCArm(settings.direction) && volume.geometry.relatesToPatient;
    scan.rotationAxis = settings.rotationAxis.value_or(
        isUpright ? axisFacing(volume.geometry.direction, AnatomicalDirection::Inferior) : Axis::Z);
    resolveDirection(scan, settings.direction, volume);
    resolveSlices(scan, settings, volume);
    scan.anglesDeg = anglesDegOf(settings.angles);
    scan.plane = sliceGrid(volume.geometry, scan.rotationAxis);
    const auto& [columnCount, givenPitchMm, centerOffset] = settings.detector;
    const double pitchMm = givenPitchMm.value_or(std::min(scan.plane.suMm, scan.plane.svMm));
    scan.detector = {columnCount.value_or(spanningColumnCount(scan.plane, pitchMm)), pitchMm, centerOffset.value_or(0)};

    if (settings.mode == ProjectionMode::Median && !scan.axis) {
        throw UsageError("--mode median works along an axis only, not at an angle or in a sinogram");
    }
    scan.reduction.mode = settings.mode;
    if (settings.mode == ProjectionMode::Xray) {
        resolveXray(scan, settings.xray, volume, voxels);
    } else if (settings.background && isAdditive(settings.mode)) {
        scan.reduction.background = settings.background->level;
    }
    if (settings.beam.kind != BeamKind::Parallel && !scan.axis) {
        resolveBeam(scan, settings, volume);
    }
    if (freeViewOf(settings.direction)) {
        resolveFreeView(scan, settings, volume);
    }
    return scan;
}

} // namespace

ProjectionRequest ResolvedScan::projectionRequest() const {
    if (axis) {
        return AxisProjectionRequest{.axis = *axis, .slab = slab, .reduction = reduction};
    }
    const IndexRange rows{0, freeGeometry ? freeGeometry->beam.rowCount : rowCount};
    return RayProjectionRequest{projectionGeometry(), RayLayout::Projection, rows, reduction, depthMm};
}

RayProjectionRequest ResolvedScan::sinogramRequest() const {
    return {CircularGeometry{rotationAxis, anglesDeg, detector, beam},
            eachSlice ? RayLayout::SinogramStack : RayLayout::Sinogram, sinogramRows, sinogramReduction()};
}

AxisProjectionRequest ResolvedScan::sliceRequest() const {
    // A sum would turn a missing value into 0.
    return {.axis = rotationAxis, .slab = {slice, slice + 1}, .reduction = {ProjectionMode::Max}};
}

RayProjectionRequest ResolvedScan::profileRequest() const {
    return {geometry(), RayLayout::Sinogram, sinogramRows, sinogramReduction()};
}

Reduction ResolvedScan::sinogramReduction() const {
    return reduction.mode == ProjectionMode::Median ? Reduction{ProjectionMode::Mean} : reduction;
}

bool takesHounsfield(const XraySettings& xray, const VolumeInfo& volume) {
    return std::holds_alternative<std::monostate>(xray.values)
               ? volume.hounsfield
               : xray.values == decltype(xray.values)(Units::Hounsfield);
}

ResolvedScan resolveScan(const ScanSettings& settings, const Volume& volume) {
    return resolve(settings, volume, &volume);
}

ResolvedScan resolveScanFromHeader(const ScanSettings& settings, const VolumeInfo& volume) {
    return resolve(settings, volume, nullptr);
}

void requireInside(std::string_view option, const IndexRange& range, const VolumeInfo& volume, Axis axis) {
    if (range.begin < 0 || range.end > volume.size()[axis]) {
        throw UsageError(formatted("{} lies outside {}, which has {} slices along {} (counted from 0)", option,
                                   volume.name, volume.size()[axis], axisLetter(axis)));
    }
}

void requireInside(std::string_view option, const std::optional<Box>& box, const VolumeInfo& volume) {
    for (const Axis axis : allAxes) {
        requireInside(option, box.value_or(Box())[axis], volume, axis);
    }
}

IndexRange rangeAround(std::int64_t middle, std::int64_t count, std::int64_t limit) {
    count = std::clamp<std::int64_t>(count, 1, limit);
    const std::int64_t begin = std::clamp<std::int64_t>(middle - count / 2, 0, limit - count);
    return {begin, begin + count};
}

} // namespace raysum
