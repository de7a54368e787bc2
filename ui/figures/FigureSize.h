#pragma once

#include "ui/figures/Figure.h"

namespace raysum {

/// The room that a layout wants, in logical pixels.
struct LayoutRoom {
    QSize tightest; ///< Text of a given point size shrinks only where this would not fit.
    QSize smallest; ///< Without a point size, text has its size on the screen from here
    QSize roomy;    ///< up to here, and is in proportion beyond them.
};

/// How large a figure is, and how large it is drawn.
struct FigureSize {
    QSize pixels;
    double scale = 1;     ///< Pixels for each logical one.
    double reduction = 1; ///< Below 1 for a preview.
    QString warning;

    [[nodiscard]] QSize drawnPixels() const { return (pixels * reduction).expandedTo({1, 1}); }
    [[nodiscard]] double drawnScale() const { return scale * reduction; }
};

/// Throws UsageError for a width or a height with too few or too many pixels.
void requireSidesInLimits(const FigureSettings& figure);

/// Pixels for each logical one, where the size of the text follows that of the picture.
double proportionalScale(QSize pixels, const LayoutRoom& room);
/// The same, but with the figure's point size if it has one.
double figureScale(const FigureSettings& figure, QSize pixels, const LayoutRoom& room);

/// `fittedHeight` gives the logical height for a logical width. It serves where only a width is given, and for a
/// `defaultSize` with no height. Throws UsageError.
FigureSize figureSizeOf(const FigureRequest& request, PixelSize defaultSize, const LayoutRoom& room,
                        const std::function<double(double)>& fittedHeight);

/// For a view that is drawn into so many pixels, with the annotations and the background of `capture`.
RenderTarget figureTarget(const CaptureSettings& capture, QSize pixels, double scale, const Progress& progress);

} // namespace raysum
