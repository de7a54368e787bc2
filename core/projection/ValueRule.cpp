#include "core/projection/ValueRule.h"

#include "core/projection/Reducers.h"
#include "core/projection/rays/BeamRays.h"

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

ValueRule voxelRule(const Rescale& rescale, const Reduction& reduction) {
    if (isAdditive(reduction.mode)) {
        return {rescale, reduction.background};
    }
    const double sign = signOf(reduction.mode);
    const double intercept = reduction.mode == Mode::Std ? 0 : rescale.intercept;
    return {.rescale = {sign * rescale.slope, sign * intercept}, .keepsHoles = true};
}

ValueRule sampleRule(const Volume& volume, const Reduction& reduction) {
    ValueRule rule = voxelRule(volume.rescale, reduction);
    if (reduction.mode == Mode::Std) {
        rule.rescale.intercept = -volume.rescale.slope * storedLevel(volume.voxels);
    }
    return rule;
}

AxisRequest slabSumRequest(const SinogramRequest& request) {
    const auto [mode, background, muPerMm] = request.reduction;
    return {request.about, request.slices, {Mode::Sum, isAdditive(mode) ? background : std::nullopt}};
}

SinogramRequest slabSumSinogram(SinogramRequest request) {
    request.beam.isocentreMm = inBeamFrame(request.beam.isocentreMm, request.about);
    request.about = Axis::Z;
    request.slices = {0, 1};
    request.reduction.background.reset();
    return request;
}

ValueRule slabSumRule(const Volume& volume, const SinogramRequest& request) {
    ValueRule rule = voxelRule({}, {request.reduction.mode});
    if (request.reduction.mode == Mode::Std) {
        const double level = volume.rescale.slope * storedLevel(volume.voxels) + volume.rescale.intercept;
        rule.rescale.intercept = -level * static_cast<double>(request.slices.count());
    }
    return rule;
}

} // namespace raysum
