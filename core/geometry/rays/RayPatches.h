#pragma once

#include "core/geometry/rays/VectorRays.h"

#include <span>

namespace raysum {

/// A ray of a patch. It may lie beyond the detector or the views.
struct PatchRay {
    int view = 0;
    int column = 0;
    int row = 0;
};

/// Divides the rays of a few neighbouring views into patches, each of which is traced through one small tile of the
/// volume after another. Two shears of the detector's grid turn a patch so that its sides follow the volume's axes,
/// whatever the roll: its rays then fill their tiles. Shears by whole pixels keep every ray in exactly one patch.
struct RayPatches {
    static constexpr unsigned shearBits = 16;

    int width = 1; ///< In rays, as is `height`. It follows RayPath::across.
    int height = 1;
    int viewCount = 1;
    int runLength = 1; ///< So many rays of one view lie side by side before those of the next.
    bool widthRunsDownRows = false;
    int widthShear = 0; ///< In fixed point, as is `heightShear`.
    int heightShear = 0;
    int firstAlongWidth = 0;
    int firstAlongHeight = 0;
    int countAlongWidth = 0;
    int countAlongHeight = 0;
    bool sharesTiles = false; ///< False where the rays lie so far apart that they would skip most of a tile.

    [[nodiscard]] RAYSUM_HOST_DEVICE std::int64_t count() const {
        return std::int64_t{countAlongWidth} * countAlongHeight;
    }
    [[nodiscard]] RAYSUM_HOST_DEVICE int raysInEach() const { return width * height * viewCount; }

    /// Ray number `index` of the patch at a place in the grid of patches.
    [[nodiscard]] RAYSUM_HOST_DEVICE PatchRay ray(int alongWidth, int alongHeight, int index) const {
        const int runs = index / runLength;
        const int inView = runs / viewCount * runLength + index % runLength;
        const int i = inView % width;
        const int down = firstAlongHeight + alongHeight * height + inView / width + sheared(heightShear, i);
        const int along = firstAlongWidth + alongWidth * width + i + sheared(widthShear, down);
        return {runs % viewCount, widthRunsDownRows ? down : along, widthRunsDownRows ? along : down};
    }

    [[nodiscard]] RAYSUM_HOST_DEVICE static int sheared(int shear, std::int64_t index) {
        return static_cast<int>((shear * index + (std::int64_t{1} << (shearBits - 1))) >> shearBits);
    }
};

/// What a back end has room for.
struct PatchLimits {
    int rayCount = 0;
    int viewCount = 1;
    int stepsPerTile = 0;
    int cellsPerPlane = 0; ///< Of a tile.
    int cellAlignment = 1; ///< A tile starts and ends at multiples of this along x.
    int laneCount = 16;    ///< So many rays are traced in step. They are taken from all views, to lie close together.
};

/// For the first of `views`, and as many after it as gain from sharing its tiles. It picks the shape that copies the
/// fewest voxels for each ray, judging by a few rays: the tiles of others may turn out larger than the limit.
RayPatches planPatches(const VectorRays& rays, std::span<const VectorView> views, std::int64_t columnCount,
                       IndexRange rows, const PatchLimits& limits);

} // namespace raysum
