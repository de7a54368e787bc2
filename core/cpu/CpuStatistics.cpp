
#include "core/Error.h"
#include "core/compute/FreeMemory.h"
#include "core/compute/HostImage.h"
#include "core/cpu/CpuBackend.h"
#include "core/cpu/ParallelChunks.h"
#include "core/statistics/RawValueSelection.h"
#include "core/statistics/VoxelRuns.h"

#include <mutex>

namespace raysum {
namespace {

constexpr std::int64_t longestRun = 1024;
constexpr std::int64_t voxelsPerTask = std::int64_t{1} << 18U;

struct Run {
    Size3 voxel; ///< The first one.
    std::int64_t index;
    std::span<const double> values;
};

/// Cuts the rows of a selection's box into tasks, in storage order and whatever the number of threads.
class RunIterator {
public:
    RunIterator(const Volume& volume, const RawValueSelection& selection, const Volume* mask)
        : m_volume(volume), m_selection(selection), m_mask(mask),
          m_maskValues(mask != nullptr ? storedBetween(mask->rescale, 0.0, std::nullopt) : Interval{}),
          m_rowCount(selection.isEmpty() ? 0 : selection.box.y.count() * selection.box.z.count()),
          m_rowsPerTask(ceilDivide(voxelsPerTask, std::max<std::int64_t>(selection.box.x.count(), 1))) {}

    RunIterator(const Volume& volume, const Selection& selection)
        : RunIterator(volume, RawValueSelection(selection, volume), selection.mask.get()) {}

    [[nodiscard]] std::int64_t taskCount() const { return ceilDivide(m_rowCount, m_rowsPerTask); }

    void inParallel(const Progress& progress, const std::function<void(std::int64_t task)>& run) const {
        runInChunks(taskCount(), voxelsPerTask, progress, run);
    }

