#pragma once

#include "core/compute/Progress.h"
#include "core/geometry/rays/Rays.h"
#include "core/projection/ProjectionPlan.h"
#include "gpu/kernels/DeviceVolumeView.h"
#include "gpu/runtime/BufferPool.h"
#include "gpu/runtime/Check.h"
#include "gpu/runtime/Stream.h"

#include <span>

namespace raysum::gpu {

/// About 5 ms on an H100. A slow GPU still yields several times a second, and stays clear of a display's watchdog.
inline constexpr std::int64_t samplesPerChunk = std::int64_t{1} << 34U;

/// One plan under way.
struct LaunchContext {
    static constexpr std::string_view doing = "projecting";

    const ProjectionPlan& plan;
    const DeviceVolumeView& voxels;
    void* result;
    const Progress& progress;
    const BufferPool& pool;
    std::int64_t workingBytes;
    const Stream& stream;
    /// Calls DeviceImage::transposed(), which may make a copy that only some kernels read.
    std::function<DeviceVolumeView()> makeTransposed;

    [[nodiscard]] DeviceVolumeView transposed() const { return makeTransposed ? makeTransposed() : DeviceVolumeView(); }

    [[nodiscard]] SliceGrid plane(Axis rotationAxis) const {
        const auto [u, v] = planeAxes(rotationAxis);
        return {voxels.size[u], voxels.size[v], plan.spacingMm[u], plan.spacingMm[v]};
    }

    /// From pageable memory, so it has taken its copy when it returns.
    template <typename T>
    void upload(const std::vector<T>& values, T* onDevice) const {
        check(cudaMemcpyAsync(onDevice, values.data(), std::span(values).size_bytes(), cudaMemcpyHostToDevice,
                              stream.get()),
              doing);
    }

    void finishChunk(std::int64_t done, std::int64_t total) const {
        stream.finish(doing);
        if (done < total) {
            progress(static_cast<double>(done) / static_cast<double>(total));
        }
    }
};

} // namespace raysum::gpu
