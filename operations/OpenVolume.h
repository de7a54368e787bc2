#pragma once

#include "core/compute/ComputeContext.h"
#include "io/LoadVolume.h"

namespace raysum {

class VolumeLoader;

struct OpenedVolume {
    Volume volume;
    LoadReport report;
    ImagePtr onGpu;                      ///< Its voxels, if they were uploaded while being read, or computed there.
    std::optional<BackendKind> binnedOn; ///< The back end that gridded, binned or remapped it.
    bool isPointList = false;
    std::optional<Volume> withoutDrawing; ///< If it has one.
};

/// Opens any source: reads a volume or grids a list of points, bins either, and draws in it. A list with neither a size
/// nor a spacing gets a spacing that suits a view. Throws Error with a message that names the source and the cause.
OpenedVolume openVolume(const SourceSettings& source, const BackendChoice& choice, const Progress& progress);

/// With `drawing` in place of the one that it has, if any.
OpenedVolume redrawn(OpenedVolume opened, const Drawing& drawing);

/// The most voxels of a pyramid that the window reads unasked: they leave room to work, and are read within seconds.
double mostVoxelsToView(ScalarType type);

/// As openVolume(), but for a pyramid with no level, downsampling or binning given, it opens the finest level that
/// fits, with a warning unless that is 0. It changes `source` to what it has opened.
OpenedVolume openLevelThatFits(SourceSettings& source, const BackendChoice& choice, const Progress& progress);

/// Whether openVolume() does more than a VolumeLoader can.
bool needsMoreThanLoading(const SourceSettings& source);

/// Reads all of a source that is open already.
OpenedVolume readVolume(VolumeLoader& loader, const BackendChoice& choice, const Progress& progress);

/// Takes the file as a list of points whatever its name, at a spacing of 1 unless one is given.
OpenedVolume openGrid(const SourceSettings& source, const BackendChoice& choice, const Progress& progress);

/// Sends a source's voxels through `matrix` to a grid of its `gridSize`, or bins them if there is no matrix.
OpenedVolume openRemapped(const SourceSettings& source, std::span<const double> matrix, const BackendChoice& choice,
                          const Progress& progress);

} // namespace raysum
