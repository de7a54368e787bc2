#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

namespace raysum::gpu {

/// A RampFilter for some rows. All pointers are to device memory.
struct FilterJob {
    /// A line is filtered in runs of this many columns, by overlap-add, so that one size of FFT serves any detector.
    static constexpr int runLength = 1024;

    const float* values = nullptr; ///< [row, view, measured column]
    float* result = nullptr;       ///< [row, view, column]
    std::int64_t rowCount = 0;
    std::int64_t viewCount = 0;
    int measuredCount = 0;
    int firstMeasured = 0;
    int columnCount = 0;

    float axisColumn = 0;
    float firstHeight = 0; ///< How many rows the first one lies from the middle one.
    float tangentPerColumn = 0;
    float tangentPerRow = 0;
    const float* viewWeights = nullptr;
    const std::int32_t* tableRows = nullptr;
    const float* table = nullptr;

    const float* endResponse = nullptr;
    const float2* spectra = nullptr; ///< For each distance between two runs, from the most negative on.
    const float2* twiddles = nullptr;
};

void launchRampFilter(const FilterJob& job, cudaStream_t stream);

} // namespace raysum::gpu
