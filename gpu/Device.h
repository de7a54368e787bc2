#pragma once

#include <string>

namespace raysum::gpu {

/// The name of the GPU that CUDA uses, such as "NVIDIA H100 80GB HBM3". Throws DeviceError.
std::string deviceName();

} // namespace raysum::gpu
