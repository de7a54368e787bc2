#include "operations/display/LookupTable.h"

#include <QColor>
#include <QFile>

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

std::vector<Rgb> readStops(const char* name) {
    QFile file(QString(":/colormaps/%1.txt").arg(name));
    if (!file.open(QIODevice::ReadOnly)) {
        throw std::logic_error("a colour map is missing from the resources");
    }
    std::vector<Rgb> stops;
    for (const QByteArray& word : file.readAll().simplified().split(' ')) {
        if (word.startsWith('#')) {
            stops.push_back(QColor::fromString(word).rgb());
        }
    }
    return stops;
}

std::vector<Rgb> stopsOf(const ColorMapping& colors) {
    constexpr std::array names{"gray", "viridis", "magma", "bone", "diverging", "hot"};
    return colors.tint ? std::vector{qRgb(0, 0, 0), *colors.tint}
                       : readStops(names.at(static_cast<std::size_t>(colors.colorMap)));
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

LookupTable::LookupTable(const ColorMapping& colors) : LookupTable(stopsOf(colors), colors) {}

LookupTable LookupTable::depthHues() {
    return {readStops("depth"), {}};
}

LookupTable::LookupTable(const std::vector<Rgb>& stops, const ColorMapping& curve) : m_colors(size) {
    for (int index = 0; index < size; ++index) {
        const double position = applyCurve(index / (size - 1.0), curve) * static_cast<double>(stops.size() - 1);
        const std::size_t below = std::min(static_cast<std::size_t>(position), stops.size() - 2);
        const auto mix = [&](int (*component)(QRgb)) {
            return qRound(
                std::lerp(component(stops[below]), component(stops[below + 1]), position - static_cast<double>(below)));
        };
        m_colors[index] = qRgb(mix(qRed), mix(qGreen), mix(qBlue));
    }
}

Rgb LookupTable::at(double fractionOfWindow) const {
    return m_colors[qRound(std::clamp(fractionOfWindow, 0.0, 1.0) * (size - 1))];
}

} // namespace raysum
