#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace raysum {

enum class CudaUnavailableReason : std::uint8_t {
    NotBuilt,
    NoDriver,
    OldDriver,
    OldDriverForPtx,
    NoDevice,
    NoKernels,
    Failure
};

struct CudaInfo {
    std::optional<CudaUnavailableReason> unavailableReason;
    std::string reason;  ///< The same for the user.
    std::string offered; ///< The newest CUDA that the driver runs, such as "13.0". Empty without a driver.
    std::string device;  ///< Its name, architecture and memory. Empty if none was found.
};

/// Starts the driver, which can take a second.
CudaInfo cudaInfo();

} // namespace raysum
