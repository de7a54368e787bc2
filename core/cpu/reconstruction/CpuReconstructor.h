#pragma once

#include "core/reconstruction/Reconstructor.h"

namespace raysum {

/// Uses all cores, and keeps nothing between calls.
class CpuReconstructor : public Reconstructor {
public:
    [[nodiscard]] std::int64_t roomBytes() override;

    [[nodiscard]] Sinograms correct(const Sinograms& stored, IndexRange rows,
                                    const FlatFieldCorrection& correction) override;
    [[nodiscard]] Sinograms removeRings(const Sinograms& sinograms, const RingRemoval& removal,
                                        const Progress& progress) override;
    [[nodiscard]] Sinograms correctTilt(const Sinograms& sinograms, IndexRange rows, const AxisTilt& tilt) override;
    [[nodiscard]] Sinograms filter(const Sinograms& sinograms, const RampFilter& filter,
                                   const Progress& progress) override;
    [[nodiscard]] ImagePtr backProject(const Sinograms& sinograms, const ScanGeometry& geometry, IndexRange slices,
                                       IndexRange views, const Progress& progress) override;

    [[nodiscard]] Residual residual(const Image& measured, const Image* projected, const Image& divisor,
                                    float least) override;
    [[nodiscard]] ImagePtr update(const Image* estimate, const Image& change, const Image& divisor, float least,
                                  float floor) override;
};

} // namespace raysum
