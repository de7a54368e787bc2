#pragma once

#include "io/formats/tiff/Pages.h"

namespace raysum::tiff {

/// Fills `voxels` with one sample of each of a page's pixels, or with their luminance if no sample is named.
/// Other colour spaces give red, green and blue. Any number of threads may call it.
void decodePage(const Path& path, const Page& page, std::optional<int> sample, std::span<std::byte> voxels);

} // namespace raysum::tiff
