#include "operations/display/LookupTable.h"

#include <QColor>
#include <QFile>

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

std::vector<QColor> readStops(ColorMap map) {
    constexpr std::array names{"gray", "viridis", "magma", "bone", "diverging"};
    QFile file(QString(":/colormaps/%1.txt").arg(names.at(static_cast<std::size_t>(map))));
    if (!file.open(QIODevice::ReadOnly)) {
        throw std::logic_error("a colour map is missing from the resources");
    }
    std::vector<QColor> stops;
    for (const QByteArray& word : file.readAll().simplified().split(' ')) {
        if (word.startsWith('#')) {
            stops.push_back(QColor::fromString(word));
        }
    }
    return stops;
}

double applyCurve(double fraction, const ColorMapping& colors) {
    if (colors.logarithmic) {
        constexpr double span = LookupTable::logarithmicSpan;
        fraction = std::log1p(fraction * (span - 1)) / std::log(span);
    }
    fraction = std::min(1.0, std::pow(fraction, colors.gamma));
    return colors.inverted ? 1 - fraction : fraction;
}

} // namespace

LookupTable::LookupTable(const ColorMapping& colors) : m_colors(size) {
    const std::vector<QColor> stops = readStops(colors.colorMap);
    for (int index = 0; index < size; ++index) {
        const double position = applyCurve(index / (size - 1.0), colors) * static_cast<double>(stops.size() - 1);
        const std::size_t below = std::min(static_cast<std::size_t>(position), stops.size() - 2);
        const auto mix = [&](int (QColor::*channel)() const) {
            return qRound(std::lerp((stops[below].*channel)(), (stops[below + 1].*channel)(),
                                    position - static_cast<double>(below)));
        };
        m_colors[index] = qRgb(mix(&QColor::red), mix(&QColor::green), mix(&QColor::blue));
    }
}

Rgb LookupTable::at(double fractionOfWindow) const {
    return m_colors[qRound(std::clamp(fractionOfWindow, 0.0, 1.0) * (size - 1))];
}

} // namespace raysum
