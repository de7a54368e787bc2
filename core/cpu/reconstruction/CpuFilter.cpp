// Each lane filters two views of one row, as the real and the imaginary part of one signal.

#include "core/compute/HostImage.h"
#include "core/cpu/ParallelChunks.h"
#include "core/cpu/reconstruction/CpuReconstructor.h"
#include "core/cpu/reconstruction/LineKernels.h"

#include <bit>

namespace raysum {
namespace {

constexpr std::int64_t viewsPerTask = 2 * ComplexLanes::count;

std::vector<float> cosineWeights(const ScanGeometry& geometry, std::int64_t row) {
    const double heightMm =
        geometry.isCone() ? (static_cast<double>(row) - geometry.middleRow()) * geometry.rowPitchMm : 0;
    const double perMm = geometry.tangentPerMm();
    std::vector<float> cosines(geometry.detector.columnCount, 1);
    for (std::size_t column = 0; geometry.diverges() && column < cosines.size(); ++column) {
        const double asideMm = geometry.detector.positionMm(static_cast<double>(column));
        cosines[column] =
            static_cast<float>(1 / std::sqrt(1 + (asideMm * asideMm + heightMm * heightMm) * perMm * perMm));
    }
    return cosines;
}

float& partOfView(ComplexLanes& point, std::int64_t viewInTask) {
    return (viewInTask % 2 == 0 ? point.real : point.imaginary)[viewInTask / 2];
}

} // namespace

Sinograms CpuReconstructor::filter(const Sinograms& sinograms, const RampFilter& filter, const Progress& progress) {
    const Array values = sinograms.values->values();
    const Size3 size = sizeOf(values);
    const std::int64_t columnCount = filter.columnCount();
    const auto length = static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(columnCount));
    const std::vector<std::complex<float>> spectrum = filter.spectrum(length, 0);
    const std::vector<std::complex<float>> twiddles = twiddleFactors(2 * length);
    const std::vector<float> endResponse = filter.endResponse();
    const RayWeights& weights = filter.weights();

    Array result(stackShape(size.z, size.y, columnCount), ScalarType::Float32);
    const std::int64_t tasksPerRow = ceilDivide(size.y, viewsPerTask);
    const auto filterViews = [&](std::int64_t task) {
        const std::int64_t row = task / tasksPerRow;
        const IndexRange views = blockOf({0, size.y}, viewsPerTask, task % tasksPerRow);
        const std::vector<float> cosines = cosineWeights(filter.geometry(), sinograms.rows.begin + row);
        std::vector<ComplexLanes> signals(2 * length);
        for (std::int64_t view = views.begin; view < views.end; ++view) {
            const float* line = &values.as<float>()[(row * size.y + view) * size.x];
            const float* ofColumns = &weights.table[weights.tableRows[view] * columnCount];
            for (std::int64_t column = 0; column < columnCount; ++column) {
                const float value =
                    line[std::clamp<std::int64_t>(column - filter.measuredColumns().begin, 0, size.x - 1)];
                partOfView(signals[column], view - views.begin) = value * cosines[column] * ofColumns[column];
            }
        }
        ComplexLanes first = signals.front();
        ComplexLanes last = signals[columnCount - 1];
        convolve(signals, spectrum.data(), twiddles.data());
        for (std::int64_t view = views.begin; view < views.end; ++view) {
            float* line = &result.as<float>()[(row * size.y + view) * columnCount];
            const float firstValue = partOfView(first, view - views.begin);
            const float lastValue = partOfView(last, view - views.begin);
            for (std::int64_t column = 0; column < columnCount; ++column) {
                line[column] = weights.ofViews[view] *
                               (partOfView(signals[column], view - views.begin) + firstValue * endResponse[column] +
                                lastValue * endResponse[columnCount - 1 - column]);
            }
        }
    };
    runInChunks(size.z * tasksPerRow, static_cast<double>(8 * viewsPerTask * length), progress, filterViews);
    return {std::make_shared<HostImage>(result), sinograms.rows};
}

} // namespace raysum
