#include "io/formats/dicom/image/Segments.h"

#include "core/image/Vec3.h"
#include "io/support/FrameMetadata.h"

#include <algorithm>
#include <cmath>

namespace raysum::dicom {
namespace {

/// CIELab in 16 bits (PS3.3, C.10.7.1.1) as sRGB. The white is D65, which writers have long used in place of D50.
std::optional<Rgb> colorFromCieLab(const std::vector<double>& stored) {
    if (stored.size() != 3) {
        return std::nullopt;
    }
    const auto linear = [](double f) { return f > 6.0 / 29 ? f * f * f : 108.0 / 841 * (f - 4.0 / 29); };
    const double lightness = (stored[0] * 100 / 65535 + 16) / 116;
    const Vec3 xyz{0.95047 * linear(lightness + (stored[1] / 257 - 128) / 500), linear(lightness),
                   1.08883 * linear(lightness - (stored[2] / 257 - 128) / 200)};
    const auto level = [&](const Vec3& weights) {
        const double light = std::clamp(dot(weights, xyz), 0.0, 1.0);
        const double encoded = light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
        return static_cast<std::uint8_t>(std::lround(255 * encoded));
    };
    return opaqueColor(level({3.2404542, -1.5371385, -0.4985314}), level({-0.9692660, 1.8760108, 0.0415560}),
                       level({0.0556434, -0.2040259, 1.0572252}));
}

} // namespace

std::map<std::uint32_t, Segment> readSegments(const Attributes& file) {
    std::map<std::uint32_t, Segment> segments;
    for (const Attributes& item : file.items(Tag::SegmentSequence)) {
        const std::uint32_t number = item.unsignedValue(Tag::SegmentNumber).value_or(0);
        segments[number] = {number, plainName(item.localText(Tag::SegmentLabel, file)),
                            colorFromCieLab(item.values(Tag::RecommendedDisplayCieLab, Vr::US))};
    }
    return segments;
}

} // namespace raysum::dicom
