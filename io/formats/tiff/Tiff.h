#pragma once

#include "io/FormatRegistry.h"

namespace raysum::tiff {

bool startsAsTiff(const FilePrefix& start);

std::unique_ptr<ImageReader> open(const Path& path, const SourceSettings& options, const Progress& progress);

/// The images of an OME-TIFF file, largest first; none for other TIFF files.
std::vector<ListedSeries> listImages(const Path& path, const SourceSettings& options);

/// Whether the file is one of several that make up an OME-TIFF image. Opening any of them opens the whole.
bool isPartOfSet(const Path& path);

/// Throws UsageError if the choice is not one of `count` series.
void requireSeries(std::optional<int> series, std::int64_t count);

} // namespace raysum::tiff
