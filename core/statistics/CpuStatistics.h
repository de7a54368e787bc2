#pragma once

#include "core/statistics/StatisticsCalculator.h"

namespace raysum {

/// Keeps nothing between calls, so a progress callback may call it again.
class CpuStatistics : public StatisticsCalculator {
public:
    explicit CpuStatistics(Volume volume) : m_volume(std::move(volume)) {}

    [[nodiscard]] Statistics statistics(const Selection& selection, const Progress& progress) override;
    [[nodiscard]] Histogram histogram(const Selection& selection, const Interval& range, int binCount,
                                      const Progress& progress) override;
    void listVoxels(const Selection& selection, const TakeVoxels& take, const Progress& progress) override;
    [[nodiscard]] std::unique_ptr<Projector> masked(const Selection& selection, const Progress& progress) override;
    [[nodiscard]] BackendKind backend() const override { return BackendKind::Cpu; }

private:
    Volume m_volume;
};

/// The stored values in their exactFloatType(), with NaN for what is left out. Without any condition, the volume
/// itself.
Volume maskedCopy(const Volume& volume, const Selection& selection, const Progress& progress);

/// [z, y, x / 8]: bit x % 8 says whether the mask selects a voxel.
Array maskBits(const Volume& mask, const Progress& progress);

} // namespace raysum
