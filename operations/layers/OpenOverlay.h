#pragma once

#include "operations/OpenVolume.h"

namespace raysum {

struct OverlayPlacement {
    ImageGeometry geometry;            ///< In the world of the opened base.
    std::vector<std::string> warnings; ///< Each names the overlay.
};

/// Where an overlay lies that its file puts at `stored`. It is matched to the base as both files state, and then stays
/// on the same voxels of the base, whatever spacing, crop and downsampling that was opened with. Where either file
/// states no position, grids of one size match voxel for voxel, and others share their centre. Throws Error if those
/// others have no spacing either.
OverlayPlacement placeOverlay(const std::string& name, const ImageGeometry& stored, const ImageGeometry& base,
                              const SourceSettings& ofBase, const LoadReport& ofBaseReport);

/// Reads all of an overlay's first frame, on its own grid, and places it. `base` is the geometry of the opened volume.
/// The report's `stored` serves to place it again, and its warnings name the overlay. Throws Error.
OpenedVolume openOverlay(const std::string& path, const ImageGeometry& base, const SourceSettings& ofBase,
                         const LoadReport& ofBaseReport, const BackendChoice& choice, const Progress& progress);

} // namespace raysum
