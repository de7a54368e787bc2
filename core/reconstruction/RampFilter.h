#pragma once

#include "core/reconstruction/FilterType.h"
#include "core/reconstruction/RayWeights.h"

#include <complex>

namespace raysum {

/// What lies beyond the ends of a row.
enum class RowEnds : std::uint8_t { Zero, Continued };

/// The weights and the convolution that turn line integrals into rows whose back-projections add up to the volume.
class RampFilter {
public:
    /// Without a filter each ray's integral is spread over the slice's width, and the angles are averaged, which keeps
    /// the slice's scale.
    RampFilter(const ScanGeometry& measured, FilterType type, RowEnds ends);

    /// With the detector of the filtered rows. It may be wider than the measured one, since the filter spreads a row.
    [[nodiscard]] const ScanGeometry& geometry() const { return m_geometry; }
    [[nodiscard]] std::int64_t columnCount() const { return m_geometry.detector.columnCount; }
    /// Where the measured columns lie among those. The others start as the nearest measured one.
    [[nodiscard]] IndexRange measuredColumns() const { return m_measuredColumns; }
    /// Before them, a ray is multiplied by the cosine of its angle to the central one.
    [[nodiscard]] const RayWeights& weights() const { return m_weights; }

    /// What the row's first value adds to each column, by going on without end. For the last value, read it backwards.
    [[nodiscard]] std::vector<float> endResponse() const;

    /// The transfer function over 2 * `length` points from a run of `length` columns to the run that lies `runsOn`
    /// further. It is in bit-reversed order, and divided by its number of points.
    [[nodiscard]] std::vector<std::complex<float>> spectrum(std::int64_t length, std::int64_t runsOn) const;

private:
    ScanGeometry m_geometry;
    IndexRange m_measuredColumns;
    RayWeights m_weights;
    std::vector<double> m_kernel; ///< From the distance 0 on.
    bool m_continuesEnds;
};

/// The gain of a filter at so many cycles a column. That of the ramp is the frequency itself.
double filterGain(FilterType filter, double frequency);

/// For a radix-2 FFT of `count` points: entry h + j is exp(-i pi j / h), for each power of two h below the count.
std::vector<std::complex<float>> twiddleFactors(std::int64_t count);

} // namespace raysum
