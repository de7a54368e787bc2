#pragma once

#include "core/display/DisplaySettings.h"

#include <cstdint>

#include <vector>

namespace raysum {

/// The colours from one end of a window to the other. The shader, the colour bar and saved pictures all read this
/// table, so they cannot disagree.
class LookupTable {
public:
    static constexpr int size = 4096;
    static constexpr double logarithmicSpan = 1000;

    explicit LookupTable(const ColorMapping& colors);

    /// The hues of a depth-coded MIP, from red to violet.
    static LookupTable depthHues();

    /// Fractions beyond 0 and 1 get the end colours.
    [[nodiscard]] Rgb at(double fractionOfWindow) const;
    [[nodiscard]] const Rgb* data() const { return m_colors.data(); }

private:
    LookupTable(const std::vector<Rgb>& stops, const ColorMapping& curve);

    std::vector<Rgb> m_colors;
};

} // namespace raysum
