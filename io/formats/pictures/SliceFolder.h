#pragma once

#include "io/formats/Format.h"

namespace raysum::pictures {

/// Opens a folder of TIFF, PNG, JPEG or BMP slices. Returns null if it has none.
std::unique_ptr<VolumeReader> openSliceFolder(const Path& folder, const SourceOptions& options,
                                              const Progress& progress);

/// Lone pictures beside a set of slices are previews, and are not listed.
std::vector<ListedPart> listSliceSets(const Path& folder, const SourceOptions& options, const Progress& progress);

} // namespace raysum::pictures
