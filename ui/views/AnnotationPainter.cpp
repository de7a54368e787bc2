#include "ui/views/AnnotationPainter.h"

#include "ui/display/Formatting.h"

#include <QObject>
#include <QPainterStateGuard>

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

constexpr int textPixels = 12;

/// Beside the image where there is room, and otherwise on it.
std::array<QPointF, 4> letterPlaces(const Viewport& viewport) {
    const QRectF frame = viewport.imageRect().adjusted(-14, -12, 14, 12) & viewport.area().adjusted(13, 11, -13, -11);
    const QPointF middle = frame.center();
    return {{{frame.left(), middle.y()},
             {frame.right(), middle.y()},
             {middle.x(), frame.top()},
             {middle.x(), frame.bottom()}}};
}

/// For a window above 0: powers of ten, with their doubles and halves where there is room.
std::vector<double> logarithmicTicks(const Interval& window, int mostCount) {
    const double decades = std::log10(window.high / window.low);
    const int stride = qCeil(decades / mostCount);
    std::vector<double> ticks;
    for (int power = qFloor(std::log10(window.low)); power <= std::log10(window.high); power += stride) {
        for (const double factor : 3 * decades <= mostCount ? std::vector{1.0, 2.0, 5.0} : std::vector{1.0}) {
            if (const double value = factor * std::pow(10.0, power); value >= window.low && value <= window.high) {
                ticks.push_back(value);
            }
        }
    }
    return ticks;
}

} // namespace

ScaleBar scaleBarOf(double pixelsPerMm, double width, bool calibrated) {
    const double lengthMm = roundStep(std::min(60.0, width / 5) / pixelsPerMm);
    return {lengthMm * pixelsPerMm, lengthText(lengthMm, calibrated)};
}

ScaleBar scaleBarOf(const Viewport& viewport, double width, const std::optional<QPointF>& magnification) {
    const QPointF factors = magnification.value_or(QPointF(1, 1));
    const double pixelsPerMm = viewport.pixelsPerMm() * (viewport.layout().transposed ? factors.y() : factors.x());
    const ScaleBar bar = scaleBarOf(pixelsPerMm, width, viewport.layout().horizontal().calibrated);
    return {bar.length, magnification ? QObject::tr("%1 at the isocentre").arg(bar.text) : bar.text};
}

AnnotationPainter::AnnotationPainter(QPainter& painter, const AnnotationColors& colors,
                                     std::optional<Annotations> chosen)
    : m_painter(painter), m_colors(colors), m_chosen(chosen) {
    painter.setFont(font());
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
}

QFont AnnotationPainter::font() {
    QFont font;
    font.setPixelSize(textPixels);
    // Hinted widths would change with the scale of an export, and coloured fringes do not belong in a figure.
    font.setHintingPreference(QFont::PreferVerticalHinting);
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    return font;
}

QString AnnotationPainter::elided(const QString& text, double width) const {
    return QFontMetricsF(m_painter.font()).elidedText(text, Qt::ElideRight, width);
}

QRectF AnnotationPainter::textRect(const QPointF& anchor, Qt::Alignment alignment, const QString& text) const {
    const QFontMetricsF metrics(m_painter.font());
    const QSizeF size(metrics.horizontalAdvance(text), metrics.height());
    const auto share = [alignment](Qt::AlignmentFlag first, Qt::AlignmentFlag last) {
        return 0.5 - (alignment.testFlag(first) ? 0.5 : 0) + (alignment.testFlag(last) ? 0.5 : 0);
    };
    return {anchor - QPointF(share(Qt::AlignLeft, Qt::AlignRight) * size.width(),
                             share(Qt::AlignTop, Qt::AlignBottom) * size.height()),
            size};
}

void AnnotationPainter::text(const QPointF& anchor, Qt::Alignment alignment, const QString& text,
                             const QColor& color) const {
    m_painter.setPen(color);
    m_painter.drawText(textRect(anchor, alignment, text).topLeft() + QPointF(0, m_painter.fontMetrics().ascent()),
                       text);
}

