#pragma once

#include "core/work/Engine.h"

namespace raysum {

/// What --backend asks for. For Cuda, throws DeviceError at once where there is none.
BackendChoice chooseBackend(Backend backend);

/// "cuda" or "cpu".
const char* backendName(Backend backend);

} // namespace raysum
