#pragma once

#include "core/compute/Backend.h"

namespace raysum {

/// Why CUDA cannot be used here, as a sentence for the user; nothing when it can. The first call starts the driver.
std::optional<std::string> cudaUnavailableReason();

/// Making one does not start the driver. The limit covers every allocation of Raysum's, but not the driver's own.
std::shared_ptr<Backend> makeCudaBackend(std::optional<std::size_t> limitBytes = std::nullopt);

} // namespace raysum
