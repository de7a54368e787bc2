#include "core/cpu/ParallelChunks.h"
#include "core/reconstruction/AngleWeights.h"
#include "core/reconstruction/PixelToDetector.h"
#include "core/reconstruction/RowAccess.h"

#include <unsupported/Eigen/FFT>

#include <bit>
#include <numbers>

namespace raysum {
namespace {

using std::numbers::pi;
using Fft = Eigen::FFT<double>;
using Spectrum = std::vector<std::complex<double>>;

/// `frequency` is in radians per column, up to pi.
double windowAt(FilterType filter, double frequency) {
    if (filter == FilterType::Hann) {
        return (1 + std::cos(frequency)) / 2;
    }
    return filter == FilterType::SheppLogan && frequency > 0 ? std::sin(frequency / 2) / (frequency / 2) : 1;
}

/// The ramp is sampled in space. Sampled in frequency, it would remove each padded row's mean and darken the slice.
std::vector<double> responseOf(FilterType filter, std::int64_t length) {
    std::vector<double> kernel(length);
    kernel[0] = 0.25;
    for (std::int64_t offset = 1; offset < length / 2; offset += 2) {
        kernel[offset] = kernel[length - offset] = -1 / std::pow(pi * static_cast<double>(offset), 2);
    }
    Spectrum spectrum(length / 2 + 1);
    Fft({}, Fft::HalfSpectrum).fwd(spectrum.data(), kernel.data(), length);
    std::vector<double> response(spectrum.size());
    for (std::int64_t index = 0; index <= length / 2; ++index) {
        response[index] = spectrum[index].real() *
                          windowAt(filter, 2 * pi * static_cast<double>(index) / static_cast<double>(length));
    }
    return response;
}

/// What a filtered row of sums is multiplied by, for each degree that its angle stands for.
double scalePerDeg(const FbpParameters& parameters) {
    const auto [nu, nv, suMm, svMm] = parameters.plane;
    const double pitchMm = parameters.detector.pitchMm;
    const double integralPerSum = suMm * svMm / pitchMm;
    if (parameters.filter == FilterType::None) {
        return integralPerSum / std::max(static_cast<double>(nu) * suMm, static_cast<double>(nv) * svMm) / 180;
    }
    return integralPerSum / pitchMm * pi / 180;
}

} // namespace

Array filtered(const Array& sinogram, const FbpParameters& parameters) {
    const IndexRange rows{0, std::ssize(parameters.anglesDeg)};
    requireRows(sinogram.shape(), parameters, rows);
    const std::int64_t columnCount = parameters.detector.columnCount;
    // Twice as long as a row, so that one end does not wrap around to the other.
    const auto length = static_cast<std::int64_t>(std::bit_ceil(std::max<std::uint64_t>(2 * columnCount, 16)));
    const std::vector<double> response = responseOf(parameters.filter, length);
    const std::vector<double> weightsDeg = angleWeightsDeg(parameters.anglesDeg);
    const double scale = scalePerDeg(parameters);

    Array result(sinogram.shape(), ScalarType::Float32);
    constexpr std::int64_t rowsPerTask = 16;
    runInChunks(ceilDivide(rows.count(), rowsPerTask), 0, ignoreProgress, [&](std::int64_t task) {
        Fft fft({}, Fft::HalfSpectrum);
        std::vector<double> padded(length);
        const std::span<double> unpadded(padded.data(), columnCount);
        Spectrum spectrum(response.size());
        const IndexRange block = blockOf(rows, rowsPerTask, task);
        for (std::int64_t row = block.begin; row < block.end; ++row) {
            readValues(sinogram, row * columnCount, unpadded, 0);
            if (parameters.filter != FilterType::None) {
                std::fill(padded.begin() + columnCount, padded.end(), 0);
                fft.fwd(spectrum.data(), padded.data(), length);
                std::ranges::transform(spectrum, response, spectrum.begin(), std::multiplies());
                fft.inv(padded.data(), spectrum.data(), length);
            }
            std::ranges::transform(
                unpadded, result.as<float>().begin() + row * columnCount,
                [weight = weightsDeg[row] * scale](double value) { return static_cast<float>(value * weight); });
        }
    });
    return result;
}

} // namespace raysum
