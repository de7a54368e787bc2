#pragma once

#include "ui/model/Session.h"

/// Reading another part or grid of the source.
namespace raysum::edit {

/// The source that gives only this box of the open volume.
SourceSettings croppedTo(const Session& session, const Box& box);

/// Reads what the box holds, at the file's full resolution, or at the finest level of a pyramid that fits.
void cropToBox(Session& session);
void openWhole(Session& session);

/// Joins blocks of voxels, by their mean unless another rule has been chosen. 1 gives the original back.
void bin(Session& session, int factor);

/// The state for a binned or gridded volume: without the indices, thresholds and windows that no longer fit.
ViewerState onAnotherGrid(ViewerState state, const SourceSettings& before, const SourceSettings& source);

/// The state for another part or grid of a source: without the old one's voxel indices.
ViewerState withSource(ViewerState state, const SourceSettings& source);

} // namespace raysum::edit
