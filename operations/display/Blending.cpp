#include "operations/display/Blending.h"

#include <QImage>

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

/// `opacity` of `color`, added to what `cover` leaves of `below`.
QRgb blended(QRgb below, QRgb color, double opacity, double cover) {
    const auto mix = [&](int (*component)(QRgb)) {
        return std::min(255, qRound(component(color) * opacity + component(below) * (1 - cover)));
    };
    return qRgb(mix(qRed), mix(qGreen), mix(qBlue));
}

std::span<QRgb> pixelRow(QImage& image, int row) {
    return {reinterpret_cast<QRgb*>(image.scanLine(row)), static_cast<std::size_t>(image.width())};
}

/// The label under each pixel of an upright image, and 0 around it.
class UprightLabels {
public:
    UprightLabels(const Image& labels, const ImagePlane& layout, QSize size) : m_labels(labels.values()) {
        const Shape& shape = labels.shape();
        const auto offsets = [&](int pixelCount, bool alongRows, bool flipped) {
            std::vector<std::int64_t> result(pixelCount);
            for (int pixel = 0; pixel < pixelCount; ++pixel) {
                result[pixel] =
                    indexOfPixel(flipped ? pixelCount - 1 - pixel : pixel, pixelCount, shape[alongRows ? 0 : 1]) *
                    (alongRows ? shape[1] : 1);
            }
            return result;
        };
        m_xOffsets = offsets(size.width(), layout.transposed, layout.flippedX);
        m_yOffsets = offsets(size.height(), !layout.transposed, layout.flippedY);
    }

    [[nodiscard]] double at(int x, int y) const {
        const bool inside = x >= 0 && y >= 0 && x < std::ssize(m_xOffsets) && y < std::ssize(m_yOffsets);
        return inside ? m_labels.valueAt(m_xOffsets[x] + m_yOffsets[y]) : 0;
    }

    [[nodiscard]] bool isOnOutline(int x, int y) const {
        const double label = at(x, y);
        for (int neighbor = 0; neighbor < 9; ++neighbor) {
            if (at(x + neighbor % 3 - 1, y + neighbor / 3 - 1) != label) {
                return true;
            }
        }
        return false;
    }

private:
    Array m_labels;
    std::vector<std::int64_t> m_xOffsets;
    std::vector<std::int64_t> m_yOffsets;
};

} // namespace

ColorMapping tableColorsOf(const ShownLayer& layer) {
    const ColorMapping& colors = layer.colorMapping.colors;
    return layer.depthCoding ? ColorMapping{.gamma = colors.gamma, .logarithmic = colors.logarithmic} : colors;
}

double fadeInFraction(const LookupTable& colors) {
    const QRgb lowest = colors.at(0);
    const bool startsBlack = std::max({qRed(lowest), qGreen(lowest), qBlue(lowest)}) < 16;
    return startsBlack ? 0.2 : 1.0 / 256;
}

double depthFraction(double depth, const Interval& range) {
    const double fraction = range.width() != 0 ? (depth - range.low) / range.width() : 0;
    return std::isnan(fraction) ? 0 : fraction;
}

void blendValues(QImage& image, const ShownLayer& layer, int longestSide) {
    const LookupTable colors(tableColorsOf(layer));
    const double fadeIn = fadeInFraction(colors);
    const DisplayBuffer values = layer.values->pixels(MemorySpace::Host, longestSide);
    const std::optional<DepthCoding>& coding = layer.depthCoding;
    const DisplayBuffer depths = coding ? coding->depths->pixels(MemorySpace::Host, longestSide) : DisplayBuffer();
    for (const DisplayBuffer& pixels : {values, coding ? depths : values}) {
        if (QSize(pixels.width, pixels.height) != image.size()) {
            throw std::logic_error("the layers of a picture differ in shape");
        }
    }
    const std::optional<LookupTable> hues = coding ? std::optional(LookupTable::depthHues()) : std::nullopt;
    const QRgb ground = layer.colorMapping.colors.inverted ? qRgb(255, 255, 255) : qRgb(0, 0, 0);
    std::int64_t index = -1;
    for (int row = 0; row < image.height(); ++row) {
        for (QRgb& pixel : pixelRow(image, row)) {
            const double fraction = layer.colorMapping.fractionOf(values.data.get()[++index]);
            if (std::isnan(fraction)) {
                continue;
            }
            QRgb color = colors.at(fraction);
            if (coding && hues) {
                const double brightness = qGreen(color) / 255.0;
                color = blended(ground, hues->at(depthFraction(depths.data.get()[index], coding->range)), brightness,
                                brightness);
            }
            const double opacity =
                layer.opacity * (layer.blending == Blending::Translucent ? std::min(1.0, fraction / fadeIn) : 1);
            pixel = blended(pixel, color, opacity, layer.blending == Blending::Additive ? 0 : opacity);
        }
    }
}

void blendLabels(QImage& image, const ShownLayer& layer, const ImagePlane& layout) {
    const UprightLabels labels(*layer.values, layout, image.size());
    const auto labelOf = [](const Segment& segment) { return static_cast<double>(segment.label); };
    for (int y = 0; y < image.height(); ++y) {
        const std::span<QRgb> row = pixelRow(image, y);
        for (int x = 0; x < image.width(); ++x) {
            const double label = labels.at(x, y);
            if (label == 0 || (layer.blending == Blending::LabelOutlines && !labels.isOnOutline(x, y))) {
                continue;
            }
            const auto segment = std::ranges::lower_bound(layer.segments, label, {}, labelOf);
            if (segment != layer.segments.end() && labelOf(*segment) == label) {
                row[x] = blended(row[x], segment->color.value_or(qRgb(255, 255, 255)), layer.opacity, layer.opacity);
            }
        }
    }
}

} // namespace raysum
