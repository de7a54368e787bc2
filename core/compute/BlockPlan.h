#pragma once

#include "core/projection/ProjectionRequest.h"

namespace raysum {

/// A piece of a request that needs only a box of the volume. It gives the very values that the whole request would.
struct Block {
    Box box;
    ProjectionRequest request; ///< For a volume that is just the box.
    IndexRange rows;           ///< Where its result lies along the first dimension of the whole one.
};

/// All of a request, with the box cut down to what it reads.
Block wholeBlock(const Size3& size, const ProjectionRequest& request);

/// Splits a request across its rays, into parts of at most `mostVoxels` and `mostRows` but at least one row each.
/// A sinogram of summed slices has no such rows, and stays one part: split its slabSumRequest() instead.
/// A cone stays one part too, with the whole volume, since its rays cross the slices.
std::vector<Block> planBlocks(const Size3& size, const ProjectionRequest& request, std::int64_t mostVoxels,
                              std::int64_t mostRows);

} // namespace raysum
