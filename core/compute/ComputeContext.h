#pragma once

#include "core/compute/Backend.h"

#include <atomic>

namespace raysum {

struct BackendChoice {
    std::shared_ptr<Backend> gpu; ///< Null for the CPU. One that is not available counts as null.
    bool cpuMayTakeOver = true;

    [[nodiscard]] std::size_t peakDeviceBytes() const { return gpu ? gpu->memoryUse().peakBytes : 0; }
};

/// Runs work on the chosen back end, and is the one place where the CPU takes over from the GPU. Safe on any thread.
class ComputeContext {
public:
    ComputeContext(BackendChoice choice, WarningSink warn);

    /// After a DeviceError, warns and runs `work` again on the CPU, which then stays in use.
    void run(const std::function<void(Backend&)>& work);

    /// The back end that run() takes now.
    [[nodiscard]] Backend& backend();

private:
    BackendChoice m_choice;
    WarningSink m_warn;
    std::unique_ptr<Backend> m_cpu;
    std::atomic<Backend*> m_current = nullptr;
};

} // namespace raysum
