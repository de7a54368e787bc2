#pragma once

#include "core/compute/ComputeContext.h"
#include "operations/settings/RuntimeSettings.h"

namespace raysum {

/// What --backend and --device-memory ask for. For Cuda, throws DeviceError at once where there is none.
BackendChoice chooseBackend(const RuntimeSettings& runtime);

/// "cuda" or "cpu".
const char* backendName(BackendKind backend);

} // namespace raysum
