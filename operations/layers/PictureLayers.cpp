#include "operations/layers/PictureLayers.h"

#include "core/compute/HostImage.h"
#include "operations/display/DepthCoding.h"
#include "operations/layers/LayerAppearance.h"
#include "operations/layers/LayerProjectors.h"
#include "operations/layers/PickedLabels.h"
#include "operations/layers/ProjectOverlay.h"

#include <map>

namespace raysum {
namespace {

class ShownLayerBuilder {
public:
    ShownLayerBuilder(Command command, const ProjectSettings& settings, ProjectionSource& source, const JobContext& job)
        : m_view(command == Command::Sinogram ? ViewName::Sinogram : ViewName::Projection), m_settings(settings),
          m_source(source), m_job(job) {}

    void addVolume() {
        Frame frame = projectFrame();
        frame.layer.name = layerName(frame.volume.name);
        frame.layer.colorMapping = resolveColorMapping(m_settings.display, frame.sample, frame.request, frame.volume);
        m_layers.push_back(std::move(frame.layer));
    }

    void addChannels() {
        const FrameAxes axes = m_source.report().frameAxes;
        std::map<int, Frame> frames;
        std::vector<LayerValues> values(axes.channelCount);
        for (int channel = 0; channel < axes.channelCount; ++channel) {
            if (!channelStyle(m_settings.layers, channel).hidden) {
                m_source.goToFrame(channel, 0, m_job.step("Reading"));
                const Frame& frame = frames.emplace(channel, projectFrame()).first->second;
                values[channel] = {&frame.sample, frame.request, &frame.volume};
            }
        }
        for (const auto& [channel, frame] : frames) {
            add(frame.layer, channelAppearance(m_settings.layers, axes, channel)).colorMapping =
                channelColorMapping(m_settings.layers, axes, channel, m_view, m_settings.display, values);
        }
    }

    void addOverlay(std::size_t index) {
        const OverlaySettings& settings = m_settings.layers.overlays.at(index);
        OverlayProjector overlay(settings, m_settings.source, m_source, m_job);
        const ProjectionRequest rays = withReduction(request(), overlay.reduction());
        const ImagePtr image = std::make_shared<HostImage>(overlay.project(rays, m_job.step("Projecting the overlay")));
        const ValueSample sample = sampleOf(*image, overlay, rays);
        add({.values = image}, overlayAppearance(settings.style, index, overlay.info())).colorMapping =
            overlayColorMapping(settings.style, index, m_view, {&sample, rays, &overlay.info()});
    }

    void addLabels() {
        const std::vector<std::int64_t>& picked = m_settings.layers.labels.picked;
        LabelProjector labels(m_source, picked);
        const ImagePtr image =
            std::make_shared<HostImage>(labels.project(request(), m_job.step("Projecting the labels")));
        add({.values = image, .segments = onlyPicked(m_source.labels().segments, picked)},
            labelAppearance(m_settings.layers.labels));
    }

    [[nodiscard]] const std::vector<ShownLayer>& layers() const { return m_layers; }

private:
    struct Frame {
        ShownLayer layer;
        ValueSample sample;
        ProjectionRequest request; ///< Of the values that the window applies to.
        VolumeInfo volume;
    };

    [[nodiscard]] ProjectionRequest request() const {
        return m_view == ViewName::Sinogram ? m_source.scan().sinogramRequest() : m_source.scan().projectionRequest();
    }

    template <typename Projector>
    ValueSample sampleOf(const Image& image, Projector& projector, const ProjectionRequest& rays) const {
        return valueSampleOf(image, projector.info(), rays, [&](const ProjectionRequest& turned) {
            return std::make_shared<HostImage>(projector.project(turned, m_job.step("Choosing the contrast")));
        });
    }

    Frame projectFrame() {
        const ProjectionRequest rays = request();
        const ProjectionRequest brightness = brightnessRequest(rays);
        const Array values = m_source.project(brightness, m_job.step("Projecting"));
        ShownLayer layer{.values =
                             std::make_shared<HostImage>(addArtifacts(values, brightness, m_settings.scan.artifacts))};
        if (brightness != rays) {
            const ImagePtr depths = std::make_shared<HostImage>(m_source.project(rays, m_job.step("Finding depths")));
            layer.depthCoding = depthCodingOf(depths, m_source.info().geometry, rays, m_source.scan().side);
        }
        return {layer, sampleOf(*layer.values, m_source, brightness), brightness, m_source.info()};
    }

    ShownLayer& add(ShownLayer layer, const LayerAppearance& appearance) {
        layer.name = appearance.name;
        layer.blending = appearance.blending;
        layer.opacity = appearance.opacity;
        return m_layers.emplace_back(std::move(layer));
    }

    ViewName m_view;
    const ProjectSettings& m_settings;
    ProjectionSource& m_source;
    const JobContext& m_job;
    std::vector<ShownLayer> m_layers;
};

} // namespace

std::vector<ShownLayer> pictureLayers(Command command, const ProjectSettings& settings, ProjectionSource& source,
                                      const JobContext& job) {
    const LayerSettings& layers = settings.layers;
    const SavedLayer& saved = settings.savedLayer;
    const bool showsAll = saved.kind == SavedLayer::Kind::Source;
    ShownLayerBuilder picture(command, settings, source, job);
    if (showsAll && showsChannels(layers, source.report().frameAxes)) {
        picture.addChannels();
    } else if (showsAll && !layers.baseHidden) {
        picture.addVolume();
    }
    for (std::size_t index = 0; index < layers.overlays.size(); ++index) {
        if (showsAll ? !layers.overlays[index].style.hidden : saved == SavedLayer{SavedLayer::Kind::Overlay, index}) {
            picture.addOverlay(index);
        }
    }
    if (showsAll ? !layers.labels.path.empty() && !layers.labels.hidden : saved.kind == SavedLayer::Kind::Labels) {
        picture.addLabels();
    }
    return picture.layers();
}

} // namespace raysum
