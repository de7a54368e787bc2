#pragma once

#include "core/image/ImageGeometry.h"
#include "io/SourceSettings.h"

#include <span>

namespace raysum {

/// The grids of a source's levels, as in ImageInfo.
using Levels = std::span<const ImageGeometry>;

/// Throws UsageError unless a source with `count` levels has this one. Every source has level 0.
void requireLevel(int level, std::int64_t count);

/// The settings that read the same part of the world at another level: the crop and the spacing follow.
SourceSettings atLevel(SourceSettings source, Levels levels, int level);

/// The finest level at which the settings' part has at most so many voxels, before any downsampling.
std::optional<int> finestLevelWithin(const SourceSettings& source, Levels levels, double mostVoxels);

} // namespace raysum
