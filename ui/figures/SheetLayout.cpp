#include "ui/figures/SheetLayout.h"

#include "ui/views/Legend.h"

#include <algorithm>
#include <utility>

namespace raysum {
namespace {

constexpr double captionHeight = 19;
constexpr double sheetPadding = 6;

/// Rays and slice lines in every panel would hide what differs between them.
constexpr Annotations defaultSheetAnnotations{Annotation::ScaleBar, Annotation::ColorBar, Annotation::Orientation,
                                              Annotation::Title};

} // namespace

SheetLayout::SheetLayout(const CaptureSettings& capture, QSizeF extent, std::function<double(double)> legendWidth)
    : m_annotations(capture.figure.annotations.value_or(capture.plain ? Annotations() : defaultSheetAnnotations)),
      m_plain(capture.plain), m_count(*capture.figure.sheet.count),
      m_columns(std::min(m_count, capture.figure.sheet.columns.value_or(m_count))),
      m_rows((m_count + m_columns - 1) / m_columns), m_extent(extent.expandedTo({extent.height() / 4, 0})),
      m_legendWidth(std::move(legendWidth)) {}

QMarginsF SheetLayout::margins(double width) const {
    if (m_plain) {
        return {};
    }
    return {sheetPadding, sheetPadding + (shows(Annotation::Title) ? captionHeight : 0),
            shows(Annotation::ColorBar) ? m_legendWidth(width) : sheetPadding,
            shows(Annotation::ScaleBar) ? 28 : sheetPadding};
}

QSizeF SheetLayout::gap() const {
    return {4, 4 + (hasOutside(Annotation::Title) ? captionHeight : 0)};
}

QSizeF SheetLayout::gridSize(QSizeF cell) const {
    return QSizeF(m_columns * (cell.width() + gap().width()), m_rows * (cell.height() + gap().height())) - gap();
}

LayoutRoom SheetLayout::room() const {
    const QSize tightest = gridSize({44, 44}).grownBy(margins(300)).toSize();
    const QSize smallest = gridSize({90, 60}).grownBy(margins(300)).toSize();
    return {tightest, smallest, smallest.expandedTo({1200, 0})};
}

double SheetLayout::fittedHeight(double width) const {
    const QMarginsF around = margins(width);
    const double cellWidth =
        std::max(1.0, width - around.left() - around.right() - gridSize({0, 0}).width()) / m_columns;
    const double height = gridSize(m_extent * (cellWidth / m_extent.width())).height();
    return around.top() + std::max(height, hasOutside(Annotation::ColorBar) ? Legend::leastHeight : 1) +
           around.bottom();
}

void SheetLayout::resize(QSizeF size) {
    m_width = size.width();
    const QRectF area = QRectF({}, size).marginsRemoved(margins(m_width));
    const QSizeF forCells = (area.size() - gridSize({0, 0})).expandedTo({1, 1});
    m_cell = m_extent.scaled(forCells.width() / m_columns, forCells.height() / m_rows, Qt::KeepAspectRatio);
    m_grid = {{}, gridSize(m_cell)};
    m_grid.moveCenter(area.center());
}

Annotations SheetLayout::insetsOf(int panel, bool turns) const {
    Annotations insets;
    insets.setFlag(Annotation::Marks, shows(Annotation::Marks));
    insets.setFlag(Annotation::Rulers, shows(Annotation::Rulers));
    insets.setFlag(Annotation::Orientation, shows(Annotation::Orientation) && (turns || panel == 0));
    insets.setFlag(Annotation::ScaleBar, m_plain && shows(Annotation::ScaleBar) && panel == (m_rows - 1) * m_columns);
    insets.setFlag(Annotation::ColorBar, m_plain && shows(Annotation::ColorBar) && panel == m_count - 1);
    return insets;
}

QRectF SheetLayout::cell(int panel) const {
    const QSizeF pitch = m_cell + gap();
    const int row = panel / m_columns;
    return {m_grid.topLeft() + QPointF(panel % m_columns * pitch.width(), row * pitch.height()), m_cell};
}

QRectF SheetLayout::imageRect(int panel, QSizeF extent) const {
    QRectF image({}, extent * (m_cell.width() / m_extent.width()));
    image.moveCenter(cell(panel).center());
    return image;
}

QRectF SheetLayout::legendArea() const {
    QRectF area(0, 0, m_grid.width(), std::clamp(m_grid.height(), Legend::leastHeight, 320.0));
    area.moveCenter(m_grid.center());
    return area;
}

} // namespace raysum
