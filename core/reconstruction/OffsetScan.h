#pragma once

#include "core/reconstruction/Fbp.h"

namespace raysum {

/// A parallel-beam scan of more than half a turn whose axis is off the detector's centre. It measures the rays near
/// the axis twice and the others once, so they get Wang's redundancy weights (Medical Physics 29, 2002).
class OffsetScan {
public:
    /// None where every ray is measured equally often.
    static std::optional<OffsetScan> of(const FbpParameters& measured);

    /// With a detector that reaches as far on the short side as on the long one: the filter spreads rows out to there.
    [[nodiscard]] const FbpParameters& widened() const { return m_widened; }

    /// Takes the measured sinogram, and gives the one that filtered() needs with widened().
    [[nodiscard]] Array weighted(const Array& sinogram) const;

private:
    OffsetScan(const FbpParameters& measured, double shortSide, double longSide);

    FbpParameters m_widened;
    std::int64_t m_firstColumn = 0;
    std::vector<double> m_columnWeights;
    std::vector<double> m_viewWeights;
    std::vector<bool> m_hasOpposite;
};

} // namespace raysum
