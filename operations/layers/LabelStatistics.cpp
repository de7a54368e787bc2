#include "operations/layers/LabelStatistics.h"

#include "core/statistics/Moments.h"

#include <algorithm>
#include <utility>

namespace raysum {
namespace {

/// Takes stored values one at a time. See Moments for the pivot.
class RunningMoments {
public:
    void add(double value, const Size3& voxel) {
        m_pivot = m_count++ == 0 ? value : m_pivot;
        m_offsetSum += value - m_pivot;
        m_squareSum += (value - m_pivot) * (value - m_pivot);
        m_range = {std::min(m_range.low, value), std::max(m_range.high, value)};
        m_indexSums = {m_indexSums.x + voxel.x, m_indexSums.y + voxel.y, m_indexSums.z + voxel.z};
    }

    [[nodiscard]] Moments moments() const {
        Moments moments = Moments::about(m_pivot, m_count, m_offsetSum, m_squareSum);
        moments.range = m_range;
        moments.indexSums = m_indexSums;
        return moments;
    }

private:
    std::int64_t m_count = 0;
    double m_pivot = 0;
    double m_offsetSum = 0;
    double m_squareSum = 0;
    Interval m_range{HUGE_VAL, -HUGE_VAL};
    Size3 m_indexSums;
};

} // namespace

std::vector<LabelStatistics> labelStatistics(Backend& backend, const UploadedVolume& uploaded, const Volume& volume,
                                             Selection selection, const LoadedLabels& labels,
                                             std::span<const std::int64_t> picked, const Progress& progress) {
    if (!selection.mask) {
        selection.mask = labels.labels; // Most voxels have no label, and need not be listed.
    }
    const std::vector<Segment>& segments = labels.segments;
    std::vector<RunningMoments> totals(segments.size());
    const Size3 size = volume.size();
    std::int64_t lastLabel = 0;
    RunningMoments* total = nullptr;
    const auto addVoxels = [&](std::span<const std::int64_t> indices) {
        for (const std::int64_t index : indices) {
            const auto label = static_cast<std::int64_t>(labels.labels->voxels.valueAt(index));
            if (std::exchange(lastLabel, label) != label) {
                const auto found = std::ranges::lower_bound(segments, label, {}, &Segment::label);
                total = found != segments.end() && found->label == label ? &totals[found - segments.begin()] : nullptr;
            }
            if (total != nullptr) {
                total->add(volume.voxels.valueAt(index),
                           {index % size.x, index / size.x % size.y, index / size.x / size.y});
            }
        }
    };
    backend.listVoxels(uploaded, selection, addVoxels, progress);

    std::vector<LabelStatistics> list;
    for (std::size_t index = 0; index < segments.size(); ++index) {
        if (picked.empty() || std::ranges::count(picked, segments[index].label) > 0) {
            list.push_back({segments[index], statisticsOf(totals[index].moments(), volume)});
        }
    }
    return list;
}

} // namespace raysum
