#pragma once

#include "core/compute/ComputeContext.h"
#include "io/SourceSettings.h"
#include "io/support/bytes/FileChangeDetector.h"

namespace raysum {

struct OpenedSource {
    Volume volume;
    SliceReadyCallback upload;          ///< Keep it until the volume has its projector.
    std::optional<BackendKind> backend; ///< The one that gridded, binned or remapped it.
    FileChangeDetector stamps;
};

/// Opens any source: reads a volume or grids a list of points, and bins either. A list with neither a size nor a
/// spacing gets a spacing that suits a view. Throws Error with a message that names the source and the cause.
OpenedSource openSource(const SourceSettings& source, const BackendChoice& choice, const Progress& progress);

/// Whether openSource() does more than a VolumeLoader can.
bool needsBinning(const SourceSettings& source);

/// Takes the file as a list of points whatever its name, at a spacing of 1 unless one is given.
OpenedSource openGrid(const SourceSettings& source, const BackendChoice& choice, const Progress& progress);

/// Sends a source's voxels through `matrix` to a grid of its `gridSize`, or bins them if there is no matrix.
OpenedSource openRemapped(const SourceSettings& source, std::span<const double> matrix, const BackendChoice& choice,
                          const Progress& progress);

} // namespace raysum
