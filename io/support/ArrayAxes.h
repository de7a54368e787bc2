#pragma once

#include "io/ImageReader.h"

namespace raysum {

/// Throws Error if a header gives more dimensions than any format allows.
std::int64_t checkedRank(std::int64_t rank);

/// What the dimensions of a bare array stand for: [frames..., z, y, x], and perhaps a few channels after those.
/// Dimensions of size 1 are passed over while there are more than three.
class ArrayAxes {
public:
    /// Throws Error unless the shape has two dimensions or more, and believable sizes.
    explicit ArrayAxes(Shape shape);

    /// For a shape of [y, x, z].
    static ArrayAxes withSlicesLast(Shape shape);

    [[nodiscard]] const Shape& shape() const { return m_shape; }
    [[nodiscard]] Size3 size() const;
    [[nodiscard]] std::int64_t channels() const { return m_hasChannels ? m_shape.back() : 1; }

    /// How many volumes there are, each with all its channels.
    [[nodiscard]] std::int64_t volumeCount() const;

    /// The index of an axis in the shape; none for z in a single slice.
    [[nodiscard]] std::optional<std::size_t> dimension(Axis axis) const { return m_dimensions[axis]; }

    /// The position in the array of a volume's first value.
    [[nodiscard]] Shape startOf(std::int64_t volume) const;

    /// Three or four channels of bytes are colour; other channels are frames.
    [[nodiscard]] bool isColor(ScalarType type) const;

    /// A header with the size and the channels, and with a warning if it took a guess to tell channels from x. Without
    /// channels after x, five dimensions are [t, c, z, y, x].
    [[nodiscard]] ImageInfo header() const;

private:
    Shape m_shape;
    bool m_hasChannels = false;
    PerAxis<std::optional<std::size_t>> m_dimensions;
    std::vector<std::size_t> m_frameDimensions; ///< The fastest first.
};

} // namespace raysum
