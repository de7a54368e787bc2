#pragma once

#include "ui/figures/FigureSize.h"

#include <QMarginsF>

namespace raysum {

/// Where the panels of a sheet and their annotations lie, in logical pixels.
class SheetLayout {
public:
    /// `extent` holds the image of each panel, in mm. `legendWidth` is that in a sheet of some width.
    SheetLayout(const CaptureSettings& capture, QSizeF extent, std::function<double(double)> legendWidth);

    [[nodiscard]] LayoutRoom room() const;
    [[nodiscard]] double fittedHeight(double width) const;
    void resize(QSizeF size);

    [[nodiscard]] bool shows(Annotation annotation) const { return m_annotations.testFlag(annotation); }
    /// What a panel has over its own image, but for a caption.
    [[nodiscard]] Annotations insetsOf(int panel, bool turns) const;

    [[nodiscard]] double width() const { return m_width; }
    /// Around all cells.
    [[nodiscard]] QRectF grid() const { return m_grid; }
    [[nodiscard]] QRectF cell(int panel) const;
    /// In the middle of its cell, at the scale that all share.
    [[nodiscard]] QRectF imageRect(int panel, QSizeF extent) const;
    /// The legend goes to its right.
    [[nodiscard]] QRectF legendArea() const;

private:
    [[nodiscard]] bool hasOutside(Annotation annotation) const { return !m_plain && shows(annotation); }
    [[nodiscard]] QMarginsF margins(double width) const;
    /// Between the cells, with room for a caption.
    [[nodiscard]] QSizeF gap() const;
    [[nodiscard]] QSizeF gridSize(QSizeF cell) const;

    Annotations m_annotations;
    bool m_plain;
    int m_count;
    int m_columns;
    int m_rows;
    QSizeF m_extent;
    std::function<double(double)> m_legendWidth;
    double m_width = 0;
    QSizeF m_cell;
    QRectF m_grid;
};

} // namespace raysum
