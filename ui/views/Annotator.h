#pragma once

#include "ui/picture/ColourTable.h"
#include "ui/picture/Ink.h"
#include "ui/picture/Viewport.h"

#include <QPainter>

namespace raysum {

/// Draws the marks and the text that views put over their pictures.
class Annotator {
public:
    Annotator(QPainter& painter, const Ink& ink);

    [[nodiscard]] QPainter& painter() const { return m_painter; }
    [[nodiscard]] const Ink& ink() const { return m_ink; }

    /// `alignment` says which part of the text lies at `anchor`.
    void text(const QPointF& anchor, Qt::Alignment alignment, const QString& text, const QColor& colour) const;

    /// Text on a backing, so that it can be read over any picture.
    void label(const QPointF& anchor, Qt::Alignment alignment, const QString& text, const QColor& colour) const;

    void line(const QLineF& line, const QColor& colour, double width = 1, Qt::PenStyle style = Qt::SolidLine) const;
    void arrow(const QLineF& line, const QColor& colour, double width = 1) const;
    void polygon(const QPolygonF& corners, const QColor& outline, const QColor& fill = Qt::transparent) const;

    /// Has a gap wherever a point is NaN.
    void curve(const QPolygonF& points, const QColor& colour, double width) const;
    void dot(const QPointF& centre, const QColor& colour) const;
    void ring(const QPointF& centre, const QColor& colour) const;

    void heading(const QRectF& view, const QString& title, const QString& detail) const;
    void colourBar(const QRectF& bar, const ColourTable& colours, const Interval& window, const QString& title) const;
    void scaleBar(const Viewport& viewport) const;
    void orientationLetters(const Viewport& viewport) const;

    /// The centre of a label, moved by a line where it would meet an orientation letter.
    [[nodiscard]] QPointF clearOfLetters(const Viewport& viewport, QPointF centre, const QString& text) const;

private:
    [[nodiscard]] QRectF textRect(const QPointF& anchor, Qt::Alignment alignment, const QString& text) const;

    QPainter& m_painter;
    Ink m_ink;
};

} // namespace raysum
