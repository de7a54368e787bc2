#pragma once

#include "io/formats/tiff/Pages.h"

namespace raysum::tiff {

/// Fills `voxels` with one sample of each of a page's pixels, or with their luminance if no sample is named.
/// Other colour spaces give red, green and blue. Any number of threads may call it.
void decodePage(const Path& path, const Page& page, std::optional<int> sample, std::span<std::byte> voxels);

/// The same for some rows of a page with one sample for each pixel, which needs no rendering.
void decodeRows(const Path& path, const Page& page, IndexRange rows, std::span<std::byte> voxels);

/// The height of a page's strips or tiles, or 1 if its rows lie in the file as they are.
std::int64_t rowsDecodedTogether(const Path& path, const Page& page);

} // namespace raysum::tiff
