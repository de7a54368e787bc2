#include "io/formats/raster/Transparency.h"

#include <limits>

namespace raysum::raster {
namespace {

template <typename Sample>
Transparency sumAlpha(const Pixels& pixels) {
    constexpr double full = std::numeric_limits<Sample>::max();
    const std::span samples(reinterpret_cast<const Sample*>(pixels.samples.data()),
                            pixels.samples.size() / sizeof(Sample));
    Transparency sums;
    for (std::size_t at = 0; at < samples.size(); at += pixels.channels) {
        const double alpha = samples[at + pixels.channels - 1];
        const double luminance = pixels.channels == 2
                                     ? samples[at]
                                     : 0.299 * samples[at] + 0.587 * samples[at + 1] + 0.114 * samples[at + 2];
        sums.transparentCount += alpha < full ? 1 : 0;
        sums.opacity += alpha;
        sums.light += alpha * luminance;
    }
    return {sums.transparentCount, sums.opacity / full, sums.light / (full * full)};
}

template <typename Sample>
void blend(Background background, const Pixels& pixels, std::span<std::byte> voxels) {
    constexpr std::uint32_t full = std::numeric_limits<Sample>::max();
    const std::uint32_t behind = background == Background::White ? full : 0;
    const auto* samples = reinterpret_cast<const Sample*>(pixels.samples.data());
    const std::span values(reinterpret_cast<Sample*>(voxels.data()), voxels.size() / sizeof(Sample));
    for (std::size_t index = 0; index < values.size(); ++index) {
        const std::uint32_t alpha = samples[(index + 1) * pixels.channels - 1];
        values[index] = static_cast<Sample>((values[index] * alpha + behind * (full - alpha) + full / 2) / full);
    }
}

} // namespace

Transparency Transparency::operator+(const Transparency& other) const {
    return {transparentCount + other.transparentCount, opacity + other.opacity, light + other.light};
}

Background Transparency::background() const {
    if (transparentCount == 0 || opacity == 0) {
        return Background::None;
    }
    return light < opacity / 2 ? Background::White : Background::Black;
}

std::optional<std::string> Transparency::warning() const {
    if (transparentCount == 0) {
        return std::nullopt;
    }
    if (background() == Background::None) {
        return "its alpha was passed over, since all pixels with alpha are wholly transparent";
    }
    return background() == Background::White ? "transparent pixels were laid on white"
                                             : "transparent pixels were laid on black";
}

Transparency transparencyOf(const Pixels& pixels) {
    if (pixels.channels % 2 != 0) {
        return {};
    }
    return pixels.type == ScalarType::UInt8 ? sumAlpha<std::uint8_t>(pixels) : sumAlpha<std::uint16_t>(pixels);
}

void layOn(Background background, const Pixels& pixels, std::span<std::byte> voxels) {
    if (background != Background::None && pixels.channels % 2 == 0) {
        (pixels.type == ScalarType::UInt8 ? blend<std::uint8_t> : blend<std::uint16_t>)(background, pixels, voxels);
    }
}

} // namespace raysum::raster
