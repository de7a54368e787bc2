#include "ui/model/LayerProducers.h"

#include "core/Error.h"
#include "core/projection/ProjectLabels.h"
#include "operations/layers/ProjectOverlay.h"
#include "operations/reconstruction/LiveScan.h"

namespace raysum {
namespace {

LayerMethod methodFor(const Layer& layer, const VolumeInfo& base) {
    if (layer.scan) {
        return {.makeScanImage = std::bind_front(&LiveScan::make, std::make_shared<LiveScan>(layer.scan))};
    }
    const LayerKind kind = layer.id.kind;
    using Side = std::optional<AnatomicalDirection>;
    if (kind == LayerKind::Channel) {
        return {};
    }
    if (kind == LayerKind::Labels) {
        const auto project = [](Backend& backend, const UploadedVolume& labels, const ProjectionRequest& request,
                                Side side, const Progress& progress) {
            return projectLabels(backend, labels, request, progress, side);
        };
        return {.project = project, .hasContrast = false};
    }
    const auto project = [base](Backend& backend, const UploadedVolume& overlay, const ProjectionRequest& request, Side,
                                const Progress& progress) {
        return projectOverlay(backend, overlay, base, request, reductionOf(request), progress);
    };
    return {.project = project, .base = base.geometry};
}

const LayerImage* sameImage(const LayerImages& kept, const LayerRequest& wanted) {
    const auto found = std::ranges::find_if(kept, [&](const LayerImage& each) {
        return each.image.isFinal() && each.volume.lock() == wanted.volume && each.request == wanted.image;
    });
    return found == kept.end() ? nullptr : &*found;
}

/// Null if there is none for the same contrast, or it is of an image of one value.
std::shared_ptr<const ValueSample> earlierSample(const LayerImages& kept, const LayerRequest& wanted) {
    const auto found = std::ranges::find(kept, wanted.layer, &LayerImage::layer);
    const bool serves = wanted.layer.kind == LayerKind::Channel && found != kept.end() && found->image.valueSample &&
                        !found->image.valueSample->isFlat() && contrastKey(found->request) == contrastKey(wanted.image);
    return serves ? found->image.valueSample : nullptr;
}

/// How one layer's image comes about.
struct LayerTask {
    LayerRequest request;
    std::shared_ptr<ImageProducer> producer;
    std::shared_ptr<const RenderVolume> downsampled; ///< For a preview.
    std::optional<LayerImage> kept;
    std::shared_ptr<const ValueSample> heldSample;

    [[nodiscard]] LayerImage run(const Progress& progress) const {
        LayerImage made{request.layer, request.volume, request.image};
        if (kept && !isLost(*kept)) {
            made.image = kept->image;
        } else if (downsampled) {
            made.image = producer->makePreview(request.image, *downsampled->means, progress);
        } else {
            made.image = producer->make(request.image, progress, heldSample);
        }
        return made;
    }
};

bool isDownsampled(const Layer& layer) {
    return layer.renderVolume && layer.renderVolume->means;
}

} // namespace

bool isLost(const LayerImage& made) {
    try {
        if (made.image.backend == BackendKind::Cuda) {
            (void)made.image.result->valueAt(0);
        }
        return false;
    } catch (const DeviceError&) {
        return true;
    }
}

bool LayerProducers::setLayers(const std::vector<Layer>& layers, std::span<const OpenedVolume> opened) {
    const VolumeInfo& base = *layers.front().volume;
    const bool baseMoved = !m_entries.empty() && m_entries.front().layer.volume->geometry != base.geometry;
    std::vector<Entry> entries;
    bool anyIsNew = false;
    for (const Layer& layer : layers) {
        const Entry* same = find(layer.volume);
        if (same != nullptr && !baseMoved) {
            entries.push_back({layer, same->producer});
            continue;
        }
        // The one that it replaces hands over its device memory, unless that one has only moved to another index.
        const auto replaced = std::ranges::find_if(m_entries, [&](const Entry& each) {
            return each.layer.id == layer.id && !layer.scan &&
                   (baseMoved || std::ranges::count(layers, each.layer.volume, &Layer::volume) == 0);
        });
        const bool isOpened = layer.id.kind == LayerKind::Channel && layer.id.index < std::ssize(opened);
        entries.push_back(
            {layer, std::make_shared<ImageProducer>(
                        *layer.volume, isOpened ? opened[layer.id.index].onGpu : nullptr, m_backend, m_warn,
                        replaced == m_entries.end() ? nullptr : replaced->producer, methodFor(layer, base))});
        anyIsNew = !layer.scan;
    }
    m_entries = std::move(entries);
    return anyIsNew;
}

const LayerProducers::Entry* LayerProducers::find(const std::shared_ptr<const Volume>& volume) const {
    const auto found = std::ranges::find_if(m_entries, [&](const Entry& each) { return each.layer.volume == volume; });
    return found == m_entries.end() ? nullptr : &*found;
}

std::shared_ptr<ImageProducer> LayerProducers::producerOf(LayerId layer) const {
    const auto found = std::ranges::find_if(m_entries, [&](const Entry& each) { return each.layer.id == layer; });
    return found == m_entries.end() ? nullptr : found->producer;
}

bool LayerProducers::wantsPreview(const LayerRequests& requests, const LayerImages& kept) const {
    const ImageRequest& first = requests.front().image;
    if (!isDownsampled(find(requests.front().volume)->layer) || first.selection != Selection() ||
        first.artifacts != ScanArtifacts() || first.role == ImageRole::Slice) {
        return false;
    }
    double effortMs = 0;
    for (const LayerRequest& request : requests) {
        effortMs += sameImage(kept, request) != nullptr ? 0 : find(request.volume)->producer->effortMs(first.role);
    }
    return effortMs > slowMs;
}

std::function<void(const Progress&)> LayerProducers::uploadWork() const {
    return [entries = m_entries](const Progress& progress) {
        for (std::int64_t done = 0; const Entry& entry : entries) {
            entry.producer->use({}, partOf(progress, done++, std::ssize(entries)),
                                [](Backend&, const UploadedVolume&) {});
        }
    };
}

std::function<LayerImages(const Progress&)> LayerProducers::imageWork(const LayerRequests& requests,
                                                                      const LayerImages& kept, bool preview) const {
    std::vector<LayerTask> tasks;
    for (const LayerRequest& request : requests) {
        const Entry& entry = *find(request.volume);
        const LayerImage* same = sameImage(kept, request);
        // Labels cannot be averaged, so slow ones wait for the true image.
        if (preview && request.layer == labelsLayer && same == nullptr &&
            entry.producer->effortMs(request.image.role) > slowMs / 2) {
            continue;
        }
        tasks.push_back({request, entry.producer,
                         preview && isDownsampled(entry.layer) ? entry.layer.renderVolume : nullptr,
                         same != nullptr ? std::optional(*same) : std::nullopt,
                         m_holdsSamples ? earlierSample(kept, request) : nullptr});
    }
    return [tasks = std::move(tasks)](const Progress& progress) {
        LayerImages images;
        for (const LayerTask& task : tasks) {
            images.push_back(task.run(partOf(progress, std::ssize(images), std::ssize(tasks))));
        }
        return images;
    };
}

} // namespace raysum
