#pragma once

#include "core/Error.h"
#include "io/FormatRegistry.h"

namespace raysum {

/// A folder that is no volume, though one of its files may be.
class FolderWithoutSlices : public Error {
public:
    using Error::Error;
};

} // namespace raysum

namespace raysum::raster {

/// Opens a folder of TIFF, PNG, JPEG or BMP slices. Returns null if it has none.
std::unique_ptr<ImageReader> openSliceFolder(const Path& folder, const SourceSettings& options,
                                             const Progress& progress);

/// The same for some of a folder's files, in natural order.
std::unique_ptr<ImageReader> openSliceFiles(const std::vector<Path>& files, const SourceSettings& options,
                                            const Progress& progress);

/// Lone images beside a set of slices are previews, and are not listed.
std::vector<ListedSeries> listSliceSets(const Path& folder, const SourceSettings& options, const Progress& progress);

} // namespace raysum::raster
