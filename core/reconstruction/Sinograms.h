#pragma once

#include "core/compute/Image.h"
#include "core/image/Box.h"

namespace raysum {

/// Some rows of a scan, as [row, view, column]. One row may also be [view, column].
struct Sinograms {
    ImagePtr values;
    IndexRange rows{0, 1}; ///< Of the detector.

    [[nodiscard]] std::int64_t viewCount() const { return sizeOf(values->shape()).y; }
    [[nodiscard]] std::int64_t columnCount() const { return values->shape().back(); }
};

/// Of a stack of images. A single one has two dimensions, so that it can be shown.
inline Shape stackShape(std::int64_t count, std::int64_t height, std::int64_t width) {
    return count == 1 ? Shape{height, width} : Shape{count, height, width};
}

} // namespace raysum