void resetOpacity(QPainter& painter) {
    painter.setBrush(Qt::black);
}

void AnnotationPainter::label(const QPointF& anchor, Qt::Alignment alignment, const QString& text,
                              const QColor& color) const {
    m_painter.setPen(Qt::NoPen);
    m_painter.setBrush(faded(m_colors.background, 0.78F));
    m_painter.drawRoundedRect(textRect(anchor, alignment, text).adjusted(-4, -1, 4, 1), 3, 3);
    this->text(anchor, alignment, text, color);
}

void AnnotationPainter::line(const QLineF& line, const QColor& color, double width, Qt::PenStyle style) const {
    m_painter.setPen(QPen(color, width, style, Qt::FlatCap));
    m_painter.drawLine(line);
}

void AnnotationPainter::arrow(const QLineF& line, const QColor& color, double width) const {
    const double headLength = 4 + 3 * width;
    if (line.length() <= headLength) {
        return;
    }
    const QPointF along = (line.p2() - line.p1()) / line.length() * headLength;
    const QPointF across = QPointF(-along.y(), along.x()) * 0.42;
    const QPointF neck = line.p2() - along;
    this->line({line.p1(), neck}, color, width);
    polygon(QPolygonF({line.p2(), neck + across, neck - across}), Qt::transparent, color);
}

void AnnotationPainter::polygon(const QPolygonF& corners, const QColor& outline, const QColor& fill) const {
    m_painter.setPen(outline.alpha() == 0 ? QPen(Qt::NoPen) : QPen(outline, 1));
    m_painter.setBrush(fill.alpha() == 0 ? QBrush() : QBrush(fill));
    m_painter.drawPolygon(corners);
}

void AnnotationPainter::areaUnder(const QPolygonF& curve, const QColor& fill) const {
    line({curve.first(), curve.last()}, fill); // It smooths the one edge that the curve leaves bare.
    const QPainterStateGuard guard(&m_painter);
    m_painter.setRenderHint(QPainter::Antialiasing, false);
    polygon(curve, Qt::transparent, fill);
}

void AnnotationPainter::curve(const QPolygonF& points, const QColor& color, double width) const {
    // Qt strokes separate lines many times faster than one long path.
    m_painter.setPen(QPen(color, width, Qt::SolidLine, Qt::SquareCap));
    for (qsizetype index = 1; index < points.size(); ++index) {
        if (const QLineF piece(points[index - 1], points[index]); !std::isnan(piece.length())) {
            m_painter.drawLine(piece);
        }
    }
}

void AnnotationPainter::dot(const QPointF& center, const QColor& color) const {
    m_painter.setPen(QPen(faded(color, 0.35F), 6));
    m_painter.setBrush(color);
    m_painter.drawEllipse(center, 4, 4);
}

void AnnotationPainter::ring(const QPointF& center, const QColor& color) const {
    m_painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {QPen(faded(Qt::black, 0.5F), 3.5), QPen(color, 1.8)}) {
        m_painter.setPen(pen);
        m_painter.drawEllipse(center, 5, 5);
    }
}

void AnnotationPainter::heading(const QRectF& view, const QString& title, const QString& detail) const {
    if (!shows(Annotation::Title)) {
        return;
    }
    const QFont regular = m_painter.font();
    QFont bold = regular;
    bold.setWeight(QFont::DemiBold);
    const QPointF start = view.topLeft() + QPointF(12, 15);
    m_painter.setFont(bold);
    text(start, Qt::AlignLeft, title, m_colors.text);
    const double indent = QFontMetricsF(bold).horizontalAdvance(title) + 10;
    m_painter.setFont(regular);
    text(start + QPointF(indent, 0), Qt::AlignLeft,
         QFontMetricsF(regular).elidedText(detail, Qt::ElideRight, view.width() - indent - 20), m_colors.faint);
}

