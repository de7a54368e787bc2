#include "operations/display/UprightValues.h"

#include <utility>

namespace raysum {

Array uprightValues(const Array& values, const ImagePlane& layout) {
    if (!layout.transposed && !layout.flippedX && !layout.flippedY) {
        return values;
    }
    const std::int64_t width = layout.horizontal().count;
    const std::int64_t height = layout.vertical().count;
    Array upright({height, width}, values.type());
    visitScalarType(values.type(), [&]<typename T>(T) {
        const std::span<const T> from = values.as<T>();
        const std::span<T> to = upright.as<T>();
        for (std::int64_t y = 0; y < height; ++y) {
            const std::int64_t down = layout.flippedY ? height - 1 - y : y;
            for (std::int64_t x = 0; x < width; ++x) {
                const std::int64_t across = layout.flippedX ? width - 1 - x : x;
                to[y * width + x] = from[layout.transposed ? across * height + down : down * width + across];
            }
        }
    });
    return upright;
}

ImageGeometry uprightGeometry(ImageGeometry result, const ImagePlane& layout) {
    if (layout.transposed) {
        std::swap(result.size.x, result.size.y);
        std::swap(result.spacingMm.x, result.spacingMm.y);
        std::swap(result.spacingKnown.x, result.spacingKnown.y);
    }
    return result;
}

} // namespace raysum
