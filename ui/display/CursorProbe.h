#pragma once

#include "operations/display/DisplayImage.h"

#include <QPointF>
#include <QString>

namespace raysum {

/// The result's own value in the pixel that holds a (column, row). None outside the image.
std::optional<double> valueAt(const DisplayImage& image, const QPointF& data);

/// For a pixel of the image.
QString probedPlaceText(const ImageGeometry& volume, const DisplayImage& image, const QPointF& data);
/// Its value with the unit, and in a depth-coded image where the ray meets it.
QString probedValueText(const Volume& volume, const DisplayImage& image, const QPointF& data);

/// Where that pixel is, and its value. Empty outside the image, and for a preview.
QString readoutText(const Volume& volume, const DisplayImage& image, const QPointF& data);
QString spectrumReadoutText(const ImageGeometry& volume, const DisplayImage& spectrum, const QPointF& data);

/// How far apart two places of an image are.
QString distanceText(const DisplayImage& image, const QPointF& from, const QPointF& to);

} // namespace raysum
