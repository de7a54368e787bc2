#pragma once

#include "core/compute/ComputeContext.h"

#include <atomic>

namespace raysum::test {

/// The CPU's projector, passing for a GPU whose results, measurers and back-projectors can all fail with it.
/// It must outlive them.
struct FakeGpu {
    std::atomic<bool> lost = false;
    std::atomic<bool> failsNextLaunch = false;
    std::atomic<int> refusedJobs = 0;

    [[nodiscard]] BackendChoice choice(bool cpuMayTakeOver);
};

} // namespace raysum::test
