#pragma once

#include "core/compute/Progress.h"
#include "core/image/Volume.h"

#include <limits>

namespace raysum {

/// Averages the real values of a volume in blocks, while its slices come in rising order. Partial blocks are kept.
/// Padding is left out, and a block with no other finite voxel gives padding, or else NaN.
class BlockMeans {
public:
    struct Total {
        double sum = 0;
        std::int64_t count = 0;
        double whenEmpty = std::numeric_limits<double>::quiet_NaN(); ///< Or the block's padding, as stored.
    };

    BlockMeans(const Size3& size, const Size3& block);

    /// Takes the `box` of `slab` as the next slices.
    void add(const Volume& slab, const PerAxis<IndexRange>& box);

    /// Float32, and whole once every slice has been added.
    [[nodiscard]] const Array& values() const { return m_means; }

private:
    Size3 m_size;
    Size3 m_block;
    Array m_means;
    std::vector<Total> m_totals; ///< Of the slab of blocks that is under way.
    std::int64_t m_addedSlices = 0;
};

/// The BlockMeans of a whole volume. The spacing follows.
Volume downsample(const Volume& volume, const Size3& block, const Progress& progress);

} // namespace raysum
