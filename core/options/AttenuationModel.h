#pragma once

#include "core/options/ResolvedScan.h"

namespace raysum {

inline constexpr double airHounsfield = -1000;

/// Fills in how values become attenuation, and notes what was assumed where the options do not say.
void resolveXray(ResolvedScan& scan, const Options& options, const Volume& volume);

} // namespace raysum
