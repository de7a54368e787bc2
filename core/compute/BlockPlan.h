#pragma once

#include "core/projection/ProjectionRequest.h"

#include <limits>

namespace raysum {

/// Consecutive ranges of `step` indices, or of one if that is less. The last may be shorter.
std::vector<IndexRange> splitRange(IndexRange range, std::int64_t step);

/// How many of `count` items of that cost fit in a budget: at least one, and whole groups where one fits.
std::int64_t itemsWithin(std::int64_t budget, std::int64_t cost, std::int64_t count, std::int64_t group = 1);

/// How much of a large result to make at a time, given the memory that is free.
std::int64_t resultValuesPerBlock();

/// A part of a request that needs only a box of the volume. It gives the very values that the whole request would.
struct Block {
    Box box;
    ProjectionRequest request; ///< For a volume that is just the box.
    IndexRange rows;           ///< Its rows of the detector, or of the plane across the axis, in the whole volume.
};

/// A block has at least one row, however small these are.
struct BlockLimits {
    std::int64_t voxelCount = std::numeric_limits<std::int64_t>::max();
    std::int64_t resultCount = std::numeric_limits<std::int64_t>::max();
    std::int64_t rowGroup = 1;   ///< Blocks have a multiple of this many rows, where that many fit.
    std::int64_t angleGroup = 0; ///< Splits a row's sinogram that is too large at multiples of this; 0 leaves it whole.
};

/// Splits a request across its rays, into blocks whose results follow each other in the whole one. Rays that cross the
/// slices need the whole volume in every block, and summed slices need all those slices.
std::vector<Block> planBlocks(const Size3& size, const ProjectionRequest& request, const BlockLimits& limits = {});

} // namespace raysum
