#include "ui/rendering/AnnotationOverlay.h"

#include <QPainter>

#include <cstring>

namespace raysum {
namespace {

QRect differingRows(const QImage& a, const QImage& b) {
    const auto same = [&](int row) { return std::memcmp(a.scanLine(row), b.scanLine(row), a.bytesPerLine()) == 0; };
    int begin = 0;
    int end = a.height();
    while (begin < end && same(begin)) {
        ++begin;
    }
    while (end > begin && same(end - 1)) {
        --end;
    }
    return {0, begin, a.width(), end - begin};
}

} // namespace

void AnnotationOverlay::redraw(QSize size, double scale, const std::function<void(QPainter&)>& paint) {
    m_image.swap(m_before);
    if (m_image.size() != size) {
        m_image = QImage(size, QImage::Format_ARGB32_Premultiplied);
    }
    m_image.fill(0);
    QPainter painter(&m_image);
    painter.scale(scale, scale);
    paint(painter);
    painter.end();
    if (m_image.size() != m_before.size()) {
        m_change = m_image.rect();
    } else if (const QRect rows = differingRows(m_image, m_before); !rows.isEmpty()) {
        m_change |= rows;
    }
}

} // namespace raysum
