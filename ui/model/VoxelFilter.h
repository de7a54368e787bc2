#pragma once

#include "core/image/Padding.h"
#include "core/statistics/RawValueSelection.h"

namespace raysum {

/// Whether single voxels meet a selection's thresholds and mask, and are no padding. The volume must outlive it.
class VoxelFilter {
public:
    VoxelFilter(const Volume& volume, const Selection& selection)
        : m_voxels(volume.voxels), m_padding(volume.padding),
          m_values(storedBetween(volume.rescale, selection.above, selection.below)), m_mask(selection.mask),
          m_marks(m_mask ? storedBetween(m_mask->rescale, 0, {}) : Interval()) {}

    [[nodiscard]] bool operator()(std::int64_t index) const {
        const double stored = m_voxels.valueAt(index);
        return holds(m_values, stored) && !isPadding(m_padding, stored) &&
               (!m_mask || holds(m_marks, m_mask->voxels.valueAt(index)));
    }

private:
    static bool holds(const Interval& stored, double value) { return value >= stored.low && value <= stored.high; }

    const Array& m_voxels;
    std::optional<Interval> m_padding;
    Interval m_values;
    std::shared_ptr<const Volume> m_mask;
    Interval m_marks;
};

} // namespace raysum
