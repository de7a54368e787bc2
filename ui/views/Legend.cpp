#include "ui/views/Legend.h"

#include "operations/display/Blending.h"
#include "ui/display/Formatting.h"

#include <QObject>

#include <cmath>
#include <ranges>

namespace raysum {
namespace {

constexpr double firstBarRoom = 94;
constexpr double barPitch = 72;
constexpr double listIndent = 14;
constexpr double listMargin = 8;
constexpr double narrowestList = 92;
constexpr double rowHeight = 17;
constexpr double rampEntryHeight = 48;
constexpr double swatchRoom = 16;
constexpr double mostOfView = 0.42;
constexpr std::size_t mostRows = 60;

/// One line of a list: a layer of values, or a label.
struct LegendRow {
    QString name;
    const ShownLayer* layer = nullptr;
    std::optional<Rgb> labelColor;
};

QString shownName(const std::string& name) {
    return QString::fromStdString(name).simplified();
}

/// Adds those that any view could have room for, and returns how many there are in all.
std::size_t addRows(std::vector<LegendRow>& rows, const ShownLayer& layer) {
    if (!isLabelMap(layer.blending)) {
        rows.push_back({shownName(layer.name), &layer, {}});
        return 1;
    }
    for (const Segment& segment : layer.segments | std::views::take(mostRows)) {
        rows.push_back({segment.name.empty() ? QObject::tr("Label %1").arg(segment.label) : shownName(segment.name),
                        &layer, segment.color.value_or(qRgb(255, 255, 255))});
    }
    return layer.segments.size();
}

double widthOf(const std::vector<LegendRow>& rows) {
    const QFontMetricsF metrics(AnnotationPainter::font());
    double width = 0;
    for (const LegendRow& row : rows) {
        width = std::max(width, swatchRoom + std::ceil(metrics.horizontalAdvance(row.name)));
    }
    return width;
}

void drawElided(const AnnotationPainter& annotator, const QRectF& place, const QString& text, const QColor& color) {
    annotator.text({place.left(), place.top() + rowHeight / 2}, Qt::AlignLeft,
                   QFontMetricsF(annotator.painter().font()).elidedText(text, Qt::ElideMiddle, place.width()), color);
}

void drawRamp(const AnnotationPainter& annotator, const QRectF& place, const LookupTable& colors) {
    QImage strip(64, 1, QImage::Format_RGB32);
    for (int column = 0; column < strip.width(); ++column) {
        strip.setPixel(column, 0, colors.at(column / (strip.width() - 1.0)));
    }
    resetOpacity(annotator.painter());
    annotator.painter().drawImage(place, strip);
    annotator.polygon(place, faded(annotator.colors().faint, 0.5F));
}

/// The colours of a layer's values. Those of a depth-coded one are brightnesses.
const LookupTable& rampOf(const ShownLayer& layer, LookupTableCache& tables) {
    ColorMapping colors = tableColorsOf(layer);
    colors.inverted = layer.colorMapping.colors.inverted;
    return tables.of(colors);
}

void drawRow(const AnnotationPainter& annotator, const QRectF& place, const LegendRow& row, LookupTableCache& tables) {
    const QRectF swatch(place.left(), place.top() + (rowHeight - 10) / 2, 10, 10);
    const std::optional<Rgb> color = row.labelColor ? row.labelColor : tableColorsOf(*row.layer).tint;
    if (!color) {
        drawRamp(annotator, swatch, rampOf(*row.layer, tables));
    } else if (row.layer->blending == Blending::LabelOutlines) {
        annotator.painter().setPen(QPen(QColor(*color), 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        annotator.painter().setBrush(Qt::NoBrush);
        annotator.painter().drawRect(swatch.adjusted(1, 1, -1, -1));
    } else {
        annotator.polygon(swatch, faded(annotator.colors().faint, 0.5F), QColor(*color));
    }
    drawElided(annotator, place.adjusted(swatchRoom, 0, 0, 0), row.name, annotator.colors().text);
}

/// A name, and below it the layer's colours between the ends of its window.
void drawRampEntry(const AnnotationPainter& annotator, const QRectF& place, const LegendRow& row,
                   LookupTableCache& tables) {
    drawElided(annotator, place, row.name, annotator.colors().text);
    const QRectF ramp(place.left(), place.top() + rowHeight + 1, place.width(), 7);
    drawRamp(annotator, ramp, rampOf(*row.layer, tables));
    const ResolvedColorMapping& mapping = row.layer->colorMapping;
    const auto endText = [&](double value) {
        const double scale = mapping.logGain() > 0 ? std::min(value, mapping.window.width()) : mapping.window.width();
        const double step = std::pow(10.0, std::floor(std::log10(scale)) - 2);
        const double rounded = std::round(value / step) * step;
        return tickText(rounded, std::abs(rounded) < 1e5 ? step : std::abs(rounded));
    };
    annotator.text(ramp.bottomLeft(), Qt::AlignLeft | Qt::AlignTop, endText(mapping.window.low),
                   annotator.colors().faint);
    annotator.text(ramp.bottomRight(), Qt::AlignRight | Qt::AlignTop, endText(mapping.window.high),
                   annotator.colors().faint);
}

/// As many of `count` rows as fit, and then how many are left out.
void drawRows(const AnnotationPainter& annotator, QRectF place, const std::vector<LegendRow>& rows, std::size_t count,
              bool withRamps, LookupTableCache& tables) {
    for (std::size_t index = 0; index < count; ++index) {
        const bool isRamp = index < rows.size() && withRamps && !rows[index].labelColor;
        const double height = isRamp ? rampEntryHeight : rowHeight;
        if (index == rows.size() || (index + 1 < count && place.height() < height + rowHeight)) {
            drawElided(annotator, place, QObject::tr("%1 more").arg(count - index), annotator.colors().faint);
            return;
        }
        (isRamp ? drawRampEntry : drawRow)(annotator, place, rows[index], tables);
        place.setTop(place.top() + height);
    }
}

double roomOfBars(std::size_t count) {
    return count == 0 ? 0 : firstBarRoom + barPitch * static_cast<double>(count - 1);
}

} // namespace

const LookupTable& LookupTableCache::of(const ColorMapping& colors) {
    const auto found = std::ranges::find(m_tables, colors, &decltype(m_tables)::value_type::first);
    if (found != m_tables.end()) {
        return found->second;
    }
    if (m_tables.size() > mostRows) {
        m_tables.clear();
    }
    return m_tables.emplace_back(colors, LookupTable(colors)).second;
}

const LookupTable& LookupTableCache::depthHues() {
    return m_depthHues ? *m_depthHues : m_depthHues.emplace(LookupTable::depthHues());
}

Legend::Legend(std::span<const ShownLayer> layers, double viewWidth) : m_layers(layers) {
    // The most needed last: nothing else tells depths, and an overlay is read more closely than what lies below it.
    std::vector<Bar> wanted;
    for (std::size_t index = 0; index < layers.size(); ++index) {
        if (layers[index].blending == Blending::Opaque || layers[index].blending == Blending::Translucent) {
            wanted.push_back({index});
        } else if (!isLabelMap(layers[index].blending) || !layers[index].segments.empty()) {
            m_listed.push_back(index);
        }
    }
    const auto coded =
        std::ranges::find_if(layers, [](const ShownLayer& each) { return each.depthCoding.has_value(); });
    if (coded != layers.end()) {
        wanted.push_back({static_cast<std::size_t>(coded - layers.begin()), true});
    }
    const double most = mostOfView * viewWidth;
    const auto fits = [&] { return roomOfBars(wanted.size()) + (m_listed.empty() ? 0 : narrowestList) <= most; };
    // One bar stays where it is all that there is, or tells depths.
    const auto isKept = [&] { return wanted.size() == 1 && (m_listed.empty() || wanted.front().ofDepths); };
    while (!wanted.empty() && !fits() && !isKept()) {
        if (!layers[wanted.front().layer].depthCoding) {
            m_listed.push_back(wanted.front().layer);
        }
        wanted.erase(wanted.begin());
    }
    std::ranges::sort(m_listed);
    m_bars = std::move(wanted);

    std::vector<LegendRow> rows;
    for (const std::size_t index : m_listed) {
        addRows(rows, layers[index]);
    }
    if (!rows.empty()) {
        const double widest = std::min({most - roomOfBars(m_bars.size()), viewWidth / 4, 220.0});
        const bool hasRamps = !rows.front().labelColor;
        // Ramps stand under the name of their quantity, of which this is the usual one.
        const double titleWidth =
            QFontMetricsF(AnnotationPainter::font()).horizontalAdvance(QObject::tr("Maximum (value)"));
        m_listWidth = std::max(hasRamps ? listIndent + std::ceil(titleWidth) + listMargin + 2 : narrowestList,
                               std::min(listIndent + widthOf(rows) + listMargin, widest));
    }
}

double Legend::width() const {
    return m_bars.empty() && m_listed.empty() ? firstBarRoom : roomOfBars(m_bars.size()) + m_listWidth;
}

void Legend::draw(const AnnotationPainter& annotator, const QRectF& area, const Titles& titles,
                  LookupTableCache& tables) const {
    QRectF place(area.right() + 26, area.top() + 8, 10, area.height() - 16);
    for (const Bar& bar : m_bars) {
        drawBar(annotator, place, bar, titles, tables);
        place.translate(barPitch, 0);
    }
    if (!m_listed.empty()) {
        const double left = area.right() + roomOfBars(m_bars.size()) + (m_bars.empty() ? listIndent : 0);
        drawList(annotator, {QPointF(left, area.top()), area.bottomRight() + QPointF(width() - listMargin, rowHeight)},
                 titles, tables);
    }
}

void Legend::drawBar(const AnnotationPainter& annotator, const QRectF& place, const Bar& bar, const Titles& titles,
                     LookupTableCache& tables) const {
    const ShownLayer& layer = m_layers[bar.layer];
    if (bar.ofDepths && layer.depthCoding) {
        const Interval& mm = layer.depthCoding->rangeMm;
        const LengthUnit unit = lengthUnit(std::min(std::abs(mm.width()), 999.0), titles.depthCalibrated);
        const Interval range{mm.low / unit.mm, mm.high / unit.mm};
        annotator.colorBar(place, tables.depthHues(), {range.width() > 0 ? range : Interval{range.low, range.low + 1}},
                           QObject::tr("Depth, near to far (%1)").arg(unit.name));
        return;
    }
    const QString& quantity = titles.quantities.at(bar.layer);
    const bool isAlone = std::ranges::all_of(m_layers, [&](const ShownLayer& other) {
        return &other == &layer ? layer.blending == Blending::Opaque : isLabelMap(other.blending);
    });
    annotator.colorBar(place, rampOf(layer, tables), layer.colorMapping,
                       isAlone ? quantity : QString("%1: %2").arg(shownName(layer.name), quantity));
}

void Legend::drawList(const AnnotationPainter& annotator, QRectF place, const Titles& titles,
                      LookupTableCache& tables) const {
    std::vector<LegendRow> rows;
    std::size_t count = 0;
    QStringList quantities;
    for (const std::size_t index : m_listed) {
        count += addRows(rows, m_layers[index]);
        if (!isLabelMap(m_layers[index].blending)) {
            quantities << titles.quantities.at(index);
        }
    }
    const double rampsHeight = rampEntryHeight * static_cast<double>(quantities.size());
    if (quantities.removeDuplicates(); quantities.size() == 1) {
        drawElided(annotator, place, quantities.front(), annotator.colors().faint);
        place.setTop(place.top() + rowHeight + 4);
    }
    const double labelsHeight = rows.back().labelColor ? rowHeight : 0;
    drawRows(annotator, place, rows, count, rampsHeight + labelsHeight <= place.height(), tables);
}

void Legend::drawNames(const AnnotationPainter& annotator, const QRectF& area, std::span<const ShownLayer> layers,
                       LookupTableCache& tables) {
    std::vector<LegendRow> rows;
    std::size_t count = 0;
    for (const ShownLayer& layer : layers) {
        count += layer.blending == Blending::Opaque ? 0 : addRows(rows, layer);
    }
    const double width = std::min(widthOf(rows) + 1, area.width() / 4);
    drawRows(annotator, {area.right() - listMargin - width, area.top(), width, area.height() / 2}, rows, count, false,
             tables);
}

} // namespace raysum
