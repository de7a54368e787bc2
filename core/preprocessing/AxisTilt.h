#pragma once

#include "core/reconstruction/ScanGeometry.h"

#include <cmath>

namespace raysum {

/// Turns projections about the point where the axis crosses the middle row, so that a tilted axis runs down a column.
class AxisTilt {
public:
    /// The axis lies tan(`tiltDeg`) mm further along the rows for each mm down.
    AxisTilt(const ScanGeometry& geometry, double tiltDeg);

    /// The measured rows that those turned ones come from.
    [[nodiscard]] IndexRange rowsFor(IndexRange rows) const;

    /// Interpolates bilinearly, and continues the detector at its edge values. `valueAt` takes a row and a column.
    template <typename ValueAt>
    [[nodiscard]] RAYSUM_HOST_DEVICE float turned(int row, int column, const ValueAt& valueAt) const {
        const float across = static_cast<float>(column) - m_axisColumn;
        const float down = static_cast<float>(row) - m_middleRow;
        const float x = fminf(fmaxf(m_axisColumn + across * m_cos + down * m_columnsPerRow, 0), m_lastColumn);
        const float y = fminf(fmaxf(m_middleRow + down * m_cos + across * m_rowsPerColumn, 0), m_lastRow);
        const auto inRow = [&](float at) {
            const float left = valueAt(static_cast<int>(at), static_cast<int>(x));
            return left + (x - floorf(x)) * (valueAt(static_cast<int>(at), static_cast<int>(ceilf(x))) - left);
        };
        const float upper = inRow(floorf(y));
        return upper + (y - floorf(y)) * (inRow(ceilf(y)) - upper);
    }

private:
    float m_axisColumn;
    float m_middleRow;
    float m_lastColumn;
    float m_lastRow;
    float m_cos;
    float m_columnsPerRow;
    float m_rowsPerColumn;
};

} // namespace raysum
