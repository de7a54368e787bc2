#pragma once

#include "core/display/DisplaySettings.h"

#include <QColor>

namespace raysum {

/// The colours of the views. Each thing that several views mark has one colour in all of them.
struct AnnotationColors {
    QColor background;
    QColor text;
    QColor faint;
    QColor ray;
    QColor slice;
    QColor point;
    QColor slab;
    QColor measure;
    QColor selection;
};

inline AnnotationColors annotationColorsOf(Theme theme) {
    if (theme == Theme::Light) {
        return {0xfbfcfd, 0x1d242c, 0x5f6b79, 0xe07b00, 0x0a90c4, 0xe0245e, 0x1f9d55, 0x9a5bf0, 0xe5484d};
    }
    return {0x0c0f13, 0xdfe5ec, 0x8e99a8, 0xffb340, 0x4cc9f0, 0xff5c8d, 0x6fdc8c, 0xc9a6ff, 0xff6b5e};
}

inline QColor faded(QColor color, float opacity) {
    color.setAlphaF(opacity);
    return color;
}

} // namespace raysum
