// A block takes one line, and a thread every 256th pixel of it. The thread at the start of a gap fills all of it.
// Memory bandwidth bounds the speed.

#include "gpu/kernels/preprocessing/Preprocessing.h"

#include "core/preprocessing/FlatField.h"
#include "gpu/kernels/Launch.cuh"

namespace raysum::gpu {
namespace {

constexpr int blockSize = 256;

/// NaN or infinite where there is none.
template <typename Stored>
__device__ float integralAt(const CorrectionJob& job, std::int64_t row, std::int64_t view, std::int64_t column) {
    const Size3& size = job.stored.size;
    const Stored stored = reinterpret_cast<const Stored*>(job.stored.bytes)[(row * size.y + view) * size.x + column];
    const float value = fmaf(job.slope, static_cast<float>(stored), job.intercept);
    if (!job.takesLogarithm) {
        return value;
    }
    const float dark = job.dark != nullptr ? job.dark[row * size.x + column] : 0;
    const float open = job.flat != nullptr ? job.flat[row * size.x + column] - dark : 1;
    return open > 0 ? -logf((value - dark) / (open * (job.air != nullptr ? job.air[view] : 1))) : HUGE_VALF;
}

template <typename Stored>
__device__ void fillGapFrom(const CorrectionJob& job, std::int64_t row, std::int64_t view, std::int64_t first,
                            float* line) {
    const std::int64_t count = job.stored.size.x;
    const auto valueAt = [&](std::int64_t column) { return integralAt<Stored>(job, row, view, column); };
    IndexRange gap{first, first + 1};
    while (gap.end < count && !isfinite(valueAt(gap.end))) {
        ++gap.end;
    }
    if (gap.count() < count) {
        fillGap(line, gap, count, valueAt);
        return;
    }
    for (std::int64_t column = 0; column < count; ++column) {
        line[column] = betweenRows(integralAt<Stored>(job, row > 0 ? row - 1 : row, view, column),
                                   integralAt<Stored>(job, row + 1 < job.stored.size.z ? row + 1 : row, view, column));
    }
}

template <typename Stored>
__global__ void correctLines(CorrectionJob job) {
    unsigned block = blockIdx.x;
    const std::int64_t view = takeCoordinate(block, job.stored.size.y);
    const std::int64_t row = job.rows.begin + block;
    float* line = job.result + blockIdx.x * job.stored.size.x;
    for (std::int64_t column = threadIdx.x; column < job.stored.size.x; column += blockSize) {
        const float value = integralAt<Stored>(job, row, view, column);
        if (isfinite(value) || !job.fillsGaps) {
            line[column] = isfinite(value) ? value : 0;
        } else if (column == 0 || isfinite(integralAt<Stored>(job, row, view, column - 1))) {
            fillGapFrom<Stored>(job, row, view, column, line);
        }
    }
}

__global__ void straightenLines(DeviceVolumeView sinograms, std::int64_t firstRow, AxisTilt tilt, IndexRange rows,
                                float* result) {
    unsigned block = blockIdx.x;
    const std::int64_t view = takeCoordinate(block, sinograms.size.y);
    const float* ofView = reinterpret_cast<const float*>(sinograms.bytes) + view * sinograms.strides.y;
    const auto valueAt = [&](int row, int column) { return ofView[(row - firstRow) * sinograms.strides.z + column]; };
    for (int column = static_cast<int>(threadIdx.x); column < sinograms.size.x; column += blockSize) {
        result[blockIdx.x * sinograms.size.x + column] =
            tilt.turned(static_cast<int>(rows.begin + block), column, valueAt);
    }
}

} // namespace

void launchCorrection(const CorrectionJob& job, cudaStream_t stream) {
    visitScalarType(job.stored.type, [&]<typename Stored>(Stored) {
        launch(correctLines<Stored>, {job.rows.count() * job.stored.size.y, blockSize, stream}, job);
    });
}

void launchStraightening(const DeviceVolumeView& sinograms, std::int64_t firstRow, const AxisTilt& tilt,
                         IndexRange rows, float* result, cudaStream_t stream) {
    launch(straightenLines, {rows.count() * sinograms.size.y, blockSize, stream}, sinograms, firstRow, tilt, rows,
           result);
}

} // namespace raysum::gpu
