#include "core/compute/BlockPlan.h"
#include "core/compute/HostImage.h"
#include "core/cpu/ParallelChunks.h"
#include "core/cpu/reconstruction/CpuReconstructor.h"
#include "core/cpu/reconstruction/LineKernels.h"

#include <tbb/parallel_for.h>

namespace raysum {
namespace {

bool isFinite(float value) {
    return std::isfinite(value);
}

void correctLine(const Array& stored, IndexRange storedRows, const FlatFieldCorrection& correction, std::int64_t row,
                 std::int64_t view, std::span<float> line) {
    const std::int64_t first = ((row - storedRows.begin) * sizeOf(stored).y + view) * std::ssize(line);
    const auto slope = static_cast<float>(correction.rescale.slope);
    const auto intercept = static_cast<float>(correction.rescale.intercept);
    visitScalarType(stored.type(), [&]<typename T>(T) {
        std::ranges::transform(stored.as<T>().subspan(first, line.size()), line.begin(),
                               [=](T value) { return slope * static_cast<float>(value) + intercept; });
    });
    if (correction.takesLogarithm) {
        const auto rowOf = [&](const std::optional<Array>& image) {
            return image ? &image->as<float>()[row * line.size()] : nullptr;
        };
        takeMinusLog(line, rowOf(correction.flat), rowOf(correction.dark),
                     correction.air.empty() ? 1 : correction.air[view]);
    }
}

/// Returns false for a line without any finite value.
bool fillGaps(std::span<float> line) {
    for (auto gap = std::ranges::find_if_not(line, isFinite); gap != line.end();
         gap = std::find_if_not(gap, line.end(), isFinite)) {
        const IndexRange columns{gap - line.begin(), std::find_if(gap, line.end(), isFinite) - line.begin()};
        if (columns.count() == std::ssize(line)) {
            return false;
        }
        fillGap(line.data(), columns, std::ssize(line), [line](std::int64_t column) { return line[column]; });
        gap += columns.count();
    }
    return true;
}

/// Of one run of one row's views.
void removeStripes(const float* sinogram, std::int64_t viewCount, std::int64_t columnCount, int width, float* result) {
    const std::int64_t paddedCount = columnCount + width - 1;
    std::vector<float> sorted(viewCount * paddedCount);
    std::vector<std::uint16_t> views(viewCount * columnCount);
    tbb::parallel_for(tbb::blocked_range<std::int64_t>(0, columnCount, 32), [&](const auto& columns) {
        std::vector<std::pair<float, std::uint16_t>> values(viewCount);
        for (std::int64_t column = columns.begin(); column < columns.end(); ++column) {
            for (std::int64_t view = 0; view < viewCount; ++view) {
                values[view] = {sinogram[view * columnCount + column], static_cast<std::uint16_t>(view)};
            }
            std::ranges::sort(values);
            for (std::int64_t rank = 0; rank < viewCount; ++rank) {
                std::tie(sorted[rank * paddedCount + width / 2 + column], views[rank * columnCount + column]) =
                    values[rank];
            }
        }
    });
    tbb::parallel_for(std::int64_t{0}, viewCount, [&](std::int64_t rank) {
        float* line = &sorted[rank * paddedCount + width / 2];
        for (std::int64_t beyond = 1; beyond <= width / 2; ++beyond) {
            for (const std::int64_t column : {-beyond, columnCount - 1 + beyond}) {
                line[column] = line[RingRemoval::mirrored(column, columnCount)];
            }
        }
        std::vector<float> medians(columnCount);
        medianFilter(line - width / 2, width, medians);
        for (std::int64_t column = 0; column < columnCount; ++column) {
            result[views[rank * columnCount + column] * columnCount + column] = medians[column];
        }
    });
}

/// Calls `fill` with each row, view and line of a new stack.
Sinograms makeLines(const Sinograms& like, IndexRange rows,
                    const std::function<void(std::int64_t, std::int64_t, std::span<float>)>& fill) {
    const std::int64_t viewCount = like.viewCount();
    const std::int64_t columnCount = like.columnCount();
    Array result(stackShape(rows.count(), viewCount, columnCount), ScalarType::Float32);
    const std::span<float> values = result.as<float>();
    tbb::parallel_for(std::int64_t{0}, rows.count() * viewCount, [&](std::int64_t line) {
        fill(rows.begin + line / viewCount, line % viewCount, values.subspan(line * columnCount, columnCount));
    });
    return {std::make_shared<HostImage>(result), rows};
}

} // namespace

Sinograms CpuReconstructor::correct(const Sinograms& stored, IndexRange rows, const FlatFieldCorrection& correction) {
    const Array values = stored.values->values();
    return makeLines(stored, rows, [&](std::int64_t row, std::int64_t view, std::span<float> line) {
        correctLine(values, stored.rows, correction, row, view, line);
        if (!correction.fillsGaps) {
            std::ranges::replace_if(line, std::not_fn(isFinite), 0);
        } else if (!fillGaps(line)) {
            std::vector<float> below(line.begin(), line.end());
            correctLine(values, stored.rows, correction, std::max(row - 1, stored.rows.begin), view, line);
            correctLine(values, stored.rows, correction, std::min(row + 1, stored.rows.end - 1), view, below);
            std::ranges::transform(line, below, line.begin(), betweenRows);
        }
    });
}

Sinograms CpuReconstructor::removeRings(const Sinograms& sinograms, const RingRemoval& removal,
                                        const Progress& progress) {
    const Array values = sinograms.values->values();
    const Size3 size = sizeOf(values);
    Array result(values.shape(), ScalarType::Float32);
    for (std::int64_t row = 0; row < size.z; ++row) {
        progress(static_cast<double>(row) / static_cast<double>(size.z));
        for (const IndexRange& views : splitRange({0, size.y}, RingRemoval::viewsPerRun(size.y))) {
            const std::int64_t first = (row * size.y + views.begin) * size.x;
            removeStripes(&values.as<float>()[first], views.count(), size.x, removal.medianWidth,
                          &result.as<float>()[first]);
        }
    }
    return {std::make_shared<HostImage>(result), sinograms.rows};
}

Sinograms CpuReconstructor::correctTilt(const Sinograms& sinograms, IndexRange rows, const AxisTilt& tilt) {
    const Array values = sinograms.values->values();
    const Size3 size = sizeOf(values);
    return makeLines(sinograms, rows, [&](std::int64_t row, std::int64_t view, std::span<float> line) {
        const auto valueAt = [&, ofView = &values.as<float>()[view * size.x]](int atRow, int column) {
            return ofView[(atRow - sinograms.rows.begin) * size.y * size.x + column];
        };
        for (int column = 0; float& value : line) {
            value = tilt.turned(static_cast<int>(row), column++, valueAt);
        }
    });
}

} // namespace raysum
