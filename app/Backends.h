#pragma once

#include "core/options/Options.h"
#include "core/work/Engine.h"

namespace raysum {

/// What --backend and --device-memory ask for. For Cuda, throws DeviceError at once where there is none.
BackendChoice chooseBackend(const Options& options);

/// "cuda" or "cpu".
const char* backendName(Backend backend);

} // namespace raysum
