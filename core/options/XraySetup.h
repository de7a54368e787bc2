#pragma once

#include "core/options/Setup.h"

namespace raysum {

inline constexpr double airHounsfield = -1000;

/// Fills in how values become attenuation, and notes what was assumed where the options do not say.
void resolveXray(Setup& setup, const Options& options, const Volume& volume);

} // namespace raysum
