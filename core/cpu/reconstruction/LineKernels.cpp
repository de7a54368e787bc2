// The FFT decimates in frequency on the way there and in time on the way back, so it never reorders its points.

#include "core/cpu/reconstruction/LineKernels.h"

#include "core/cpu/simd/Targets.h"
#include "core/preprocessing/RingRemoval.h"

#include <array>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/reconstruction/LineKernels.cpp"
#include <hwy/foreach_target.h>

#include "core/cpu/simd/Values-inl.h"

#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace raysum::HWY_NAMESPACE {
namespace {

using Tag = hn::CappedTag<float, ComplexLanes::count>;
using Floats = hn::Vec<Tag>;
constexpr std::size_t lanes = laneCount<Tag>;

void minusLogOfLine(std::span<float> line, const float* flat, const float* dark, float air) {
    const Tag d;
    for (std::size_t first = 0; first < line.size(); first += lanes) {
        const std::size_t count = line.size() - first;
        const Floats level = dark != nullptr ? hn::LoadN(d, dark + first, count) : hn::Zero(d);
        const Floats open = flat != nullptr ? hn::Sub(hn::LoadN(d, flat + first, count), level) : hn::Set(d, 1);
        const Floats passed =
            hn::Div(hn::Sub(hn::LoadN(d, &line[first], count), level), hn::Mul(open, hn::Set(d, air)));
        const auto isValid =
            hn::And(hn::Gt(open, hn::Zero(d)), hn::And(hn::Gt(passed, hn::Zero(d)), hn::IsFinite(passed)));
        hn::StoreN(hn::IfThenElse(isValid, hn::Neg(hn::Log(d, passed)), hn::NaN(d)), d, &line[first], count);
    }
}

void medianOfLine(const float* line, int width, std::span<float> medians) {
    const Tag d;
    Floats window[RingRemoval::widestMedian];
    for (std::size_t first = 0; first < medians.size(); first += lanes) {
        const std::size_t count = medians.size() - first;
        for (int place = 0; place < width; ++place) {
            window[place] = hn::LoadN(d, line + first + place, count);
        }
        // Each pass of a bubble sort takes the largest that is left.
        Floats largest = hn::Zero(d);
        for (int left = width; left > width / 2; --left) {
            largest = window[left - 1];
            for (int place = 0; place < left - 1; ++place) {
                const Floats other = window[place];
                window[place] = hn::Min(other, largest);
                largest = hn::Max(other, largest);
            }
        }
        hn::StoreN(largest, d, &medians[first], count);
    }
}

HWY_INLINE void multiply(Floats& real, Floats& imaginary, const std::complex<float>& factor) {
    const Floats cos = hn::Set(Tag(), factor.real());
    const Floats sin = hn::Set(Tag(), factor.imag());
    const Floats product = hn::NegMulAdd(imaginary, sin, hn::Mul(real, cos));
    imaginary = hn::MulAdd(real, sin, hn::Mul(imaginary, cos));
    real = product;
}

template <bool isInverse>
void butterflies(ComplexLanes* points, std::size_t half, const std::complex<float>* twiddles) {
    const Tag d;
    for (std::size_t point = 0; point < half; ++point) {
        ComplexLanes& low = points[point];
        ComplexLanes& high = points[half + point];
        for (std::size_t lane = 0; lane < ComplexLanes::count; lane += lanes) {
            const Floats lowReal = hn::Load(d, low.real + lane);
            const Floats lowImaginary = hn::Load(d, low.imaginary + lane);
            Floats real = hn::Load(d, high.real + lane);
            Floats imaginary = hn::Load(d, high.imaginary + lane);
            if constexpr (isInverse) {
                multiply(real, imaginary, std::conj(twiddles[half + point]));
            }
            hn::Store(hn::Add(lowReal, real), d, low.real + lane);
            hn::Store(hn::Add(lowImaginary, imaginary), d, low.imaginary + lane);
            real = hn::Sub(lowReal, real);
            imaginary = hn::Sub(lowImaginary, imaginary);
            if constexpr (!isInverse) {
                multiply(real, imaginary, twiddles[half + point]);
            }
            hn::Store(real, d, high.real + lane);
            hn::Store(imaginary, d, high.imaginary + lane);
        }
    }
}

/// Depth first, so that most passes find their points in the L1 cache.
void convolveLanes(std::span<ComplexLanes> signals, const std::complex<float>* spectrum,
                   const std::complex<float>* twiddles) {
    const Tag d;
    const std::size_t half = signals.size() / 2;
    if (half > 0) {
        butterflies<false>(signals.data(), half, twiddles);
        convolveLanes(signals.first(half), spectrum, twiddles);
        convolveLanes(signals.last(half), spectrum + half, twiddles);
        butterflies<true>(signals.data(), half, twiddles);
        return;
    }
    for (std::size_t lane = 0; lane < ComplexLanes::count; lane += lanes) {
        Floats real = hn::Load(d, signals[0].real + lane);
        Floats imaginary = hn::Load(d, signals[0].imaginary + lane);
        multiply(real, imaginary, *spectrum);
        hn::Store(real, d, signals[0].real + lane);
        hn::Store(imaginary, d, signals[0].imaginary + lane);
    }
}

} // namespace
} // namespace raysum::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace raysum {

HWY_EXPORT(minusLogOfLine);
HWY_EXPORT(medianOfLine);
HWY_EXPORT(convolveLanes);

void takeMinusLog(std::span<float> line, const float* flat, const float* dark, float air) {
    HWY_DYNAMIC_DISPATCH(minusLogOfLine)(line, flat, dark, air);
}

void medianFilter(const float* line, int width, std::span<float> medians) {
    HWY_DYNAMIC_DISPATCH(medianOfLine)(line, width, medians);
}

void convolve(std::span<ComplexLanes> signals, const std::complex<float>* spectrum,
              const std::complex<float>* twiddles) {
    HWY_DYNAMIC_DISPATCH(convolveLanes)(signals, spectrum, twiddles);
}

} // namespace raysum
#endif
