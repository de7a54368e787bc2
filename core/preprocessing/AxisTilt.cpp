#include "core/preprocessing/AxisTilt.h"

#include <algorithm>

namespace raysum {

AxisTilt::AxisTilt(const ScanGeometry& geometry, double tiltDeg)
    : m_axisColumn(static_cast<float>(geometry.detector.axisColumn())),
      m_middleRow(static_cast<float>(geometry.middleRow())),
      m_lastColumn(static_cast<float>(geometry.detector.columnCount - 1)),
      m_lastRow(static_cast<float>(geometry.rowCount - 1)), m_cos(static_cast<float>(rotation(tiltDeg).cos)),
      m_columnsPerRow(static_cast<float>(rotation(tiltDeg).sin * geometry.rowPitchMm / geometry.detector.pitchMm)),
      m_rowsPerColumn(static_cast<float>(-rotation(tiltDeg).sin * geometry.detector.pitchMm / geometry.rowPitchMm)) {}

IndexRange AxisTilt::rowsFor(IndexRange rows) const {
    const auto rowAt = [this](std::int64_t row, double column) {
        return m_middleRow + (static_cast<double>(row) - m_middleRow) * m_cos +
               (column - m_axisColumn) * m_rowsPerColumn;
    };
    const auto [least, most] = std::minmax({rowAt(rows.begin, 0), rowAt(rows.begin, m_lastColumn),
                                            rowAt(rows.end - 1, 0), rowAt(rows.end - 1, m_lastColumn)});
    // A row to spare on each side, since turned() rounds to floats.
    return {std::llround(std::clamp<double>(std::floor(least) - 1, 0, m_lastRow)),
            std::llround(std::clamp<double>(std::ceil(most) + 1, 0, m_lastRow)) + 1};
}

} // namespace raysum
