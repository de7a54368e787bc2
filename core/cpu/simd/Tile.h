#pragma once

#include "core/projection/ValueTransformSpec.h"

namespace raysum {

/// A volume as rays at an angle meet it: in slices, each a series of lines, one for each step of the rays.
struct TileSource {
    const Volume* volume = nullptr;
    ValueTransformSpec transform;
    Axis sliceAxis = Axis::Z;
    Axis stepAxis = Axis::Y;
    Axis acrossAxis = Axis::X;
};

/// A small box of a volume, copied as transformed floats into lines that run across the rays.
/// With it one kernel serves every voxel type and every direction, and reads only from the cache.
class Tile {
public:
    /// Rays accumulate a tile's samples in float, which bounds the steps.
    static constexpr std::int64_t maxSteps = 32;

    /// How many floats past the end of a line may be read, though not used.
    static constexpr std::int64_t slack = 64;

    /// How far the lines reach beyond what was asked for, for the spare rays of a group.
    static constexpr std::int64_t margin = 32;

    /// `wanted` may reach beyond the volume. There, and in the margins, the values are 0 or missing, as the transform
    /// says.
    void load(const TileSource& source, IndexRange slices, IndexRange steps, IndexRange wanted);

    [[nodiscard]] IndexRange steps() const { return m_steps; }
    [[nodiscard]] IndexRange across() const { return m_across; }
    [[nodiscard]] std::int64_t lineStride() const { return m_lineStride; }

    /// The first line of a slice, counted from the tile's first.
    [[nodiscard]] const float* lines(std::int64_t slice) const {
        return m_values.as<float>().data() + slice * m_sliceStride;
    }

private:
    Array m_values;
    IndexRange m_steps;
    IndexRange m_across;
    std::int64_t m_lineStride = 0;
    std::int64_t m_sliceStride = 0;
};

} // namespace raysum
