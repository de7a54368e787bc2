#pragma once

#include "core/compute/ComputeContext.h"
#include "operations/settings/ViewerSettings.h"

namespace raysum {

/// What --backend and --device-memory ask for. For Cuda, throws DeviceError at once where there is none.
BackendChoice chooseBackend(const Options& options);

/// "cuda" or "cpu".
const char* backendName(BackendKind backend);

} // namespace raysum
