#pragma once

#include "core/display/RenderVolume.h"
#include "operations/reconstruction/ScanPlan.h"

namespace raysum {

/// A binned copy of some of a scan's views, from which the 3D view's volume is reconstructed on the CPU. For one thread
/// at a time.
class CoarseScan {
public:
    explicit CoarseScan(std::shared_ptr<const MeasuredScan> scan);

    /// The first calls read the views, and go on where a cancelled one has stopped.
    [[nodiscard]] RenderVolume reconstruct(const ScanPlan& plan, const Progress& progress);

    /// Whether both plans give the same coarse volume, as they do for a small move of the axis.
    [[nodiscard]] static bool looksAlike(const ScanPlan& first, const ScanPlan& second);

private:
    void read(const Progress& progress);

    std::shared_ptr<const MeasuredScan> m_scan;
    Array m_integrals; ///< [row, view, column]
    std::int64_t m_readViewCount = 0;
};

} // namespace raysum
