#pragma once

#include "core/compute/ComputeContext.h"

#include <atomic>

namespace raysum::test {

/// The CPU back end, passing for a GPU that a test can block, break and watch. It must outlive the back end and its
/// images.
struct FakeGpu {
    std::atomic<bool> lost = false; ///< Its images can then no longer be read either.
    std::atomic<bool> failsNextLaunch = false;
    std::atomic<bool> blocksInteractive = false; ///< Projections on that queue wait while it is set.
    std::atomic<bool> blocksBatch = false;
    std::atomic<bool> ignoresCancel = false;       ///< Of the blocked projections.
    std::atomic<bool> uploadsWhileReading = false; ///< Those do not count as uploads.

    std::atomic<int> blockedCount = 0; ///< At this moment.
    std::atomic<int> failedLaunchCount = 0;
    std::atomic<int> uploadCount = 0;
    std::atomic<int> angleProjectionCount = 0;
    std::atomic<int> singleReadCount = 0;
    std::atomic<bool> ranOnGuiThread = false;

    [[nodiscard]] BackendChoice choice(bool cpuMayTakeOver = true);
};

} // namespace raysum::test
