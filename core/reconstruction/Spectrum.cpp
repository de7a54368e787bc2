#include "core/reconstruction/Spectrum.h"

#include "core/cpu/ParallelChunks.h"

#include <unsupported/Eigen/FFT>

#include <algorithm>
#include <cmath>
#include <complex>

namespace raysum {
namespace {

using Complex = std::complex<double>;

std::int64_t fastLengthFrom(std::int64_t length) {
    for (;; ++length) {
        std::int64_t rest = length;
        for (const std::int64_t prime : {2, 3, 5, 7, 11, 13}) {
            while (rest % prime == 0) {
                rest /= prime;
            }
        }
        if (rest == 1) {
            return length;
        }
    }
}

/// Of `lineCount` lines of `length` values. `strides` are those from line to line, and within a line.
void transformLines(std::vector<Complex>& values, std::int64_t lineCount, std::int64_t length,
                    std::pair<std::int64_t, std::int64_t> strides, const Progress& progress) {
    constexpr std::int64_t linesPerTask = 32;
    const auto transform = [&](std::int64_t task) {
        Eigen::FFT<double> fft;
        std::vector<Complex> line(length);
        std::vector<Complex> transformed;
        const IndexRange lines = blockOf({0, lineCount}, linesPerTask, task);
        for (std::int64_t index = lines.begin; index < lines.end; ++index) {
            for (std::int64_t at = 0; at < length; ++at) {
                line[at] = values[index * strides.first + at * strides.second];
            }
            fft.fwd(transformed, line);
            for (std::int64_t at = 0; at < length; ++at) {
                values[index * strides.first + at * strides.second] = transformed[at];
            }
        }
    };
    if (length > 1) {
        runInChunks((lineCount + linesPerTask - 1) / linesPerTask, 20.0 * static_cast<double>(linesPerTask * length),
                    progress, transform);
    }
}

} // namespace

Spectrum spectrumOf(const Array& values, double background, const Progress& progress) {
    const Size3 size = sizeOf(values);
    const std::int64_t width = fastLengthFrom(size.x);
    const std::int64_t height = fastLengthFrom(size.y);
    std::vector<Complex> plane(width * height);
    for (std::int64_t index = 0; index < size.x * size.y; ++index) {
        const double value = values.valueAt(index) - background;
        plane[index / size.x * width + index % size.x] = std::isfinite(value) ? value : 0;
    }
    transformLines(plane, size.y, width, {width, 1}, partOf(progress, {0, 0.5}));
    transformLines(plane, width, height, {1, width}, partOf(progress, {0.5, 1}));

    const auto power = [](const Complex& value) { return value.real() * value.real() + value.imag() * value.imag(); };
    const double greatest = power(std::ranges::max(plane, {}, power));
    const std::int64_t columnCount = width / 2 * 2 + 1;
    Spectrum spectrum{Array({height / 2 * 2 + 1, columnCount}, ScalarType::Float32), width, height};
    for (std::int64_t index = 0; float& decibels : spectrum.decibels.as<float>()) {
        const auto [row, column] = std::div(index++, columnCount);
        const double here =
            power(plane[(row + height - height / 2) % height * width + (column + width - width / 2) % width]);
        decibels = here > 0 ? std::max(Spectrum::leastDecibels, static_cast<float>(10 * std::log10(here / greatest)))
                            : Spectrum::leastDecibels;
    }
    return spectrum;
}

} // namespace raysum
