#pragma once

#include "core/display/DisplaySettings.h"
#include "core/geometry/ImagePlane.h"

#include <QRectF>
#include <QTransform>

namespace raysum {

/// Where an image lies in a view. Screen positions are in the view's logical pixels; data positions are
/// (column, row) of the result, with whole numbers at the pixels' centres.
class Viewport {
public:
    /// At a zoom of 1 the image takes `fill` of `area`, as far as its true aspect allows.
    Viewport(const ImagePlane& layout, const Zoom& zoom, const QRectF& area, double fill = 1);

    [[nodiscard]] const ImagePlane& layout() const { return m_layout; }
    [[nodiscard]] QRectF area() const { return m_area; }
    [[nodiscard]] QRectF imageRect() const { return m_imageRect; }
    [[nodiscard]] QRectF visibleRect() const { return m_imageRect & m_area; }
    [[nodiscard]] QTransform textureToScreen() const { return m_textureToScreen; }
    [[nodiscard]] double pixelsPerMm() const { return m_imageRect.width() / m_layout.horizontal().lengthMm(); }

    [[nodiscard]] QPointF toScreen(const QPointF& data) const;
    [[nodiscard]] QPointF toData(const QPointF& screen) const;

    /// Where a point of the volume, in mm from its centre, appears in a spatial image.
    [[nodiscard]] QPointF project(const Vec3& positionMm) const;
    [[nodiscard]] Vec3 positionMm(const QPointF& screen) const;

    /// The zoom that scales the image by `factor`, and moves what is now at `from` to `to`.
    [[nodiscard]] Zoom zoomed(double factor, const QPointF& from, const QPointF& to) const;

private:
    ImagePlane m_layout;
    Zoom m_zoom;
    QRectF m_area;
    QRectF m_imageRect;
    QTransform m_textureToScreen;
};

} // namespace raysum
