#include "ui/views/scene/VolumeRendering.h"

#include "operations/display/Blending.h"

#include <QPainter>

#include <cmath>

namespace raysum {
namespace {

/// A MIP of levels in the layer's colours, with premultiplied alpha.
QImage colored(QImage maxima, const Interval& range, const VolumeBlending& look) {
    const LookupTable colors(look.colorMapping.colors);
    const double fadeIn = fadeInFraction(colors);
    std::array<QRgb, highestMaximum + 1> table{};
    for (int step = 0; step <= highestMaximum; ++step) {
        const double fraction = look.colorMapping.fractionOf(range.low + range.width() * step / highestMaximum);
        const QRgb color = colors.at(fraction > 0 ? fraction : 0);
        const QColor opaque(color);
        // A channel covers the background by as much as it is bright, and so looks on black as in the other views.
        table.at(step) = look.blending == Blending::Additive
                             ? qRgba(opaque.red(), opaque.green(), opaque.blue(), opaque.value())
                             : qPremultiply(qRgba(opaque.red(), opaque.green(), opaque.blue(),
                                                  qRound(255 * std::min(1.0, fraction / fadeIn))));
    }
    for (QRgb& pixel : std::span(reinterpret_cast<QRgb*>(maxima.bits()), maxima.sizeInBytes() / sizeof(QRgb))) {
        pixel = qAlpha(pixel) == 0 ? 0 : table.at(maximumOf(pixel));
    }
    return maxima;
}

QImage blendRayCasts(const VolumeLayers& layers, const std::vector<QImage>& rayCasts) {
    if (layers.looks == std::vector{VolumeBlending()}) {
        return rayCasts.front();
    }
    QImage image = allocateImage(layers.parameters.front().size, QImage::Format_ARGB32_Premultiplied);
    image.fill(0);
    QPainter painter(&image);
    for (std::size_t index = 0; index < rayCasts.size(); ++index) {
        const VolumeRenderParameters& parameters = layers.parameters[index];
        const VolumeBlending& look = layers.looks[index];
        painter.setOpacity(look.opacity);
        painter.setCompositionMode(look.blending == Blending::Additive ? QPainter::CompositionMode_Plus
                                                                       : QPainter::CompositionMode_SourceOver);
        painter.drawImage(0, 0,
                          parameters.style == VolumeStyle::Maximum
                              ? colored(rayCasts[index], parameters.volume->range, look)
                              : rayCasts[index]);
    }
    painter.end();
    return image;
}

const QImage* rayCastOf(const VolumeRendering& rendering, const VolumeRenderParameters& parameters) {
    const auto index = std::ranges::find(rendering.layers.parameters, parameters) - rendering.layers.parameters.begin();
    return index < std::ssize(rendering.rayCasts) ? &rendering.rayCasts[index] : nullptr;
}

/// The colour of the nearest voxel's label at each point of a grid whose outer points are clear, so that surfaces
/// close.
std::vector<QRgb> sampleLabelColors(const Volume& labels, const std::vector<Segment>& segments, const Size3& size) {
    std::vector<QRgb> colors(elementCount(shapeOf(size)));
    const auto offsetOf = [&](Axis axis, std::int64_t index) {
        return indexOfPixel(index - 1, size[axis] - 2, labels.size()[axis]) * labels.strides()[axis];
    };
    std::vector<std::int64_t> columns;
    for (std::int64_t x = 1; x < size.x - 1; ++x) {
        columns.push_back(offsetOf(Axis::X, x));
    }
    const auto colorOf = [&](std::int64_t label) -> QRgb {
        const auto segment = std::ranges::lower_bound(segments, label, {}, &Segment::label);
        return segment != segments.end() && segment->label == label ? segment->color.value_or(~0U) : 0;
    };
    visitScalarType(labels.type, [&]<typename T>(T) {
        for (std::int64_t z = 1; z < size.z - 1; ++z) {
            for (std::int64_t y = 1; y < size.y - 1; ++y) {
                const auto row = labels.voxels.as<T>().subspan(offsetOf(Axis::Z, z) + offsetOf(Axis::Y, y));
                std::ranges::transform(columns, &colors[(z * size.y + y) * size.x + 1], [&](std::int64_t x) {
                    return row[x] == 0 ? 0 : colorOf(static_cast<std::int64_t>(row[x]));
                });
            }
        }
    });
    return colors;
}

RenderVolume makeLabelRenderVolume(const Volume& labels, const std::vector<Segment>& segments) {
    constexpr std::int64_t longestSide = 160;
    Size3 size;
    Vec3 extentMm;
    for (const Axis axis : allAxes) {
        const std::int64_t count = std::min(labels.size()[axis], longestSide);
        size[axis] = count + 2;
        extentMm[axis] = static_cast<double>(labels.size()[axis] * (count + 1)) * labels.spacingMm()[axis] /
                         static_cast<double>(count);
    }
    const std::vector<QRgb> colors = sampleLabelColors(labels, segments, size);
    Array levels({size.z, size.y, size.x, 4}, ScalarType::UInt8);
    const std::span<std::uint8_t> bytes = levels.as<std::uint8_t>();
    std::ranges::fill(bytes, 0);
    for (std::int64_t index = 0; index < std::ssize(colors); ++index) {
        const QRgb color = colors[index];
        // Clear neighbours get the colour too, or interpolation would darken the surface.
        for (int neighbor = 0; color != 0 && neighbor < 27; ++neighbor) {
            const std::int64_t at =
                index + ((neighbor / 9 - 1) * size.y + neighbor / 3 % 3 - 1) * size.x + neighbor % 3 - 1;
            if (at == index || colors[at] == 0) {
                std::ranges::copy(std::array{qRed(color), qGreen(color), qBlue(color), at == index ? 255 : 0},
                                  &bytes[4 * at]);
            }
        }
    }
    return {.levels = levels, .range = {0, 1}, .extentMm = extentMm};
}

} // namespace

void VolumeLayers::add(const ShownVolume& layer, const ImageGeometry& base, VolumeRenderParameters camera) {
    camera.volume = layer.renderVolume;
    VolumeBlending look{layer.blending, layer.opacity, {}};
    if (layer.blending != Blending::Opaque) {
        camera.preset = VolumePreset::General;
        camera.style = isLabelMap(layer.blending) ? VolumeStyle::Colors : VolumeStyle::Maximum;
    }
    if (camera.style == VolumeStyle::Maximum) {
        look.colorMapping = layer.colorMapping;
    }
    if (layer.blending == Blending::LabelOutlines) {
        look.opacity *= 0.6; // They are solid here, and must not hide what they outline.
    }
    if (layer.blending == Blending::Translucent) {
        const ImageGeometry& own = layer.volume->geometry;
        const auto inBase = [&](const Vec3& positionMm) {
            return base.indexToVolume(base.worldToIndex(own.indexToWorld(own.volumeToIndex(positionMm))));
        };
        camera.centerMm = inBase({});
        for (const Axis axis : allAxes) {
            camera.axes[axis] = inBase(unitVector(axis)) - camera.centerMm;
        }
    }
    parameters.push_back(std::move(camera));
    looks.push_back(look);
}

bool needsRayCast(const VolumeLayers& layers, const VolumeRendering& before) {
    return std::ranges::any_of(layers.parameters,
                               [&](const VolumeRenderParameters& each) { return rayCastOf(before, each) == nullptr; });
}

VolumeRendering renderVolumes(OffscreenRenderer& renderer, const VolumeLayers& layers, const VolumeRendering& before,
                              const Progress& progress) {
    VolumeRendering rendering{layers, {}, {}};
    for (std::size_t index = 0; index < layers.parameters.size(); ++index) {
        const QImage* kept = rayCastOf(before, layers.parameters[index]);
        const Progress ofLayer =
            progress ? partOf(progress, static_cast<std::int64_t>(index), std::ssize(layers.parameters)) : progress;
        rendering.rayCasts.push_back(kept != nullptr ? *kept : renderer.capture(layers.parameters, index, ofLayer));
    }
    if (!layers.isEmpty()) {
        rendering.image = blendRayCasts(layers, rendering.rayCasts);
    }
    return rendering;
}

const std::shared_ptr<const RenderVolume>& LabelRenderVolume::of(const ShownVolume& labels) {
    if (m_labels.lock() != labels.volume || m_segments != labels.segments) {
        m_volume = std::make_shared<const RenderVolume>(makeLabelRenderVolume(*labels.volume, labels.segments));
        m_labels = labels.volume;
        m_segments = labels.segments;
    }
    return m_volume;
}

} // namespace raysum
