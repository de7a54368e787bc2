#pragma once

#include <QImage>

#include <functional>

namespace raysum {

/// A transparent image for annotations, which knows the rows that have changed. Any one thread may draw it.
class AnnotationOverlay {
public:
    /// `paint` works in logical pixels, each of which is `scale` of the image's.
    void redraw(QSize size, double scale, const std::function<void(QPainter&)>& paint);

    [[nodiscard]] const QImage& image() const { return m_image; }

    /// The band of whole rows that has changed since the last call.
    [[nodiscard]] QRect takeChange() { return std::exchange(m_change, {}); }

private:
    QImage m_image;
    QImage m_before;
    QRect m_change;
};

} // namespace raysum
