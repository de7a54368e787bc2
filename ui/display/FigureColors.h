#pragma once

#include "operations/settings/FigureSettings.h"
#include "ui/display/AnnotationColors.h"

namespace raysum {

/// A clear figure gets the colours for a white page.
inline AnnotationColors annotationColorsOf(Theme theme, const std::optional<FigureBackground>& background) {
    if (!background) {
        return annotationColorsOf(theme);
    }
    const bool isBlack = background == FigureBackground::Black;
    AnnotationColors colors = annotationColorsOf(isBlack ? Theme::Dark : Theme::Light);
    colors.background = isBlack ? Qt::black : Qt::white;
    colors.text = isBlack ? Qt::white : Qt::black;
    colors.faint = isBlack ? QColor(0xcccccc) : QColor(0x333333);
    return colors;
}

/// For what lies over an image, whatever lies around it.
inline AnnotationColors insetColors() {
    return annotationColorsOf(Theme::Dark, FigureBackground::Black);
}

inline QColor backgroundColorOf(Theme theme, const std::optional<FigureBackground>& background, bool plain) {
    if (background == FigureBackground::Clear) {
        return {0, 0, 0, 0}; // Premultiplied, as OpenGL takes it.
    }
    return !background && plain && theme == Theme::Dark ? QColor(Qt::black)
                                                        : annotationColorsOf(theme, background).background;
}

} // namespace raysum
