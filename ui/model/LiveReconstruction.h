#pragma once

#include "core/reconstruction/Reconstruct.h"
#include "ui/model/PictureOrder.h"

namespace raysum {

/// Brings a slice back from its sinogram. It keeps what it has, so that each further angle costs only its own row.
class LiveReconstruction {
public:
    /// `order` is for a parallel-beam `sum` sinogram, which `source` projects. `whole` says where to back-project.
    /// `ofVolume` gives the contrast of a single slice.
    [[nodiscard]] Picture make(const PictureOrder& order, const Volume& volume, Projector& source, Projector& whole,
                               const std::shared_ptr<const Distribution>& ofVolume, const Progress& progress);

private:
    /// All that does not depend on how far the sweep has come.
    struct Scan {
        PictureOrder order;
        Reconstruction geometry;
        Array filtered;
        Array truth;
        Array complete;
        std::shared_ptr<const Distribution> distribution;
    };

    [[nodiscard]] Array upTo(std::int64_t rowCount, BackProjector& backProjector, const Progress& progress);

    std::optional<Scan> m_scan;
    std::vector<float> m_partial;
    std::int64_t m_partialRows = 0;
};

} // namespace raysum