void AnnotationPainter::colorBar(const QRectF& bar, const LookupTable& colors, const ResolvedColorMapping& mapping,
                                 const QString& title) const {
    QImage strip(1, 256, QImage::Format_RGB32);
    for (int row = 0; row < strip.height(); ++row) {
        strip.setPixel(0, row, colors.at(1 - row / (strip.height() - 1.0)));
    }
    resetOpacity(m_painter);
    m_painter.drawImage(bar, strip);
    polygon(bar, faded(m_colors.faint, 0.5F));

    const Interval& window = mapping.window;
    int mostTicks = std::clamp(static_cast<int>(bar.height() / 36), 2, 8);
    while (mostTicks < 5 && roundValues(window, mostTicks).size() < 2) { // One tick gives no scale.
        ++mostTicks;
    }
    const bool spansDecades = mapping.logGain() > 4;
    const std::vector<double> ticks =
        spansDecades ? logarithmicTicks(window, mostTicks) : roundValues(window, mostTicks);
    // A narrow window far from 0 would need more digits than there is room for.
    const double offset = !ticks.empty() && std::abs(window.middle()) > 500 * window.width() ? ticks.front() : 0;
    for (const double value : ticks) {
        const double step = spansDecades ? value : roundStep(window.width() / mostTicks);
        const double y = bar.bottom() - mapping.fractionOf(value) * bar.height();
        line({bar.right(), y, bar.right() + 3, y}, m_colors.faint);
        text({bar.right() + 6, y}, Qt::AlignLeft,
             (offset == 0 ? "" : "+") + tickText(std::round((value - offset) / step) * step, step), m_colors.faint);
    }
    const QString fullTitle =
        offset == 0 ? title : QObject::tr("%1, from %2").arg(title, valueText(offset, ScalarType::Float64));

    const QPainterStateGuard guard(&m_painter);
    m_painter.translate(bar.left() - 3, bar.center().y());
    m_painter.rotate(-90);
    text({}, Qt::AlignBottom, elided(fullTitle, bar.height() + 40), m_colors.faint);
}

void AnnotationPainter::scaleBar(const QPointF& start, const ScaleBar& bar) const {
    if (shows(Annotation::ScaleBar)) {
        const QPointF end = start + QPointF(bar.length, 0);
        line({start, end}, m_colors.text, 3);
        text(end + QPointF(7, 0), Qt::AlignLeft, bar.text, m_colors.text);
    }
}

void AnnotationPainter::scaleBar(const Viewport& viewport, const std::optional<QPointF>& magnification) const {
    const QRectF area = viewport.area();
    scaleBar({area.left(), area.bottom() + 14}, scaleBarOf(viewport, area.width(), magnification));
}

void AnnotationPainter::orientationLetters(const Viewport& viewport) const {
    if (!shows(Annotation::Orientation)) {
        return;
    }
    const std::array places = letterPlaces(viewport);
    for (std::size_t edge = 0; edge < places.size(); ++edge) {
        if (const std::string& letters = viewport.layout().letters.at(edge); !letters.empty()) {
            label(places.at(edge), Qt::AlignCenter, QString::fromStdString(letters), m_colors.text);
        }
    }
}

QPointF AnnotationPainter::clearOfLetters(const Viewport& viewport, QPointF center, const QString& text) const {
    const std::array places = letterPlaces(viewport);
    for (std::size_t edge = 0; edge < places.size(); ++edge) {
        const QString letters = QString::fromStdString(viewport.layout().letters.at(edge));
        const QRectF taken = textRect(places.at(edge), Qt::AlignCenter, letters).adjusted(-8, -2, 8, 2);
        if (!letters.isEmpty() && taken.intersects(textRect(center, Qt::AlignCenter, text))) {
            const bool roomAbove = taken.top() - taken.height() > viewport.area().top();
            center.setY(taken.center().y() + (roomAbove ? -taken.height() : taken.height()));
        }
    }
    return center;
}

} // namespace raysum
