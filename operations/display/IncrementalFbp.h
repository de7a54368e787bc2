#pragma once

#include "core/reconstruction/Fbp.h"
#include "operations/display/ImageRequest.h"

namespace raysum {

/// Filtered back-projection of the window's slice. It keeps what it has, so that each further angle costs only its own
/// row.
class IncrementalFbp {
public:
    /// `imageRequest` is for a parallel-beam `sum` sinogram. `ofVolume` gives the contrast of a single slice.
    [[nodiscard]] DisplayImage make(const ImageRequest& imageRequest, Backend& backend, const UploadedVolume& volume,
                                    const std::shared_ptr<const ValueSample>& ofVolume, const Progress& progress);

private:
    /// All that does not depend on how far the sweep has come.
    struct Scan {
        ImageRequest imageRequest;
        BackendKind backend;
        Fbp fbp;
        Sinograms filtered;
        Array truth;
        Array complete;
        std::shared_ptr<const ValueSample> valueSample;
    };

    [[nodiscard]] Array upTo(std::int64_t rowCount, Backend& backend, const Progress& progress);

    std::optional<Scan> m_scan;
    std::vector<float> m_partial;
    std::int64_t m_partialRows = 0;
};

} // namespace raysum
