#pragma once

#include "core/reconstruction/Sirt.h"
#include "operations/display/ImageRequest.h"
#include "operations/reconstruction/ScanPlan.h"

namespace raysum {

/// Makes the display images of a measured scan. The corrected rows stay on the back end, so that another axis costs
/// only a filter and a back-projection. Two threads may use it, as long as each role stays on one of them.
class LiveScan {
public:
    explicit LiveScan(std::shared_ptr<const MeasuredScan> scan) : m_scan(std::move(scan)) {}

    /// An image that is not final comes nearer to that when it is asked for again.
    [[nodiscard]] DisplayImage make(Backend& backend, const ImageRequest& request, const Progress& progress);

private:
    /// What a role keeps from one image to the next.
    struct Kept {
        BackendKind backend = BackendKind::Auto;
        Sinograms corrected; ///< Not yet turned upright, since that depends on the axis.
        ScanStage stage = ScanStage::Corrected;
        std::optional<ScanImageKey> key;
        ImagePtr result;
        std::unique_ptr<Sirt> sirt;
        std::optional<ScanImageKey> sampleKey;
        std::shared_ptr<const ValueSample> sample;
    };

    [[nodiscard]] Kept& keptFor(const ImageRequest& request) {
        return m_kept.at(static_cast<std::size_t>(request.role));
    }
    /// At least those rows.
    [[nodiscard]] Sinograms stored(IndexRange rows, const Progress& progress);
    [[nodiscard]] Sinograms integrals(Backend& backend, const ImageRequest& request, IndexRange rows,
                                      const Progress& progress);
    [[nodiscard]] ImagePtr values(Backend& backend, const ImageRequest& request, const Progress& progress);
    void iterate(DisplayImage& image, Backend& backend, const ImageRequest& request, const Progress& progress);
    void sample(DisplayImage& image, const ImageRequest& request, bool isNew, const Progress& progress);

    std::shared_ptr<const MeasuredScan> m_scan;
    std::array<Kept, allImageRoles.size()> m_kept;
    std::timed_mutex m_reading; ///< For `m_stored`, which the slice and the sinogram share.
    Sinograms m_stored;
};

/// Whether both are for a scan, and differ at most in where their values lie.
bool haveSameScanValues(const ImageRequest& first, const ImageRequest& second);

/// Gives a scan's image the geometry of a request for the same values.
void placeScanImage(DisplayImage& image, const ImageRequest& request);

} // namespace raysum
