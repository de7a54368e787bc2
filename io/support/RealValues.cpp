#include "io/support/RealValues.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace raysum {
namespace {

/// Calls `use` with the real values, a few thousand at a time.
void forRealValues(const Array& stored, const Rescale& rescale,
                   const std::function<void(std::span<const double>)>& use) {
    std::vector<double> real(4096);
    visitScalarType(stored.type(), [&]<typename T>(T) {
        for (std::span<const T> rest = stored.as<T>(); !rest.empty(); rest = rest.subspan(real.size())) {
            real.resize(std::min(real.size(), rest.size()));
            std::ranges::transform(rest.first(real.size()), real.begin(), [rescale](T value) {
                return rescale.slope * static_cast<double>(value) + rescale.intercept;
            });
            use(real);
        }
    });
}

bool typeSpans(ScalarType type, const Interval& range) {
    return visitScalarType(type, [&]<typename T>(T) {
        return range.low >= static_cast<double>(std::numeric_limits<T>::lowest()) &&
               range.high <= static_cast<double>(std::numeric_limits<T>::max());
    });
}

} // namespace

ScalarType realValueType(const ChunkedImage& stored, const Rescale& rescale) {
    using enum ScalarType;
    if (!isInteger(stored.type) || stored.type == Int64) {
        return Float64;
    }
    Interval range{HUGE_VAL, -HUGE_VAL};
    bool whole = true;
    stored.produce([&](const Array& piece) {
        forRealValues(piece, rescale, [&](std::span<const double> values) {
            const auto [low, high] = std::ranges::minmax(values);
            range = {std::min(range.low, low), std::max(range.high, high)};
            whole = whole && std::ranges::all_of(values, [](double value) { return value == std::floor(value); });
        });
    });
    for (const ScalarType type : {stored.type, UInt8, Int8, Int16, UInt16, Int32, UInt32}) {
        if (whole && bytesPerValue(type) >= bytesPerValue(stored.type) && typeSpans(type, range)) {
            return type;
        }
    }
    const double steps = std::max(-range.low, range.high) / std::abs(rescale.slope);
    const bool floatsResolve = steps < 0x1p20 && std::abs(rescale.slope) >= std::numeric_limits<float>::min();
    return !whole && floatsResolve && typeSpans(Float32, range) ? Float32 : Float64;
}

ChunkedImage realValues(const ChunkedImage& stored, const Rescale& rescale, ScalarType type) {
    const auto convert = [rescale, type](const Array& piece) {
        Array converted(piece.shape(), type);
        visitVoxelType(type, [&]<typename T>(T) {
            T* next = converted.as<T>().data();
            forRealValues(piece, rescale, [&](std::span<const double> values) {
                next = std::ranges::transform(values, next, [](double value) { return static_cast<T>(value); }).out;
            });
        });
        return converted;
    };
    return {stored.shape, type, [stored, convert](const ChunkedImage::Take& take) {
                stored.produce([&](const Array& piece) { take(convert(piece)); });
            }};
}

} // namespace raysum
