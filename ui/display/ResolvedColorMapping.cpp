#include "ui/display/ResolvedColorMapping.h"

#include "operations/scan/ResolvedScan.h"
#include "ui/display/LookupTable.h"
#include "ui/display/Viewport.h"
#include "ui/model/XrayWindow.h"

#include <cmath>

namespace raysum {
namespace {

QSize trueAspectSize(const ImagePlane& layout) {
    const double finerMm = std::min(layout.columns.stepMm, layout.rows.stepMm);
    QSizeF size(layout.horizontal().lengthMm() / finerMm, layout.vertical().lengthMm() / finerMm);
    size *= std::min(1.0, PixelSize::longestSide / std::max(size.width(), size.height()));
    return size.toSize().expandedTo({1, 1});
}

} // namespace

ResolvedColorMapping resolveColorMapping(const DisplaySettings& display, const DisplayImage& displayImage,
                                         const Volume& volume) {
    ResolvedColorMapping colorMapping{display.window.value_or(displayImage.valueSample->autoWindow()), display.colors};
    const bool isXray = reductionOf(displayImage.request).mode == ProjectionMode::Xray;
    const bool lowIsWhite = volume.shownInverted || isXray; // As on film, bone is white.
    colorMapping.colors.logarithmic = isLogarithmic(display, isXray);
    colorMapping.colors.inverted = display.colors.inverted != lowIsWhite;
    return colorMapping;
}

QImage plainImage(const DisplayImage& displayImage, const ResolvedColorMapping& colorMapping) {
    const LookupTable colors(colorMapping.colors);
    QImage image(displayImage.pixels.width, displayImage.pixels.height, QImage::Format_RGB32);
    if (image.isNull()) {
        throw std::bad_alloc();
    }
    const float* value = displayImage.pixels.data.get();
    for (int row = 0; row < image.height(); ++row) {
        for (QRgb& pixel : std::span(reinterpret_cast<QRgb*>(image.scanLine(row)), image.width())) {
            const double fraction = (*value++ - colorMapping.window.low) / colorMapping.window.width();
            pixel = std::isnan(fraction) ? qRgb(0, 0, 0) : colors.at(fraction);
        }
    }
    image = image.transformed(uprightTransform(displayImage.layout));
    return displayImage.layout.spatial
               ? image.scaled(trueAspectSize(displayImage.layout), Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
               : image;
}

} // namespace raysum
