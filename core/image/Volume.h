#pragma once

#include "core/image/Array.h"
#include "core/image/Box.h"
#include "core/image/Vec3.h"

#include <optional>
#include <string>

namespace raysum {

/// real value = slope * stored value + intercept. Kept beside the voxels, so that 16-bit data stays 16-bit.
struct Rescale {
    double slope = 1;
    double intercept = 0;

    bool operator==(const Rescale&) const = default;
};

/// The unit vector of each storage axis in DICOM's patient space: x to the left, y to the back, z to the head.
using Orientation = PerAxis<Vec3>;

/// What became of the values that were sent to a grid's voxels.
struct BinningCounts {
    std::int64_t placed = 0;
    std::int64_t outside = 0;
    std::int64_t empty = 0;      ///< Voxels that got none.
    std::int64_t collisions = 0; ///< Placed values, less the voxels that got any.

    bool operator==(const BinningCounts&) const = default;
};

/// One frame of a scan, with what its file says about it.
struct Volume {
    Array voxels; ///< [z, y, x]
    Rescale rescale;
    PerAxis<std::optional<double>> statedSpacingMm;
    Vec3 spacingUnitMm{1, 1, 1};            ///< What --spacing counts in. A list of points has its own units.
    std::optional<Orientation> orientation; ///< Only where the file relates the axes to a patient.
    bool hounsfield = false;
    bool shownInverted = false;                 ///< DICOM's MONOCHROME1: low values are white.
    std::optional<Size3> wholeSize;             ///< Before a crop or a downsampling.
    std::optional<BinningCounts> binningCounts; ///< For a volume that was binned, remapped or gridded.
    int frameCount = 1;
    int seriesCount = 1; ///< How many series or datasets its source holds.
    std::string name;    ///< The file's or folder's name, without its parent folders.
    std::vector<std::string> warnings;

    [[nodiscard]] Size3 size() const { return sizeOf(voxels); }

    /// An unknown spacing counts as 1.
    [[nodiscard]] Vec3 spacingMm() const {
        return {statedSpacingMm.x.value_or(1), statedSpacingMm.y.value_or(1), statedSpacingMm.z.value_or(1)};
    }

    /// How many voxels apart the neighbours along each axis are stored.
    [[nodiscard]] Size3 strides() const { return {1, size().x, size().x * size().y}; }
};

} // namespace raysum
