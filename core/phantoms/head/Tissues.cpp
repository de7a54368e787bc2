#include "core/phantoms/head/Tissues.h"

#include <numbers>
#include <numeric>

namespace raysum::phantom {
namespace {

/// A sum of plane waves of one wavelength in all directions. Its zero set forms evenly spaced walls.
class BandLimitedNoise {
public:
    explicit BandLimitedNoise(float wavelengthMm) : m_wavelengthMm(wavelengthMm) {
        constexpr float goldenAngle = 2 * std::numbers::pi / (std::numbers::phi * std::numbers::phi);
        for (int i = 0; i < waveCount; ++i) {
            const auto turn = static_cast<float>(i);
            const float height = (turn + 0.5F) / waveCount;
            const float across = std::sqrt(1 - height * height);
            m_x[i] = across * std::cos(goldenAngle * turn) / wavelengthMm;
            m_y[i] = across * std::sin(goldenAngle * turn) / wavelengthMm;
            m_z[i] = height / wavelengthMm;
            m_phase[i] = phaseFloor + std::sqrt(7 * turn * turn * turn + 2);
        }
    }

    /// Roughly the signed distance to the nearest wall.
    [[nodiscard]] float distanceMm(Point point) const {
        std::array<float, waveCount> waves{};
        for (int i = 0; i < waveCount; ++i) {
            const float cycles = m_x[i] * point.x + m_y[i] * point.y + m_z[i] * point.z + m_phase[i];
            // Two parabolas are as good as a sine here, and far cheaper.
            const float t = 2 * (cycles - static_cast<float>(static_cast<int>(cycles))) - 1;
            waves[i] = t * (1 - std::abs(t));
        }
        return std::reduce(waves.begin(), waves.end()) * m_wavelengthMm / waveCount * 4.4F;
    }

private:
    static constexpr int waveCount = 16;
    static constexpr float phaseFloor = 256; ///< Keeps the count of cycles positive.

    float m_wavelengthMm;
    std::array<float, waveCount> m_x{};
    std::array<float, waveCount> m_y{};
    std::array<float, waveCount> m_z{};
    std::array<float, waveCount> m_phase{};
};

float mix(float from, float to, float fraction) {
    return from + fraction * (to - from);
}

/// The distance to the nearest furrow of the brain's surface, or to the cleft between its halves.
float furrowDistanceMm(const VoxelSample& sample) {
    static const BandLimitedNoise folds(21);
    constexpr Point center{0, 6, 30};
    constexpr float furrowDepthMm = 16;
    // Sampled nearer the surface above the sample, so that the furrows run inwards.
    const Point outwards = sample.point - center;
    const Point above = sample.point + (0.72F * sample.depthMm / (length(outwards) + 1)) * outwards;
    const float aside = std::abs(folds.distanceMm(above));
    const float cleft = length({sample.point.x, std::max(42 - length(outwards), 0.0F), 0});
    const float below = std::max(sample.depthMm - furrowDepthMm, 0.0F);
    return std::min(length({aside, below, 0}) + 0.03F * sample.depthMm, cleft);
}

} // namespace

Material uniform(float value) {
    return [value](const VoxelSample&) { return value; };
}

Material coated(float coat, float thicknessMm, float core) {
    return [=](const VoxelSample& sample) { return sample.layered(coat, thicknessMm, core); };
}

float flesh(const VoxelSample& sample) {
    const float fatMm = std::clamp(4.5F - sample.point.z / 12, 4.0F, 8.0F);
    return sample.layered(hu::muscle, 1.8, sample.layered(hu::fat, fatMm, hu::muscle));
}

float bone(const VoxelSample& sample) {
    static const BandLimitedNoise struts(4.5);
    return sample.layered(hu::compactBone, 1.7, hu::marrow + 70 * struts.distanceMm(sample.point));
}

float airCells(const VoxelSample& sample) {
    static const BandLimitedNoise walls(13);
    return mix(hu::marrow, hu::air, sample.step(std::abs(walls.distanceMm(sample.point)) - 0.8F));
}

float brain(const VoxelSample& sample) {
    const float belowFluidMm = std::min(sample.depthMm - 1.5F, furrowDistanceMm(sample) - 0.9F);
    return mix(hu::fluid, mix(hu::grayMatter, hu::whiteMatter, sample.step(belowFluidMm - 2.4F)),
               sample.step(belowFluidMm));
}

} // namespace raysum::phantom
