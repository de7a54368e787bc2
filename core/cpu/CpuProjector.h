#pragma once

#include "core/projection/Projector.h"

namespace raysum {

/// A projector that uses all cores.
std::unique_ptr<Projector> makeCpuProjector(const Volume& volume);

} // namespace raysum
