#pragma once

#include "core/reconstruction/Fbp.h"
#include "ui/model/ImageRequest.h"

namespace raysum {

/// Brings a slice back from its sinogram. It keeps what it has, so that each further angle costs only its own row.
class IncrementalFbp {
public:
    /// `imageRequest` is for a parallel-beam `sum` sinogram, which `source` projects. `whole` says where to
    /// back-project. `ofVolume` gives the contrast of a single slice.
    [[nodiscard]] DisplayImage make(const ImageRequest& imageRequest, const Volume& volume, Projector& source,
                                    Projector& whole, const std::shared_ptr<const ValueSample>& ofVolume,
                                    const Progress& progress);

private:
    /// All that does not depend on how far the sweep has come.
    struct Scan {
        ImageRequest imageRequest;
        FbpParameters geometry;
        Array filtered;
        Array truth;
        Array complete;
        std::shared_ptr<const ValueSample> valueSample;
    };

    [[nodiscard]] Array upTo(std::int64_t rowCount, BackProjector& backProjector, const Progress& progress);

    std::optional<Scan> m_scan;
    std::vector<float> m_partial;
    std::int64_t m_partialRows = 0;
};

} // namespace raysum
