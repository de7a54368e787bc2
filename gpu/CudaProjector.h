#pragma once

#include "core/projection/Projector.h"

namespace raysum {

/// Why CUDA cannot be used here, as a sentence for the user; nothing when it can. The first call starts the driver.
std::optional<std::string> whyNoCuda();

/// Uploads the volume. Throws DeviceError, or OutOfDeviceMemory, as does the projector.
std::unique_ptr<Projector> makeCudaProjector(const Volume& volume, const Progress& progress);

} // namespace raysum
