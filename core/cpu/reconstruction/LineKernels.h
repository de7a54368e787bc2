#pragma once

#include <complex>
#include <cstdint>
#include <span>

namespace raysum {

/// Sets each value to -ln((value - dark) / (flat - dark) / air), or to NaN where that is not finite. Without a flat
/// nothing is divided by it, and without a dark nothing is subtracted.
void takeMinusLog(std::span<float> line, const float* flat, const float* dark, float air);

/// Entry c of `medians` is that of `line` from c to c + `width`, which is odd.
void medianFilter(const float* line, int width, std::span<float> medians);

/// One point of as many complex signals as the widest vector has lanes.
struct alignas(64) ComplexLanes {
    static constexpr std::int64_t count = 16;

    float real[count];
    float imaginary[count];
};

/// Circular convolution by FFT, with a RampFilter's spectrum() and the twiddleFactors().
void convolve(std::span<ComplexLanes> signals, const std::complex<float>* spectrum,
              const std::complex<float>* twiddles);

} // namespace raysum