    void forEachRun(std::int64_t task, const std::function<void(const Run&)>& use) const {
        const Box& box = m_selection.box;
        const Size3 strides = m_volume.strides();
        std::vector<double> values(longestRun);
        std::vector<double> marks(longestRun);
        const IndexRange rows = blockOf({0, m_rowCount}, m_rowsPerTask, task);
        for (std::int64_t row = rows.begin; row < rows.end; ++row) {
            const std::int64_t y = box.y.begin + row % box.y.count();
            const std::int64_t z = box.z.begin + row / box.y.count();
            const IndexRange columns = m_selection.columns(y, z);
            for (std::int64_t x = columns.begin; x < columns.end; x += longestRun) {
                const std::int64_t index = x + y * strides.y + z * strides.z;
                const auto run = std::span(values).first(std::min(longestRun, columns.end - x));
                loadRun(m_volume.voxels, index, m_selection.values, run);
                if (m_selection.hasPadding()) {
                    std::ranges::replace_if(
                        run, [&](double value) { return m_selection.isPadding(value); }, std::nan(""));
                }
                if (m_mask != nullptr) {
                    loadRun(m_mask->voxels, index, m_maskValues, std::span(marks).first(run.size()));
                    std::ranges::transform(run, marks, run.begin(),
                                           [](double value, double mark) { return std::isnan(mark) ? mark : value; });
                }
                use({{x, y, z}, index, run});
            }
        }
    }

private:
    const Volume& m_volume;
    RawValueSelection m_selection;
    const Volume* m_mask;
    Interval m_maskValues;
    std::int64_t m_rowCount;
    std::int64_t m_rowsPerTask;
};

void countRun(std::span<const double> run, const std::vector<double>& starts, std::vector<std::int64_t>& counts) {
    const double origin = starts.front();
    const double binsPerUnit = static_cast<double>(counts.size()) / (starts.back() - origin);
    const auto lastBin = static_cast<double>(counts.size() - 1);
    for (const double value : run) {
        if (!std::isnan(value)) {
            const double estimate = (value - origin) * binsPerUnit;
            auto bin = static_cast<std::int64_t>(estimate < lastBin ? estimate : lastBin);
            if (value < starts[bin] || value >= starts[bin + 1]) {
                bin = std::ranges::upper_bound(starts, value) - starts.begin() - 1;
            }
            ++counts[bin];
        }
    }
}

template <typename Float>
void copySelected(const RunIterator& runs, std::span<Float> copy, bool hasGaps, const Progress& progress) {
    if (hasGaps) {
        runInChunks(ceilDivide(std::ssize(copy), voxelsPerTask), voxelsPerTask, partOf(progress, {0, 0}),
                    [copy](std::int64_t task) {
                        const IndexRange part = blockOf({0, std::ssize(copy)}, voxelsPerTask, task);
                        std::fill_n(&copy[part.begin], part.count(), std::numeric_limits<Float>::quiet_NaN());
                    });
    }
    runs.inParallel(progress, [&](std::int64_t task) {
        runs.forEachRun(task, [copy](const Run& run) { std::ranges::copy(run.values, &copy[run.index]); });
    });
}

} // namespace

Statistics CpuBackend::statistics(const UploadedVolume& uploaded, const Selection& selection,
                                  const Progress& progress) {
    const Volume volume = uploaded.toHost();
    const RunIterator runs(volume, selection);
    std::vector<Moments> parts(runs.taskCount());
    runs.inParallel(progress, [&](std::int64_t task) {
        Moments part;
        runs.forEachRun(task, [&part](const Run& run) {
            Moments moments = momentsOfRun(run.values);
            for (const Axis axis : allAxes) {
                moments.indexSums[axis] += moments.count * run.voxel[axis];
            }
            part.merge(moments);
        });
        parts[task] = part;
    });
    Moments whole;
    for (const Moments& part : parts) {
        whole.merge(part);
    }
    return statisticsOf(whole, volume);
}

Histogram CpuBackend::histogram(const UploadedVolume& uploaded, const Selection& selection, const Interval& range,
                                int binCount, const Progress& progress) {
    const Volume volume = uploaded.toHost();
    const RawValueBins bins(volume.rescale, range, binCount);
    RawValueSelection stored(selection, volume);
    stored.values = bins.covered(stored.values);
    const RunIterator runs(volume, stored, selection.mask.get());
    std::vector<std::int64_t> counts(binCount);
    std::mutex mutex;
    runs.inParallel(progress, [&](std::int64_t task) {
        std::vector<std::int64_t> part(binCount);
        runs.forEachRun(task, [&](const Run& run) { countRun(run.values, bins.starts(), part); });
        const std::scoped_lock lock(mutex);
        std::ranges::transform(counts, part, counts.begin(), std::plus());
    });
    return bins.histogramOf(std::move(counts));
}

// On one thread: whoever takes the list is slower than that.
void CpuBackend::listVoxels(const UploadedVolume& uploaded, const Selection& selection, const TakeVoxels& take,
                            const Progress& progress) {
    const Volume volume = uploaded.toHost();
    const RunIterator runs(volume, selection);
    std::vector<std::int64_t> indices;
    for (std::int64_t task = 0; task < runs.taskCount(); ++task) {
        progress(static_cast<double>(task) / static_cast<double>(runs.taskCount()));
        indices.clear();
        runs.forEachRun(task, [&indices](const Run& run) {
            for (std::int64_t x = 0; x < std::ssize(run.values); ++x) {
                if (!std::isnan(run.values[x])) {
                    indices.push_back(run.index + x);
                }
            }
        });
        if (!indices.empty()) {
            take(indices);
        }
    }
}

ImagePtr CpuBackend::mask(const UploadedVolume& uploaded, const Selection& selection, const Progress& progress) {
    const Volume volume = uploaded.toHost();
    const RunIterator runs(volume, selection);
    const bool hasGaps = selection.box || selection.slab || runs.taskCount() == 0;
    const ScalarType type = exactFloatType(volume.voxels.type());
    if (volume.voxels.count() * static_cast<std::int64_t>(bytesPerValue(type)) > freeMemoryBytes()) {
        throw Error(volume.name +
                    ": leaving out padding or unselected voxels needs a copy of the volume, which does not fit in the "
                    "free memory; read less with --crop or --downsample");
    }
    Array copy(volume.voxels.shape(), type);
    if (type == ScalarType::Float32) {
        copySelected(runs, copy.as<float>(), hasGaps, progress);
    } else {
        copySelected(runs, copy.as<double>(), hasGaps, progress);
    }
    return std::make_shared<HostImage>(copy);
}

Array maskBits(const Volume& mask, const Progress& progress) {
    const Size3 size = mask.size();
    const std::int64_t rowBytes = ceilDivide(size.x, 8);
    Array bits({size.z, size.y, rowBytes}, ScalarType::UInt8);
    const auto bytes = bits.as<std::uint8_t>();
    std::ranges::fill(bytes, 0);
    const RunIterator runs(mask, {.above = 0.0});
    runs.inParallel(progress, [&](std::int64_t task) {
        runs.forEachRun(task, [&](const Run& run) {
            const auto row = bytes.subspan((run.voxel.z * size.y + run.voxel.y) * rowBytes + run.voxel.x / 8);
            for (std::size_t x = 0; x < run.values.size(); ++x) {
                row[x / 8] |= (std::isnan(run.values[x]) ? 0U : 1U) << x % 8;
            }
        });
    });
    return bits;
}

} // namespace raysum
