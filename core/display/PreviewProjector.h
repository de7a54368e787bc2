#pragma once

#include "core/projection/Projector.h"

namespace raysum {

/// Answers requests for `full` quickly and roughly, on the CPU, from `means`: the same volume downsampled.
/// Results have the shape and the scale of the true ones, but fewer pixels.
std::unique_ptr<Projector> makePreviewProjector(const Volume& full, Volume means);

} // namespace raysum
