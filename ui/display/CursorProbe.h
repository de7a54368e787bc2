#pragma once

#include "operations/display/DisplayImage.h"

#include <QPointF>
#include <QString>

namespace raysum {

/// The result's own value in the pixel that holds a (column, row). None outside the picture.
std::optional<double> valueAt(const DisplayImage& displayImage, const QPointF& data);

/// Where that pixel is, and its value. Empty outside the picture, and for a preview.
QString readoutText(const Volume& volume, const DisplayImage& displayImage, const QPointF& data);

/// How far apart two places of a picture are.
QString distanceText(const DisplayImage& displayImage, const QPointF& from, const QPointF& to);

} // namespace raysum
