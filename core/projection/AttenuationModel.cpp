#include "core/projection/AttenuationModel.h"

#include "core/image/Padding.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

constexpr int probeCount = 4096;

/// The real values of finite voxels from all over the volume, the same ones on every call.
std::vector<double> probedValues(const Volume& volume) {
    // R3 low-discrepancy sequence.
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
        const double stored = volume.voxels.valueAt(index);
        const double value = volume.rescale.slope * stored + volume.rescale.intercept;
        if (std::isfinite(value) && !isPadding(volume.padding, stored)) {
            values.push_back(value);
        }
    }
    return values;
}

} // namespace

AttenuationModel hounsfieldAttenuation(double muWaterPerMm) {
    return {airHounsfield, muWaterPerMm / -airHounsfield};
}

AttenuationModel estimateAttenuation(const Volume& volume) {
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
    return {air, opticalDepth / (density * thicknessMm)};
}

} // namespace raysum
