#include "operations/display/WindowLevel.h"

#include "core/NumberText.h"
#include "operations/display/LookupTable.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

/// Between values and positions on the colour map, from 0 to 1 and on beyond both ends.
class ColorScale {
public:
    // A gamma above 1 is left out: it flattens the low end, and its inverse would leap there.
    explicit ColorScale(const ResolvedColorMapping& mapping)
        : m_window(mapping.window), m_gamma(std::min(1.0, mapping.colors.gamma)),
          m_logGain(mapping.colors.logarithmic ? LookupTable::logarithmicSpan - 1 : mapping.logGain()) {}

    [[nodiscard]] bool isLinear() const { return m_logGain == 0 && m_gamma == 1; }

    [[nodiscard]] double valueAt(double position) const {
        double fraction = std::copysign(std::pow(std::abs(position), 1 / m_gamma), position);
        if (m_logGain > 0) {
            fraction = std::expm1(fraction * std::log1p(m_logGain)) / m_logGain;
        }
        return m_window.low + fraction * m_window.width();
    }

    /// Kept within the window.
    [[nodiscard]] double positionOf(double value) const {
        const double fraction = std::clamp((value - m_window.low) / m_window.width(), 0.0, 1.0);
        return std::pow(m_logGain > 0 ? std::log1p(fraction * m_logGain) / std::log1p(m_logGain) : fraction, m_gamma);
    }

private:
    Interval m_window;
    double m_gamma;
    double m_logGain;
};

/// A window that is a small part of the values would take many drags to cross them, so a long drag speeds up.
double extraRaise(double raising, const Interval& window, const Interval& usual) {
    constexpr double evenRaising = 0.5;
    constexpr double smallPart = 1.0 / 8;
    const double beyond = std::max(0.0, std::abs(raising) - evenRaising);
    return std::copysign(beyond * beyond, raising) * std::max(0.0, usual.width() - window.width() / smallPart);
}

} // namespace

Interval draggedWindow(const ResolvedColorMapping& start, const ValueSample& values, double widening, double raising) {
    const ColorScale scale(start);
    // A window that is far wider than the values narrows onto them, and not onto its own middle.
    const double least = scale.positionOf(values.range().low);
    const double greatest = scale.positionOf(values.range().high);
    const double pivot = least < greatest ? std::clamp(0.5, least, greatest) : 0.5;
    const double factor = std::exp(1.5 * widening);
    const double extra = scale.isLinear() ? extraRaise(raising, start.window, values.autoWindow()) : 0;
    const auto valueAt = [&](double position) {
        return scale.valueAt(pivot + (position - pivot) * factor + raising) + extra;
    };
    const double low = valueAt(0);
    const double high = valueAt(1);
    // The low end of a logarithmic window needs digits of its own.
    const double lowScale = start.logGain() > 0 ? std::min(low, high - low) : high - low;
    return {roundedFor(low, start.colors.logarithmic ? lowScale / 100 : lowScale), roundedFor(high, high - low)};
}

} // namespace raysum
