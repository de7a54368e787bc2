#include "core/compute/HostImage.h"

#include <algorithm>

namespace raysum {
namespace {

template <typename T>
Array thinned(std::span<const T> values, const Shape& shape, int height, int width) {
    std::vector<std::int64_t> columns(width);
    for (int x = 0; x < width; ++x) {
        columns[x] = indexOfPixel(x, width, shape[1]);
    }
    Array pixels({height, width}, ScalarType::Float32);
    float* next = pixels.as<float>().data();
    for (int y = 0; y < height; ++y) {
        const auto row = values.subspan(indexOfPixel(y, height, shape[0]) * shape[1]);
        next = std::ranges::transform(columns, next, [row](std::int64_t x) { return static_cast<float>(row[x]); }).out;
    }
    return pixels;
}

} // namespace

DisplayBuffer HostImage::pixels(MemorySpace /*preferred*/, int maxSide) const {
    const auto height = static_cast<int>(std::min<std::int64_t>(shape().at(0), maxSide));
    const auto width = static_cast<int>(std::min<std::int64_t>(shape().at(1), maxSide));
    const auto convert = [&]<typename T>(T) { return thinned(m_values.as<T>(), shape(), height, width); };
    const bool shownAsItIs = type() == ScalarType::Float32 && shape() == Shape{height, width};
    const auto owner = std::make_shared<const Array>(shownAsItIs ? m_values : visitScalarType(type(), convert));
    return {width, height, MemorySpace::Host, {owner, owner->as<float>().data()}};
}

} // namespace raysum
