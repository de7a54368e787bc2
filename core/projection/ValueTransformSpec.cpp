#include "core/projection/ValueTransformSpec.h"

#include "core/geometry/rays/BeamRays.h"
#include "core/projection/Reducers.h"

namespace raysum {
namespace {

/// A stored value that most voxels are at least as large as, in magnitude. Samples are floats, and taking it off first
/// keeps the digits of a small spread about a large mean.
double storedLevel(const Array& voxels) {
    constexpr int probeCount = 64;
    constexpr double goldenSection = 0.6180339887498949; // Keeps in step with no row or slice.
    double level = HUGE_VAL;
    for (int probe = 0; probe < probeCount; ++probe) {
        const double place = std::fmod(probe * goldenSection, 1.0) * static_cast<double>(voxels.count());
        const double value = voxels.valueAt(static_cast<std::int64_t>(place));
        level = std::abs(value) < std::abs(level) ? value : level;
    }
    return std::isfinite(level) ? level : 0;
}

} // namespace

ValueTransformSpec voxelTransformSpec(const Rescale& rescale, const Reduction& reduction) {
    if (isAdditive(reduction.mode)) {
        return {rescale, reduction.background};
    }
    const double sign = signOf(reduction.mode);
    const double intercept = reduction.mode == ProjectionMode::Std ? 0 : rescale.intercept;
    return {.rescale = {sign * rescale.slope, sign * intercept}, .keepsMissing = true};
}

ValueTransformSpec sampleTransformSpec(const Volume& volume, const Reduction& reduction) {
    ValueTransformSpec rule = voxelTransformSpec(volume.rescale, reduction);
    if (reduction.mode == ProjectionMode::Std) {
        rule.rescale.intercept = -volume.rescale.slope * storedLevel(volume.voxels);
    }
    return rule;
}

AxisProjectionRequest slabSumRequest(const SinogramRequest& request) {
    const auto [mode, background, muPerMm] = request.reduction;
    return {request.rotationAxis, request.slices, {ProjectionMode::Sum, isAdditive(mode) ? background : std::nullopt}};
}

SinogramRequest slabSumSinogram(SinogramRequest request) {
    request.beam.isocenterMm = inBeamFrame(request.beam.isocenterMm, request.rotationAxis);
    request.rotationAxis = Axis::Z;
    request.slices = {0, 1};
    request.reduction.background.reset();
    return request;
}

ValueTransformSpec slabSumTransformSpec(const Volume& volume, const SinogramRequest& request) {
    ValueTransformSpec rule = voxelTransformSpec({}, {request.reduction.mode});
    if (request.reduction.mode == ProjectionMode::Std) {
        const double level = volume.rescale.slope * storedLevel(volume.voxels) + volume.rescale.intercept;
        rule.rescale.intercept = -level * static_cast<double>(request.slices.count());
    }
    return rule;
}

} // namespace raysum
