#pragma once

#include "operations/OpenVolume.h"
#include "operations/display/ImageProducer.h"
#include "ui/model/ImageRequests.h"

#include <span>

namespace raysum {

struct LayerImage {
    LayerId layer;
    std::weak_ptr<const Volume> volume;
    ImageRequest request;
    DisplayImage image;
};

/// The images of one role, in the order of its LayerRequests.
using LayerImages = std::vector<LayerImage>;

/// Whether its values were on a device that has failed since.
bool isLost(const LayerImage& made);

/// An ImageProducer for each layer. It lives on the GUI thread, and gives out work that runs on any other.
class LayerProducers {
public:
    /// What takes longer than this is too slow for a drag.
    static constexpr double slowMs = 70;

    LayerProducers(BackendChoice backend, WarningSink warn) : m_backend(std::move(backend)), m_warn(std::move(warn)) {}

    /// Keeps the producers of the volumes that stay. `opened` has the device's copies of new channels. Returns whether
    /// any producer has voxels to upload.
    bool setLayers(const std::vector<Layer>& layers, std::span<const OpenedVolume> opened);

    /// While it is on, a channel's image takes over the sample of values from that of the time point before.
    void setHoldsSamples(bool on) { m_holdsSamples = on; }

    [[nodiscard]] bool holds(const Layer& layer) const { return find(layer.volume) != nullptr; }
    [[nodiscard]] std::shared_ptr<ImageProducer> producerOf(LayerId layer) const;

    /// Whether the true images are slow, and there are downsampled copies to make others from.
    [[nodiscard]] bool wantsPreview(const LayerRequests& requests, const LayerImages& kept) const;

    [[nodiscard]] std::function<void(const Progress&)> uploadWork() const;
    /// Makes all the images of a role. It takes from `kept` those that would come out the same.
    [[nodiscard]] std::function<LayerImages(const Progress&)> imageWork(const LayerRequests& requests,
                                                                        const LayerImages& kept, bool preview) const;

private:
    struct Entry {
        Layer layer;
        std::shared_ptr<ImageProducer> producer;
    };

    [[nodiscard]] const Entry* find(const std::shared_ptr<const Volume>& volume) const;

    BackendChoice m_backend;
    WarningSink m_warn;
    std::vector<Entry> m_entries;
    bool m_holdsSamples = false;
};

} // namespace raysum
