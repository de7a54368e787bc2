#pragma once

#include "core/compute/Progress.h"
#include "gpu/ProjectionPlan.h"
#include "gpu/kernels/DeviceVolumeView.h"
#include "gpu/runtime/BufferPool.h"
#include "gpu/runtime/Stream.h"

namespace raysum::gpu {

/// Picks a task's kernels, and starts them in chunks. A task borrows all its working memory and leaves the stream idle
/// whenever it reports progress. That is what lets the callback cancel it, or run another task.
class KernelDispatcher {
public:
    /// A task borrows at most `workingBytes`, unless a single step needs more. Its result does not depend on that.
    KernelDispatcher(BufferPool pool, std::size_t workingBytes)
        : m_pool(std::move(pool)), m_workingBytes(workingBytes) {}

    /// Returns when `result`, which is on the device, is complete.
    void run(const ProjectionPlan& plan, const DeviceVolumeView& voxels, void* result, const Progress& progress) const;

    void readAll(const DeviceVolumeView& voxels) const;

private:
    BufferPool m_pool;
    std::size_t m_workingBytes;
    Stream m_stream;
};

/// How many of `count` items of that cost fit in a budget: at least one, and whole groups where one fits.
std::int64_t itemsWithin(std::int64_t budget, std::int64_t cost, std::int64_t count, std::int64_t group = 1);

} // namespace raysum::gpu
