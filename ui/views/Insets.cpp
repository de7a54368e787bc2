#include "ui/views/Insets.h"

#include <algorithm>
#include <array>

namespace raysum::inset {
namespace {

constexpr double edgeGap = 4;

void drawBacking(const AnnotationPainter& annotator, const QRectF& box) {
    annotator.polygon(box, Qt::transparent, faded(annotator.colors().background, 0.65F));
}

} // namespace

QRectF frameOf(const Viewport& viewport) {
    QRectF frame({}, viewport.visibleRect().size().expandedTo({120, 80}));
    frame.moveCenter(viewport.visibleRect().center());
    return frame & viewport.area();
}

void drawTitle(const AnnotationPainter& annotator, const QRectF& frame, const QString& text) {
    annotator.label(frame.topLeft() + QPointF(edgeGap + 4, edgeGap + 1), Qt::AlignLeft | Qt::AlignTop,
                    annotator.elided(text, frame.width() - 2 * (edgeGap + 4)), annotator.colors().text);
}

void drawScaleBar(const AnnotationPainter& annotator, const QRectF& frame, const ScaleBar& bar) {
    const double textWidth = QFontMetricsF(annotator.painter().font()).horizontalAdvance(bar.text);
    QRectF box(0, 0, std::max(bar.length, textWidth) + 10, 28);
    box.moveBottomLeft(frame.bottomLeft() + QPointF(edgeGap, -edgeGap));
    drawBacking(annotator, box);
    const double middle = box.center().x();
    const double y = box.bottom() - 6;
    annotator.text({middle, box.top() + 10}, Qt::AlignCenter, bar.text, annotator.colors().text);
    annotator.line({middle - bar.length / 2, y, middle + bar.length / 2, y}, annotator.colors().text, 3);
}

void drawLetters(const AnnotationPainter& annotator, const QRectF& frame, const ImagePlane& layout) {
    const QRectF inner = frame.adjusted(13, annotator.shows(Annotation::Title) ? 30 : 11, -13, -11);
    const QPointF middle = frame.center();
    const std::array places{QPointF(inner.left(), middle.y()), QPointF(inner.right(), middle.y()),
                            QPointF(middle.x(), inner.top()), QPointF(middle.x(), inner.bottom())};
    for (std::size_t edge = 0; edge < places.size(); ++edge) {
        if (const std::string& letters = layout.letters.at(edge); !letters.empty()) {
            annotator.label(places.at(edge), Qt::AlignCenter, QString::fromStdString(letters), annotator.colors().text);
        }
    }
}

QRectF drawLegendBacking(const AnnotationPainter& annotator, const QRectF& frame, double width, bool hasLetters) {
    constexpr double leastHeight = 140;
    const double belowLetter = frame.height() / 2 - 16;
    QRectF box(0, 0, width - 6, std::min(std::max(leastHeight, belowLetter), frame.height() - 2 * edgeGap));
    const double letterRoom = hasLetters && box.height() > belowLetter ? 24 : 0;
    box.moveBottomRight(frame.bottomRight() - QPointF(edgeGap + letterRoom, edgeGap));
    drawBacking(annotator, box);
    return {QPointF(frame.left(), box.top() + 12), QPointF(box.right() - width, box.bottom() - 12)};
}

} // namespace raysum::inset
