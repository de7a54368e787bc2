#pragma once

#include "operations/display/Composite.h"
#include "operations/display/LookupTable.h"
#include "operations/settings/FigureSettings.h"
#include "ui/display/AnnotationColors.h"
#include "ui/display/Viewport.h"

#include <QPainter>

namespace raysum {

struct ScaleBar {
    double length = 0; ///< In logical pixels.
    QString text;
};

/// A round length that suits a picture of that width.
ScaleBar scaleBarOf(double pixelsPerMm, double width, bool calibrated);
/// With the magnification of a fan or a cone, it holds at the isocentre and says so.
ScaleBar scaleBarOf(const Viewport& viewport, double width, const std::optional<QPointF>& magnification);

/// Call it before drawing an image: in a PDF that would take the opacity of the last brush.
void resetOpacity(QPainter& painter);

/// Draws the marks and the text that views put over their images.
class AnnotationPainter {
public:
    /// A figure may have `chosen` its annotations. Headings, scale bars and letters that it has not are left out.
    AnnotationPainter(QPainter& painter, const AnnotationColors& colors, std::optional<Annotations> chosen = {});

    [[nodiscard]] static QFont font();
    [[nodiscard]] QPainter& painter() const { return m_painter; }
    [[nodiscard]] const AnnotationColors& colors() const { return m_colors; }
    [[nodiscard]] bool hasChoice() const { return m_chosen.has_value(); }
    [[nodiscard]] bool shows(Annotation annotation) const { return !m_chosen || m_chosen->testFlag(annotation); }

    [[nodiscard]] QString elided(const QString& text, double width) const;

    /// `alignment` says which part of the text lies at `anchor`.
    void text(const QPointF& anchor, Qt::Alignment alignment, const QString& text, const QColor& color) const;

    /// Text on a backing, so that it can be read over any image.
    void label(const QPointF& anchor, Qt::Alignment alignment, const QString& text, const QColor& color) const;

    void line(const QLineF& line, const QColor& color, double width = 1, Qt::PenStyle style = Qt::SolidLine) const;
    void arrow(const QLineF& line, const QColor& color, double width = 1) const;
    void polygon(const QPolygonF& corners, const QColor& outline, const QColor& fill = Qt::transparent) const;
    /// Without antialiasing, which is slow for a noisy curve. The line that curve() draws covers the edge.
    void areaUnder(const QPolygonF& curve, const QColor& fill) const;

    /// Has a gap wherever a point is NaN.
    void curve(const QPolygonF& points, const QColor& color, double width) const;
    void dot(const QPointF& center, const QColor& color) const;
    void ring(const QPointF& center, const QColor& color) const;

    void heading(const QRectF& view, const QString& title, const QString& detail) const;
    void colorBar(const QRectF& bar, const LookupTable& colors, const ResolvedColorMapping& mapping,
                  const QString& title) const;
    void scaleBar(const QPointF& start, const ScaleBar& bar) const;
    /// Below the viewport's area.
    void scaleBar(const Viewport& viewport, const std::optional<QPointF>& magnification = std::nullopt) const;
    void orientationLetters(const Viewport& viewport) const;

    /// The centre of a label, moved by a line where it would meet an orientation letter.
    [[nodiscard]] QPointF clearOfLetters(const Viewport& viewport, QPointF center, const QString& text) const;

private:
    [[nodiscard]] QRectF textRect(const QPointF& anchor, Qt::Alignment alignment, const QString& text) const;

    QPainter& m_painter;
    AnnotationColors m_colors;
    std::optional<Annotations> m_chosen;
};

} // namespace raysum
