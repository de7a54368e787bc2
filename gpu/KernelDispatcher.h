#pragma once

#include "core/compute/Progress.h"
#include "core/projection/ProjectionPlan.h"
#include "gpu/kernels/DeviceVolumeView.h"
#include "gpu/runtime/BufferPool.h"

namespace raysum::gpu {

struct VolumeSlab;

/// Picks a plan's kernels, and launches them in chunks on the calling thread's stream. The stream is idle whenever it
/// reports progress, so the callback may cancel it.
class KernelDispatcher {
public:
    /// A plan takes at most `workingBytes`, unless a single step needs more. Only the last digit of a cone depends on
    /// that.
    KernelDispatcher(BufferPool pool, std::size_t workingBytes)
        : m_pool(std::move(pool)), m_workingBytes(workingBytes) {}

    /// Returns when `result`, which is on the device, is complete. See LaunchContext for `transposed`.
    void run(const ProjectionPlan& plan, const DeviceVolumeView& voxels, void* result, const Progress& progress,
             const std::function<DeviceVolumeView()>& transposed = {}) const;

    /// The same for rays that cross the slices, through one slab of a volume. The last slab completes the result.
    void runOnSlab(const ProjectionPlan& plan, const DeviceVolumeView& voxels, const VolumeSlab& slab, void* result,
                   const Progress& progress) const;

private:
    BufferPool m_pool;
    std::size_t m_workingBytes;
};

} // namespace raysum::gpu
