#include "core/reconstruction/RampFilter.h"

#include <unsupported/Eigen/FFT>

#include <bit>
#include <numbers>

namespace raysum {
namespace {

using std::numbers::pi;

/// The kernels of Ramachandran and Lakshminarayanan, and of Shepp and Logan. A ramp that was sampled in frequency
/// would remove each padded row's mean, and darken the slice.
double kernelAt(FilterType filter, std::int64_t distance) {
    const auto square = static_cast<double>(distance * distance);
    switch (filter) {
    case FilterType::Ramp:
        return distance == 0 ? 0.25 : (distance % 2 == 0 ? 0 : -1 / (pi * pi * square));
    case FilterType::SheppLogan:
        return 2 / (pi * pi * (1 - 4 * square));
    case FilterType::Hann:
        return (kernelAt(FilterType::Ramp, distance - 1) + kernelAt(FilterType::Ramp, distance + 1)) / 4 +
               kernelAt(FilterType::Ramp, distance) / 2;
    case FilterType::None:
        break;
    }
    return distance == 0 ? 1 : 0;
}

/// In the measured detector's columns.
IndexRange filteredColumns(const ScanGeometry& measured, RowEnds ends) {
    const Detector& detector = measured.detector;
    const auto count = static_cast<double>(detector.columnCount);
    double reach = isOffsetScan(measured) ? (count - 1) / 2 + std::abs(detector.centerOffset) : -HUGE_VAL;
    if (ends == RowEnds::Continued) {
        // Without the filter's negative tails, all that leaves the detector in some views would be too bright.
        reach = std::max(reach, measured.projectedRadiusColumns());
    }
    return {std::llround(std::clamp(std::floor(detector.axisColumn() - reach), -2 * count, 0.0)),
            std::llround(std::clamp(std::ceil(detector.axisColumn() + reach) + 1, count, 3 * count))};
}

std::size_t bitsReversed(std::size_t index, std::size_t count) {
    std::size_t reversed = 0;
    for (; count > 1; count /= 2, index /= 2) {
        reversed = 2 * reversed + index % 2;
    }
    return reversed;
}

} // namespace

RampFilter::RampFilter(const ScanGeometry& measured, FilterType type, RowEnds ends)
    : m_geometry(measured), m_continuesEnds(ends == RowEnds::Continued && type != FilterType::None) {
    const IndexRange columns = filteredColumns(measured, m_continuesEnds ? RowEnds::Continued : RowEnds::Zero);
    m_measuredColumns = {-columns.begin, measured.detector.columnCount - columns.begin};
    m_geometry.detector.columnCount = columns.count();
    m_geometry.detector.centerOffset +=
        static_cast<double>(measured.detector.columnCount - columns.begin - columns.end) / 2;
    m_weights = rayWeights(measured, columns);

    const auto [nu, nv, suMm, svMm] = measured.plane;
    const double widthMm = std::max(static_cast<double>(nu) * suMm, static_cast<double>(nv) * svMm);
    const double scale = 1 / (type == FilterType::None ? pi * widthMm : measured.pitchAtAxisMm());
    for (std::int64_t distance = 0; distance < columns.count(); ++distance) {
        m_kernel.push_back(scale * kernelAt(type, distance));
    }
}

// The kernel adds up to 0, so each side of it adds up to minus half its middle.
std::vector<float> RampFilter::endResponse() const {
    std::vector<float> response(m_kernel.size());
    double rest = m_kernel.front() / 2;
    for (std::size_t column = 0; m_continuesEnds && column < response.size(); ++column) {
        rest -= m_kernel[column];
        response[column] = static_cast<float>(rest);
    }
    return response;
}

std::vector<std::complex<float>> RampFilter::spectrum(std::int64_t length, std::int64_t runsOn) const {
    const std::int64_t count = 2 * length;
    std::vector<double> kernel(count);
    for (std::int64_t lag = 1 - length; lag < length; ++lag) {
        const std::int64_t distance = std::abs(runsOn * length + lag);
        kernel[(lag + count) % count] = distance < columnCount() ? m_kernel[distance] : 0;
    }
    std::vector<std::complex<double>> inOrder;
    Eigen::FFT<double>().fwd(inOrder, kernel);
    std::vector<std::complex<float>> reversed(count);
    for (std::size_t index = 0; index < reversed.size(); ++index) {
        reversed[index] = inOrder[bitsReversed(index, count)] / static_cast<double>(count);
    }
    return reversed;
}

double filterGain(FilterType filter, double frequency) {
    constexpr std::int64_t reach = 200; // The rest of a kernel adds up to less than 0.001.
    double gain = kernelAt(filter, 0);
    for (std::int64_t distance = 1; distance <= reach; ++distance) {
        gain += 2 * kernelAt(filter, distance) * std::cos(2 * pi * frequency * static_cast<double>(distance));
    }
    return gain;
}

std::vector<std::complex<float>> twiddleFactors(std::int64_t count) {
    std::vector<std::complex<float>> factors(count);
    for (std::size_t index = 1; index < factors.size(); ++index) {
        const std::size_t half = std::bit_floor(index);
        factors[index] = std::polar(1.0, -pi * static_cast<double>(index - half) / static_cast<double>(half));
    }
    return factors;
}

} // namespace raysum
