#pragma once

#include "core/options/Setup.h"

namespace raysum {

/// Fills in the beam, the detector and the sinogram's rows of a fan or a cone, in a setup that is otherwise complete.
/// Throws UsageError for an impossible geometry.
void resolveBeam(Setup& setup, const Options& options, const Volume& volume);

} // namespace raysum
