#pragma once

#include "core/projection/ProjectionRequest.h"

#include <cmath>
#include <limits>

namespace raysum {

/// The largest difference as a fraction of the right answer's peak, and infinity for a wrong NaN.
class PeakRelativeError {
public:
    void add(double value, double expected) {
        if (std::isnan(value) && std::isnan(expected)) {
            return;
        }
        const double difference = std::abs(value - expected);
        m_largest = std::isnan(difference) ? std::numeric_limits<double>::infinity() : std::max(m_largest, difference);
        m_peak = std::max(m_peak, std::abs(expected));
    }

    [[nodiscard]] double error() const { return m_peak > 0 ? m_largest / m_peak : m_largest; }

private:
    double m_largest = 0;
    double m_peak = 0;
};

// Both give a PeakRelativeError.

/// Compares some thousands of rays with plain sums in double precision, which share no code with either back end.
/// For a workload's request: voxels of 1 mm with no rescale, no background, and the mode Sum,
/// or along an axis also Max, Min or Mean.
double errorOfSampledRays(const Volume& volume, const ProjectionRequest& request, const Array& values);

/// Compares every value with the CPU's.
double errorAgainstCpu(const Volume& volume, const ProjectionRequest& request, const Array& values);

} // namespace raysum
