#include "ui/picture/Colouring.h"

#include "core/options/Setup.h"
#include "ui/model/XrayLook.h"
#include "ui/picture/ColourTable.h"
#include "ui/picture/Viewport.h"

#include <cmath>

namespace raysum {
namespace {

QSize trueAspectSize(const PictureLayout& layout) {
    const double finerMm = std::min(layout.columns.stepMm, layout.rows.stepMm);
    QSizeF size(layout.horizontal().lengthMm() / finerMm, layout.vertical().lengthMm() / finerMm);
    size *= std::min(1.0, PixelSize::longestSide / std::max(size.width(), size.height()));
    return size.toSize().expandedTo({1, 1});
}

} // namespace

Colouring colouringOf(const Look& look, const Picture& picture, const Volume& volume) {
    Colouring colouring{look.window.value_or(picture.distribution->autoWindow()), look.shading};
    const bool isXray = reductionOf(picture.request).mode == Mode::Xray;
    const bool lowIsWhite = volume.shownInverted || isXray; // As on film, bone is white.
    colouring.shading.logarithmic = isLogarithmic(look, isXray);
    colouring.shading.inverted = look.shading.inverted != lowIsWhite;
    return colouring;
}

QImage plainImage(const Picture& picture, const Colouring& colouring) {
    const ColourTable colours(colouring.shading);
    QImage image(picture.pixels.width, picture.pixels.height, QImage::Format_RGB32);
    if (image.isNull()) {
        throw std::bad_alloc();
    }
    const float* value = picture.pixels.data.get();
    for (int row = 0; row < image.height(); ++row) {
        for (QRgb& pixel : std::span(reinterpret_cast<QRgb*>(image.scanLine(row)), image.width())) {
            const double fraction = (*value++ - colouring.window.low) / colouring.window.width();
            pixel = std::isnan(fraction) ? qRgb(0, 0, 0) : colours.at(fraction);
        }
    }
    image = image.transformed(uprightTransform(picture.layout));
    return picture.layout.spatial
               ? image.scaled(trueAspectSize(picture.layout), Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
               : image;
}

} // namespace raysum
