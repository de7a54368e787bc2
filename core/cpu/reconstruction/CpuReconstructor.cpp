#include "core/cpu/reconstruction/CpuReconstructor.h"

#include "core/compute/FreeMemory.h"
#include "core/compute/HostImage.h"

#include <tbb/parallel_for.h>

#include <numeric>

namespace raysum {
namespace {

/// Sets each value of a new image from those of `values`, of `other` or else 0, and of `divisor`.
template <typename Combine>
ImagePtr combined(const Image& values, const Image* other, const Image& divisor, const Combine& combine) {
    const Array first = values.values();
    const Array second = other != nullptr ? other->values() : first;
    const Array third = divisor.values();
    const std::int64_t width = first.shape().back();
    Array result(first.shape(), ScalarType::Float32);
    tbb::parallel_for(std::int64_t{0}, first.count() / width, [&](std::int64_t line) {
        const float* given = &first.as<float>()[line * width];
        const float* others = &second.as<float>()[line * width];
        const float* divisors = &third.as<float>()[line * width % third.count()];
        float* to = &result.as<float>()[line * width];
        for (std::int64_t column = 0; column < width; ++column) {
            to[column] = combine(line, given[column], other != nullptr ? others[column] : 0, divisors[column]);
        }
    });
    return std::make_shared<HostImage>(result);
}

} // namespace

std::int64_t CpuReconstructor::roomBytes() {
    return freeMemoryBytes();
}

Residual CpuReconstructor::residual(const Image& measured, const Image* projected, const Image& divisor, float least) {
    std::vector<double> squares(elementCount(measured.shape()) / measured.shape().back());
    ImagePtr weighted =
        combined(measured, projected, divisor, [&](std::int64_t line, float value, float other, float by) {
            const float difference = value - other;
            squares[line] += static_cast<double>(difference) * difference;
            return by > least ? difference / by : 0;
        });
    return {std::move(weighted), std::accumulate(squares.begin(), squares.end(), 0.0)};
}

ImagePtr CpuReconstructor::update(const Image* estimate, const Image& change, const Image& divisor, float least,
                                  float floor) {
    return combined(change, estimate, divisor, [=](std::int64_t, float step, float value, float by) {
        return std::max(value + (by > least ? step / by : 0), floor);
    });
}

} // namespace raysum
