#include "operations/display/Composite.h"

#include "core/compute/HostImage.h"
#include "io/media/RasterWriter.h"
#include "operations/display/Blending.h"
#include "operations/display/DisplayImage.h"
#include "operations/display/XrayWindow.h"

#include <QImage>
#include <QTransform>

namespace raysum {
namespace {

constexpr int longestQtSide = 32767; // Of an image that Qt can turn and scale.

/// Stretching makes it no longer than the longest screenshot, unless the image has more pixels than that already.
QSize trueAspectSize(const ImagePlane& layout, const QImage& image) {
    const int longestSide = std::max({PixelSize::longestSide, image.width(), image.height()});
    const double finerMm = std::min(layout.columns.stepMm, layout.rows.stepMm);
    QSizeF size(layout.horizontal().lengthMm() / finerMm, layout.vertical().lengthMm() / finerMm);
    size *= std::min(1.0, longestSide / std::max(size.width(), size.height()));
    return size.toSize().expandedTo({1, 1});
}

} // namespace

double ResolvedColorMapping::logGain() const {
    constexpr double leastGain = 0.01; // Below it the curve is straight, and a shader's logarithm is too coarse.
    const double gain = colors.logOfValues ? window.width() / window.low : 0;
    return gain < leastGain ? 0 : gain;
}

double ResolvedColorMapping::fractionOf(double value) const {
    const double fraction = std::clamp((value - window.low) / window.width(), 0.0, 1.0);
    const double gain = logGain();
    return gain > 0 ? std::log1p(gain * fraction) / std::log1p(gain) : fraction;
}

ResolvedColorMapping resolveColorMapping(const DisplaySettings& display, const ValueSample& values,
                                         const ProjectionRequest& request, const VolumeInfo& volume) {
    ResolvedColorMapping colorMapping{display.window.value_or(values.autoWindow()), display.colors};
    const bool isXray = reductionOf(request).mode == ProjectionMode::Xray;
    const bool lowIsWhite = volume.shownInverted || isXray; // As on film, bone is white.
    // The shader holds the ratio of the ends as a float.
    const bool hasLogarithm = colorMapping.window.low > std::max(0.0, 1e-35 * colorMapping.window.high);
    colorMapping.colors.logOfValues = wantsLogOfValues(display, isXray) && hasLogarithm;
    colorMapping.colors.logarithmic = isLogarithmic(display, isXray) && !colorMapping.colors.logOfValues;
    colorMapping.colors.inverted = display.colors.inverted != lowIsWhite;
    return colorMapping;
}

QTransform uprightTransform(const ImagePlane& layout) {
    const QTransform transpose = layout.transposed ? QTransform(0, 1, 1, 0, 0, 0) : QTransform();
    return transpose * QTransform(layout.flippedX ? -1 : 1, 0, 0, layout.flippedY ? -1 : 1, layout.flippedX ? 1 : 0,
                                  layout.flippedY ? 1 : 0);
}

QImage composite(std::span<const ShownLayer> layers, const ImagePlane& layout) {
    const Shape shape =
        layers.empty() ? Shape{layout.rows.count, layout.columns.count} : layers.front().values->shape();
    const auto side = [](std::int64_t count) { return static_cast<int>(std::min<std::int64_t>(count, longestQtSide)); };
    QImage image(side(shape.at(1)), side(shape.at(0)), QImage::Format_RGB32);
    if (image.isNull()) {
        throw std::bad_alloc();
    }
    image.fill(Qt::black);
    for (const ShownLayer& layer : layers) {
        if (!isLabelMap(layer.blending)) {
            blendValues(image, layer, longestQtSide);
        }
    }
    image = image.transformed(uprightTransform(layout));
    if (layout.spatial) {
        image = image.scaled(trueAspectSize(layout, image), Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    }
    // After the stretching, which would blur their edges.
    for (const ShownLayer& layer : layers) {
        if (isLabelMap(layer.blending)) {
            blendLabels(image, layer, layout);
        }
    }
    return image;
}

void savePicture(const std::string& path, std::span<const ShownLayer> layers, const ImagePlane& layout,
                 const CommandInvocation& madeBy) {
    saveImage(path, composite(layers, layout), sharedCommandText(madeBy));
}

void savePicture(const std::string& path, const Image& values, const ImagePlane& layout,
                 const ResolvedColorMapping& colorMapping, const CommandInvocation& madeBy) {
    const ShownLayer layer{.values = ImagePtr(ImagePtr(), &values), .colorMapping = colorMapping}; // Only borrowed.
    savePicture(path, {&layer, 1}, layout, madeBy);
}

void saveSlicePicture(const std::string& path, const Volume& slice, const DisplaySettings& display,
                      const CommandInvocation& madeBy) {
    const AxisProjectionRequest request{Axis::Z, {0, 1}, {ProjectionMode::Max}};
    const HostImage image(slice.voxels.reshaped({slice.size().y, slice.size().x}));
    ValueSample sample = valueSampleOf(slice);
    if (sample.isFlat()) {
        sample = valueSampleOf(image, slice, request, nullptr);
    }
    savePicture(path, image, imagePlane(slice.geometry, request), resolveColorMapping(display, sample, request, slice),
                madeBy);
}

} // namespace raysum
