#pragma once

#include "core/binning/Aggregation.h"
#include "core/image/Box.h"
#include "core/image/ScalarType.h"
#include "core/image/Vec3.h"
#include "core/phantoms/Drawing.h"

#include <optional>
#include <string>

namespace raysum {

/// How a file without a header holds its voxels.
struct RawLayout {
    Size3 size;
    ScalarType type = ScalarType::UInt8;
    std::int64_t offsetBytes = 0;
    bool bigEndian = false;

    /// Without the offset. As a double, since a typed size may be absurd.
    [[nodiscard]] double byteCount() const {
        const Vec3 counts = toVec3(size);
        return static_cast<double>(bytesPerValue(type)) * counts.x * counts.y * counts.z;
    }

    bool operator==(const RawLayout&) const = default;
};

/// What to open, and how to read it.
struct SourceSettings {
    std::string path; ///< A file, a folder, or phantom:NAME[:SIZE]; in UTF-8.
    int frame = 0;
    std::optional<int> channel; ///< This and `time` each replace their part of `frame`.
    std::optional<int> time;
    std::optional<int> series;
    std::optional<int> level;      ///< Of a pyramid, from 0 for the finest. The crop and the spacing are this level's.
    std::optional<Vec3> spacingMm; ///< Of the file's voxels, before any downsampling.
    bool asStored = false;
    std::string dataset; ///< Its path in an HDF5 file; empty for the largest.
    std::optional<RawLayout> raw;
    bool removesTable = false; ///< From the whole volume, before the crop.
    std::optional<Box> crop;
    int downsample = 1;

    // The grid of a list of points, whose spacing is `spacingMm`.
    std::optional<Size3> gridSize;
    std::optional<Vec3> gridOrigin;

    int bin = 1; ///< Applied after all of the above.
    Aggregation collisions = Aggregation::Sum;
    Drawing drawing; ///< In what has come of the rest, which must be one slice.

    bool operator==(const SourceSettings&) const = default;
};

} // namespace raysum
