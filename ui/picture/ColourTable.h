#pragma once

#include "core/display/Look.h"

#include <QRgb>

#include <vector>

namespace raysum {

/// The colours from one end of a window to the other. The shader, the colour bar and saved pictures all read this
/// table, so they cannot disagree.
class ColourTable {
public:
    static constexpr int size = 4096;

    explicit ColourTable(const Shading& shading);

    /// Fractions beyond 0 and 1 get the end colours.
    [[nodiscard]] QRgb at(double fractionOfWindow) const;
    [[nodiscard]] const QRgb* data() const { return m_colours.data(); }

private:
    std::vector<QRgb> m_colours;
};

} // namespace raysum
