#pragma once

#include "operations/display/ImageRequest.h"
#include "operations/scan/ResolvedScan.h"
#include "ui/model/Layer.h"

namespace raysum {

struct LayerRequest {
    LayerId layer;
    std::shared_ptr<const Volume> volume;
    ImageRequest image; ///< The base's rays, with the layer's reduction.

    bool operator==(const LayerRequest&) const = default;
};

/// The images of one role, which are made and shown together. The first is the active channel's, even if that is
/// hidden.
using LayerRequests = std::vector<LayerRequest>;

/// The images that the window needs for its state. While it is `playing`, a reconstruction is only part-built.
std::vector<LayerRequests> imageRequestsFor(const ViewerState& state, const ResolvedScan& scan,
                                            const std::vector<Layer>& layers, int activeChannel,
                                            const Selection& selection, bool playing);

/// The same for a measured scan, which is the one `layer`.
std::vector<LayerRequests> scanImageRequestsFor(const ViewerState& state, const ResolvedScan& scan, const Layer& layer,
                                                const std::shared_ptr<const ScanPlan>& plan);

} // namespace raysum
