#include "app/bench/BackProjection.h"

#include "app/bench/Accuracy.h"
#include "app/bench/Workloads.h"

#include <cmath>
#include <numbers>
#include <random>

namespace raysum {
namespace {

constexpr std::int64_t angleCount = 1800;

double sumAt(const NoiseSinogram& sinogram, double uMm, double vMm) {
    const std::int64_t columnCount = sinogram.geometry.detector.columnCount;
    const std::span<const float> values = sinogram.rows.as<float>();
    double sum = 0;
    for (std::int64_t row = 0; row < angleCount; ++row) {
        const double radians = sinogram.geometry.anglesDeg[row] * std::numbers::pi / 180;
        const double position =
            uMm * std::cos(radians) - vMm * std::sin(radians) + static_cast<double>(columnCount - 1) / 2;
        for (const double column : {std::floor(position), std::floor(position) + 1}) {
            if (column >= 0 && column < static_cast<double>(columnCount)) {
                sum +=
                    (1 - std::abs(position - column)) * values[row * columnCount + static_cast<std::int64_t>(column)];
            }
        }
    }
    return sum;
}

} // namespace

NoiseSinogram::NoiseSinogram(const Size3& size)
    : geometry{.anglesDeg = evenAnglesDeg(angleCount, {0, 180}),
               .detector = {static_cast<std::int64_t>(std::ceil(std::hypot(size.x, size.y)))},
               .plane = {size.x, size.y}},
      rows({angleCount, geometry.detector.columnCount}, ScalarType::Float32) {
    const Volume noise = NoiseVolume{{rows.count(), 1, 1}}.make();
    std::ranges::copy(noise.voxels.as<float>(), rows.as<float>().begin());
}

double NoiseSinogram::errorOf(const Array& slice) const {
    const SliceGrid& plane = geometry.plane;
    std::mt19937_64 bits(static_cast<std::uint64_t>(slice.count()));
    PeakRelativeError difference;
    for (int sample = 0; sample < 4096; ++sample) {
        const auto pixel = static_cast<std::int64_t>(bits() % slice.count());
        const auto [v, u] = std::div(pixel, plane.nu);
        const double expected =
            sumAt(*this, static_cast<double>(2 * u + 1 - plane.nu) / 2, static_cast<double>(2 * v + 1 - plane.nv) / 2);
        difference.add(slice.valueAt(pixel), expected);
    }
    return difference.error();
}

} // namespace raysum
