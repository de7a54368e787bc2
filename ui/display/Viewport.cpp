#include "ui/display/Viewport.h"

#include "core/NumberText.h"
#include "operations/display/Composite.h"

#include <algorithm>

namespace raysum {

Viewport::Viewport(const ImagePlane& layout, const Zoom& zoom, const QRectF& area, double fill)
    : m_layout(layout), m_zoom(zoom), m_area(area) {
    QSizeF size = area.size();
    if (layout.spatial) {
        size = QSizeF(layout.horizontal().lengthMm(), layout.vertical().lengthMm()).scaled(size, Qt::KeepAspectRatio);
    }
    // A volume that is one voxel thin is still an image.
    size = (size * fill * zoom.factor).expandedTo({1, 1});
    m_imageRect = {area.center() - QPointF(zoom.centerX * size.width(), zoom.centerY * size.height()), size};
    m_textureToScreen =
        uprightTransform(layout) * QTransform(size.width(), 0, 0, size.height(), m_imageRect.x(), m_imageRect.y());
}

QPointF Viewport::toScreen(const QPointF& data) const {
    return m_textureToScreen.map(QPointF((data.x() + 0.5) / static_cast<double>(m_layout.columns.count),
                                         (data.y() + 0.5) / static_cast<double>(m_layout.rows.count)));
}

QPointF Viewport::toData(const QPointF& screen) const {
    const QPointF texture = m_textureToScreen.inverted().map(screen);
    return {texture.x() * static_cast<double>(m_layout.columns.count) - 0.5,
            texture.y() * static_cast<double>(m_layout.rows.count) - 0.5};
}

QPointF Viewport::project(const Vec3& positionMm) const {
    return toScreen({m_layout.columns.indexAt(dot(positionMm, m_layout.columns.direction)),
                     m_layout.rows.indexAt(dot(positionMm, m_layout.rows.direction))});
}

Vec3 Viewport::positionMm(const QPointF& screen) const {
    const QPointF data = toData(screen);
    return m_layout.positionMm(data.x(), data.y());
}

Zoom Viewport::zoomed(double factor, const QPointF& from, const QPointF& to) const {
    const double total = std::clamp(m_zoom.factor * factor, Zoom::limits.low, Zoom::limits.high);
    const QPointF center = from - m_imageRect.topLeft() + (m_area.center() - to) * (m_zoom.factor / total);
    const auto fraction = [&](double part, double whole) {
        return roundedFor(std::clamp(part / whole, 0.0, 1.0), 0.1 / total);
    };
    return {roundedFor(total, total / 100), fraction(center.x(), m_imageRect.width()),
            fraction(center.y(), m_imageRect.height())};
}

} // namespace raysum
