#pragma once

#include "core/measure/Measurer.h"

namespace raysum {

/// Keeps nothing between calls, so a progress callback may call it again.
class CpuMeasurer : public Measurer {
public:
    explicit CpuMeasurer(Volume volume) : m_volume(std::move(volume)) {}

    [[nodiscard]] Statistics statistics(const Selection& selection, const Progress& progress) override;
    [[nodiscard]] Histogram histogram(const Selection& selection, const Interval& range, int binCount,
                                      const Progress& progress) override;
    void listVoxels(const Selection& selection, const TakeVoxels& take, const Progress& progress) override;
    [[nodiscard]] std::unique_ptr<Projector> restricted(const Selection& selection, const Progress& progress) override;
    [[nodiscard]] Backend backend() const override { return Backend::Cpu; }

private:
    Volume m_volume;
};

/// The stored values in their exactFloatType(), with NaN for what is left out. Without any condition, the volume
/// itself.
Volume restrictedCopy(const Volume& volume, const Selection& selection, const Progress& progress);

/// [z, y, x / 8]: bit x % 8 says whether the mask selects a voxel.
Array maskBits(const Volume& mask, const Progress& progress);

} // namespace raysum
