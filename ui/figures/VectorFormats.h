#pragma once

#include <QColor>
#include <QPainter>

#include <functional>
#include <string>

namespace raysum {

struct VectorPage {
    QSize pixels;
    int dpi = 0;
    QColor background;
    std::string command; ///< For the metadata, as in a saved picture.
};

// Each gives a whole file of what `paint` draws, in pixels. Text stays text, and images are packed without loss.

QByteArray paintPdf(const VectorPage& page, const std::function<void(QPainter&)>& paint);
QByteArray paintSvg(const VectorPage& page, const std::function<void(QPainter&)>& paint);

} // namespace raysum
