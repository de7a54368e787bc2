#pragma once

#include <cstdint>

namespace raysum::test {

enum class DeviceFault : std::uint8_t {
    OneAllocation,  ///< One request for device memory or pinned memory is refused.
    AllAllocations, ///< So are all after it.
    OneLaunch,
    Loss ///< From a launch on, every call fails.
};

/// While it lives, the CUDA runtime has a fault, which strikes after `spared` allocations or launches.
class FaultyCuda {
public:
    FaultyCuda(DeviceFault fault, int spared);
    ~FaultyCuda();
    FaultyCuda(const FaultyCuda&) = delete;
    FaultyCuda& operator=(const FaultyCuda&) = delete;

    [[nodiscard]] bool hasStruck() const;
};

/// How many buffers and streams exist.
int heldOnDevice();

/// How many streams have kernels that nobody has waited for.
int busyStreamCount();

} // namespace raysum::test
