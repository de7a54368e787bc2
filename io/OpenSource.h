#pragma once

#include "core/options/SourceOptions.h"
#include "core/work/Engine.h"
#include "io/reading/bytes/FileStamps.h"

namespace raysum {

struct OpenedSource {
    Volume volume;
    SliceObserver upload;           ///< Keep it until the volume has its projector.
    std::optional<Backend> backend; ///< The one that gridded, binned or remapped it.
    FileStamps stamps;
};

/// Opens any source: reads a volume or grids a list of points, and bins either. A list with neither a size nor a
/// spacing gets a spacing that suits a view. Throws Error with a message that names the source and the cause.
OpenedSource openSource(const SourceOptions& source, const BackendChoice& choice, const Progress& progress);

/// Whether openSource() does more than a VolumeSource can.
bool needsRegridding(const SourceOptions& source);

/// Takes the file as a list of points whatever its name, at a spacing of 1 unless one is given.
OpenedSource openGrid(const SourceOptions& source, const BackendChoice& choice, const Progress& progress);

/// Sends a source's voxels through `matrix` to a grid of its `gridSize`, or bins them if there is no matrix.
OpenedSource openRemapped(const SourceOptions& source, std::span<const double> matrix, const BackendChoice& choice,
                          const Progress& progress);

} // namespace raysum
