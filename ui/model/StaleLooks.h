#pragma once

#include "core/options/Setup.h"

namespace raysum {

inline constexpr std::array viewsWithLooks{ViewName::Projection, ViewName::Slice, ViewName::Sinogram,
                                           ViewName::Reconstruction};

/// Forgets what no longer fits a view after a change: an unlocked window when the values have become another quantity,
/// and the line and the zoom when the picture has become another plane.
void dropStaleLooks(Options& options, const Setup& before, const Setup& after);

} // namespace raysum
