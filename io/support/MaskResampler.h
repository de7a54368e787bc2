#pragma once

#include "core/compute/Progress.h"
#include "core/image/Volume.h"

namespace raysum {

/// Whether the nearest voxel of `mask` has, for every voxel of `volume`, that voxel's own index.
bool isSameGrid(const ImageGeometry& volume, const ImageGeometry& mask);

/// The share of the volume's voxels whose centres lie within the mask's voxels.
double coveredFraction(const ImageGeometry& volume, const ImageGeometry& mask);

/// Nearest-neighbour resampling of a mask, which comes in slabs, onto the grid of a volume.
class MaskResampler {
public:
    /// The result has a voxel for each cube of `block` voxels of the volume.
    MaskResampler(const ImageGeometry& volume, const ImageGeometry& mask, std::int64_t block);

    /// Holds all of the mask that is needed. None if the two do not overlap.
    [[nodiscard]] std::optional<Box> maskBox() const;

    /// `slab` is that box of the mask.
    void add(const Volume& slab, const Box& box, const Progress& progress);

    /// UInt8: 1 where the mask is above 0 at any voxel of the block, else 0.
    [[nodiscard]] const Array& selected() const { return m_selected; }

private:
    ImageGeometry m_volume;
    ImageGeometry m_mask;
    std::int64_t m_block;
    Array m_selected;
};

/// The same for a label map. A block gets a label if any of its voxels has one: that of most of these, if there is such
/// a label, by Boyer and Moore's majority vote.
class LabelResampler {
public:
    LabelResampler(const ImageGeometry& volume, const ImageGeometry& labels, std::int64_t block);

    [[nodiscard]] std::optional<Box> labelsBox() const;

    /// `slab` is that box of the label map, as UInt32.
    void add(const Array& slab, const Box& box, const Progress& progress);

    /// UInt32.
    [[nodiscard]] const Array& labels() const { return m_labels; }

private:
    ImageGeometry m_volume;
    ImageGeometry m_source;
    std::int64_t m_block;
    Array m_labels;
    std::vector<std::uint32_t> m_votes; ///< Empty where blocks are single voxels.
};

} // namespace raysum
