#pragma once

#include "core/image/Array.h"

#include <functional>
#include <optional>
#include <string>

namespace raysum {

/// The distance between neighbours along each dimension of an array, in the order of its shape; none for angles.
using ArraySpacingMm = std::vector<std::optional<double>>;

/// Values that need not be in memory all at once.
struct ChunkedImage {
    using Take = std::function<void(const Array&)>;

    Shape shape;
    ScalarType type = ScalarType::Float32;
    std::function<void(const Take&)> produce; ///< Gives runs of whole indices of the first dimension, in order.

    [[nodiscard]] static ChunkedImage of(const Array& values) {
        return {values.shape(), values.type(), [values](const Take& take) { take(values); }};
    }
};

/// The extensions that writeImage() writes, such as ".npy".
std::vector<std::string> valueFileExtensions();

/// Writes the format that the extension names, in any letter case. Throws Error, and then leaves the path as it was.
void writeImage(const std::string& path, const Array& values, const ArraySpacingMm& spacingMm);

/// The same, writing each piece as it comes.
void writeImage(const std::string& path, const ChunkedImage& values, const ArraySpacingMm& spacingMm);

} // namespace raysum
