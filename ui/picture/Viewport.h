#pragma once

#include "core/display/Look.h"
#include "core/display/PictureLayout.h"

#include <QRectF>
#include <QTransform>

namespace raysum {

/// From fractions of a result's columns and rows to fractions of the picture's shown width and height.
QTransform uprightTransform(const PictureLayout& layout);

/// Where a picture lies in a view. Screen positions are in the view's logical pixels; data positions are
/// (column, row) of the result, with whole numbers at the pixels' centres.
class Viewport {
public:
    /// At a zoom of 1 the picture takes `fill` of `area`, as far as its true aspect allows.
    Viewport(const PictureLayout& layout, const Zoom& zoom, const QRectF& area, double fill = 1);

    [[nodiscard]] const PictureLayout& layout() const { return m_layout; }
    [[nodiscard]] QRectF area() const { return m_area; }
    [[nodiscard]] QRectF pictureRect() const { return m_pictureRect; }
    [[nodiscard]] QRectF visibleRect() const { return m_pictureRect & m_area; }
    [[nodiscard]] QTransform textureToScreen() const { return m_textureToScreen; }
    [[nodiscard]] double pixelsPerMm() const { return m_pictureRect.width() / m_layout.horizontal().lengthMm(); }

    [[nodiscard]] QPointF toScreen(const QPointF& data) const;
    [[nodiscard]] QPointF toData(const QPointF& screen) const;

    /// Where a point of the volume, in mm from its centre, appears in a spatial picture.
    [[nodiscard]] QPointF project(const Vec3& positionMm) const;
    [[nodiscard]] Vec3 positionMm(const QPointF& screen) const;

    /// The zoom that scales the picture by `factor`, and moves what is now at `from` to `to`.
    [[nodiscard]] Zoom zoomed(double factor, const QPointF& from, const QPointF& to) const;

private:
    PictureLayout m_layout;
    Zoom m_zoom;
    QRectF m_area;
    QRectF m_pictureRect;
    QTransform m_textureToScreen;
};

} // namespace raysum
