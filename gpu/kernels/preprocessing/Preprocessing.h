#pragma once

#include "core/preprocessing/AxisTilt.h"
#include "gpu/kernels/DeviceVolumeView.h"

#include <cuda_runtime_api.h>

namespace raysum::gpu {

// All pointers are to device memory, and all sinograms are densely packed [row, view, column].

/// See FlatFieldCorrection. Rows count from the first that is stored.
struct CorrectionJob {
    DeviceVolumeView stored;
    IndexRange rows;
    float slope = 1;
    float intercept = 0;
    bool takesLogarithm = false;
    bool fillsGaps = false;
    const float* flat = nullptr;
    const float* dark = nullptr;
    const float* air = nullptr;
    float* result = nullptr;
};

void launchCorrection(const CorrectionJob& job, cudaStream_t stream);

/// `firstRow` is the detector's row that `sinograms` start with.
void launchStraightening(const DeviceVolumeView& sinograms, std::int64_t firstRow, const AxisTilt& tilt,
                         IndexRange rows, float* result, cudaStream_t stream);

/// One run of views of some rows.
struct RingRemovalJob {
    const float* values = nullptr;
    float* result = nullptr;
    std::int64_t rowCount = 0;
    int viewCount = 0;
    std::int64_t columnCount = 0;
    std::int64_t rowStride = 0;
    int medianWidth = 1;
    float* sorted = nullptr; ///< Working memory, [row, column, rank], as is `views`.
    std::uint16_t* views = nullptr;
};

void launchRingRemoval(const RingRemovalJob& job, cudaStream_t stream);

} // namespace raysum::gpu
