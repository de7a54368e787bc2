#include "core/options/AttenuationModel.h"

#include "core/Error.h"
#include "core/Format.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

constexpr int probeCount = 4096;

/// The real values of finite voxels from all over the volume, the same ones on every call.
std::vector<double> probedValues(const Volume& volume) {
    // Steps that keep out of time with each other, and so fill a box evenly.
    constexpr Vec3 stride{0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
    const Size3 size = volume.size();
    const Size3 strides = volume.strides();
    std::vector<double> values;
    for (int probe = 0; probe < probeCount; ++probe) {
        std::int64_t index = 0;
        for (const Axis axis : allAxes) {
            const double place = 0.5 + probe * stride[axis];
            index += static_cast<std::int64_t>((place - std::floor(place)) * static_cast<double>(size[axis])) *
                     strides[axis];
        }
        const double value = volume.rescale.slope * volume.voxels.valueAt(index) + volume.rescale.intercept;
        if (std::isfinite(value)) {
            values.push_back(value);
        }
    }
    return values;
}

/// Takes the lowest values as air, and lets a ray through the middle of the rest keep about a seventh.
Reduction scaledToVolume(const Volume& volume) {
    constexpr double opticalDepth = 2;
    std::vector<double> values = probedValues(volume);
    double air = 0;
    if (!values.empty()) {
        const auto low = values.begin() + std::ssize(values) / 50;
        std::ranges::nth_element(values, low);
        // A volume that is all matter has no air to show.
        air = *low < std::ranges::max(values) ? *low : std::min(*low, 0.0);
    }
    std::erase_if(values, [air](double value) { return value <= air; });
    double density = values.empty() ? 1 : 0;
    for (const double value : values) {
        density += (value - air) / static_cast<double>(values.size());
    }
    const Vec3 spacingMm = volume.spacingMm();
    const double share = values.empty() ? 1 : static_cast<double>(values.size()) / probeCount;
    const double thicknessMm =
        std::cbrt(share * static_cast<double>(volume.voxels.count()) * spacingMm.x * spacingMm.y * spacingMm.z);
    return {ProjectionMode::Xray, air, opticalDepth / (density * thicknessMm)};
}

} // namespace

void resolveXray(ResolvedScan& scan, const Options& options, const Volume& volume) {
    if (options.units == Units::Attenuation) {
        scan.reduction = {ProjectionMode::Xray, std::nullopt, 1};
    } else if (options.units || volume.hounsfield) {
        scan.reduction = {ProjectionMode::Xray, airHounsfield, options.muWaterPerMm / -airHounsfield};
        if (!options.units) {
            scan.note = formatted("the X-ray takes the values as Hounsfield units, with water at {:g} per mm",
                                  options.muWaterPerMm);
        }
    } else if (volume.voxels.bytes() == nullptr) {
        throw UsageError(formatted(
            "{} does not fit in memory, so its values cannot be scaled for an X-ray; give --units", volume.name));
    } else {
        scan.reduction = scaledToVolume(volume);
        scan.note = formatted("the values have no known unit, so the X-ray takes {:.4g} as air and each 1 above that "
                              "as {:.3g} per mm; --units says otherwise",
                              *scan.reduction.background, scan.reduction.muPerMm);
    }
}

} // namespace raysum
