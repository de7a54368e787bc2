#pragma once

#include "core/reconstruction/Fbp.h"
#include "core/reconstruction/Sirt.h"
#include "operations/display/ImageRequest.h"

namespace raysum {

/// Reconstructs the window's slice from its simulated sinogram. It keeps what it has, so that each further angle of FBP
/// costs only its own row, and SIRT goes on from its last iteration.
class IncrementalReconstruction {
public:
    /// `imageRequest` is for a `sum` sinogram. `ofVolume` gives the contrast of a single slice.
    [[nodiscard]] DisplayImage make(const ImageRequest& imageRequest, Backend& backend, const UploadedVolume& volume,
                                    const std::shared_ptr<const ValueSample>& ofVolume, const Progress& progress);

private:
    /// All that does not depend on how far the sweep has come. It has either `sirt`, or the members after that.
    struct Scan {
        ImageRequest imageRequest;
        BackendKind backend;
        Array truth;
        std::shared_ptr<const ValueSample> valueSample;
        std::unique_ptr<Sirt> sirt;
        std::optional<Fbp> fbp;
        IndexRange slice; ///< In the geometry of `fbp`.
        Sinograms filtered;
        Array complete;
        std::shared_ptr<const FilteredRows> filteredOnHost;
    };

    [[nodiscard]] static Scan simulate(const ImageRequest& imageRequest, Backend& backend, const UploadedVolume& volume,
                                       const Progress& progress);
    [[nodiscard]] Array upTo(std::int64_t viewCount, Backend& backend, const Progress& progress);

    std::optional<Scan> m_scan;
    std::vector<float> m_partial;
    std::int64_t m_partialViews = 0;
};

} // namespace raysum
