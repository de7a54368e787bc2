#pragma once

#include "io/VolumeLoader.h"

namespace raysum {

// What masks and label maps share: how they are laid on an opened volume.

/// Opens a file or a phantom; a pyramid at the level that has all the detail that the volume can use, and no more.
VolumeLoader openMask(SourceSettings mask, const LoadReport& ofVolumeReport, const Progress& progress);

/// Two grids in one space, both before any crop.
struct MatchedGrids {
    ImageGeometry mask;
    ImageGeometry volume;
};

/// None if the mask is applied voxel for voxel. Throws Error, which starts with `path`, if it cannot be applied at all.
std::optional<MatchedGrids> matchGrids(const std::string& path, const ImageGeometry& mask,
                                       const SourceSettings& ofVolume, const LoadReport& ofVolumeReport,
                                       std::vector<std::string>& warnings);

/// Reads a box of the mask in slabs of a bounded size.
void forEachMaskSlab(VolumeLoader& mask, const Box& box, const Progress& progress,
                     const std::function<void(const Volume& slab, const Box& ofSlab, const Progress&)>& use);

/// The volume's grid after its spacing, crop, downsampling and binning.
ImageGeometry finalGeometry(SourceSettings source, const LoadReport& report);

} // namespace raysum
