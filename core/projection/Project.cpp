#include "core/projection/Project.h"

#include "core/geometry/rays/RayPath.h"
#include "core/image/Padding.h"

#include <algorithm>

namespace raysum {
namespace {

/// A stored value that most voxels are at least as large as, in magnitude. Samples are floats, and subtracting it first
/// keeps the digits of a small standard deviation about a large mean.
double storedLevel(const Image& voxels) {
    constexpr int probeCount = 64;
    constexpr double goldenSection = 0.6180339887498949; // A low-discrepancy sequence, which no row or slice aliases.
    const auto voxelCount = static_cast<double>(elementCount(voxels.shape()));
    double level = HUGE_VAL;
    for (int probe = 0; probe < probeCount; ++probe) {
        const double place = std::fmod(probe * goldenSection, 1.0) * voxelCount;
        const double value = voxels.valueAt(static_cast<std::int64_t>(place));
        level = std::abs(value) < std::abs(level) ? value : level;
    }
    return std::isfinite(level) ? level : 0;
}

bool isDispersion(const Reduction& reduction) {
    return traitsOf(reduction.mode).quantity == Quantity::Dispersion;
}

RaySearch searchOf(const Reduction& reduction) {
    return reduction.mode == ProjectionMode::Depth ? RaySearch::Maximum : RaySearch::None;
}

ProjectionPlan directPlan(const UploadedVolume& volume, const ProjectionRequest& request) {
    ProjectionPlan plan{request, resultType(volume, request), volume.rescale, volume.spacingMm()};
    plan.search = searchOf(reductionOf(request));
    if (auto* rays = std::get_if<RayProjectionRequest>(&plan.request)) {
        if (rays->isCircular() && rays->circular().freeView) {
            rays->geometry = rays->circular().vectors(volume.geometry);
        }
        plan.transform = voxelTransformSpec(volume.rescale, rays->reduction);
        if (isDispersion(rays->reduction)) {
            plan.transform.rescale.intercept = -volume.rescale.slope * storedLevel(*volume.voxels);
        }
    } else {
        plan.firstIndex = std::get<AxisProjectionRequest>(request).slab.begin;
    }
    return plan;
}

/// The slices are added once, and not at every angle.
std::shared_ptr<Image> projectSlabSum(Backend& backend, const UploadedVolume& volume,
                                      const RayProjectionRequest& sinogram, const Progress& progress) {
    const auto sliceCount = static_cast<double>(sinogram.rows.count());
    ValueTransformSpec transform = voxelTransformSpec({}, {sinogram.reduction.mode});
    if (isDispersion(sinogram.reduction)) {
        const double level = volume.rescale.slope * storedLevel(*volume.voxels) + volume.rescale.intercept;
        transform.rescale.intercept = -level * sliceCount;
    }
    const double summing = sliceCount / (sliceCount + static_cast<double>(sinogram.viewCount()));
    const ImagePtr sum =
        backend.project({slabSumRequest(sinogram), ScalarType::Float64, volume.rescale, volume.spacingMm(), transform},
                        *volume.voxels, partOf(progress, {0, summing}));
    return backend.project({.request = slabSumSinogram(sinogram),
                            .spacingMm = slabSumSpacingMm(volume.spacingMm(), sinogram.circular().rotationAxis),
                            .transform = transform,
                            .search = searchOf(sinogram.reduction)},
                           *sum, partOf(progress, {summing, 1}));
}

} // namespace

PaddingRule paddingRule(const VolumeInfo& volume, const Reduction& reduction) {
    const std::optional<Interval> padding = realPadding(volume.padding, volume.rescale, ScalarType::Float64);
    const bool isLeftOut = padding && (reduction.mode == ProjectionMode::Xray ? padding->high > reduction.background
                                                                              : !isAdditive(reduction.mode));
    return isLeftOut ? PaddingRule::LeftOut : PaddingRule::AsStored;
}

ImagePtr project(Backend& backend, const UploadedVolume& stored, const ProjectionRequest& request,
                 const Progress& progress) {
    const UploadedVolume volume =
        maskVolume(backend, stored, {}, partOf(progress, {0, 0}), paddingRule(stored, reductionOf(request)));
    // The CPU also gains from gathering a single slice, which may be strided, once for all angles.
    const RayProjectionRequest* sinogram = asSinogram(request);
    const bool sumsSlab = sinogram != nullptr && sinogram->layout == RayLayout::Sinogram && sinogram->rowsAreSlices() &&
                          (sinogram->rows.count() > 1 || backend.kind() == BackendKind::Cpu);
    const std::shared_ptr<Image> result = sumsSlab
                                              ? projectSlabSum(backend, volume, *sinogram, progress)
                                              : backend.project(directPlan(volume, request), *volume.voxels, progress);
    if (const Reduction& reduction = reductionOf(request); reduction.mode == ProjectionMode::Xray) {
        backend.applyTransmission(*result, reduction.muPerMm);
    }
    return result;
}

AxisProjectionRequest slabSumRequest(const RayProjectionRequest& sinogram) {
    const auto [mode, background, muPerMm, boneGain] = sinogram.reduction;
    return {sinogram.circular().rotationAxis,
            sinogram.rows,
            {.background = isAdditive(mode) ? background : std::nullopt, .boneGain = boneGain}};
}

RayProjectionRequest slabSumSinogram(RayProjectionRequest sinogram) {
    CircularGeometry& geometry = sinogram.circular();
    geometry.beam.isocenterMm = inBeamFrame(geometry.beam.isocenterMm, geometry.rotationAxis);
    geometry.rotationAxis = Axis::Z;
    sinogram.rows = {0, 1};
    sinogram.reduction.background.reset();
    sinogram.reduction.boneGain = 1;
    return sinogram;
}

Vec3 slabSumSpacingMm(const Vec3& spacingMm, Axis rotationAxis) {
    const auto [u, v] = planeAxes(rotationAxis);
    return {spacingMm[u], spacingMm[v], 1};
}

void keepMissingValues(Array& sums, const Array& maxima) {
    std::ranges::transform(sums.as<double>(), maxima.as<double>(), sums.as<double>().begin(),
                           [](double sum, double largest) { return std::isnan(largest) ? largest : sum; });
}

} // namespace raysum
