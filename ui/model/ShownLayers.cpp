#include "ui/model/ShownLayers.h"

#include "ui/model/LayerStyles.h"

namespace raysum {
namespace {

bool isPlainIn(const Session& session, ViewName view) {
    return isDerivedFromSlice(view) || !session.state().layers.allChannels;
}

/// An entry for each channel.
std::vector<LayerValues> channelValues(const Session& session, ViewName view) {
    std::vector<LayerValues> values(session.document().channelCount());
    for (const LayerImage& each : session.images().layerImages(imageRoleOf(view))) {
        if (each.layer.kind == LayerKind::Channel && each.layer.index < std::ssize(values) &&
            !isHidden(session.state().layers, each.layer)) {
            values[each.layer.index] = {each.image.valueSample.get(), brightnessRequest(each.image.request),
                                        session.document().layers()[each.layer.index].volume.get()};
        }
    }
    return values;
}

} // namespace

LayerAppearance appearanceOf(const Session& session, const Layer& layer) {
    const LayerSettings& settings = session.state().layers;
    if (layer.id.kind == LayerKind::Labels) {
        return labelAppearance(settings.labels);
    }
    if (layer.id.kind == LayerKind::Overlay) {
        return overlayAppearance(styleOf(settings, layer.id), layer.id.index, *layer.volume);
    }
    if (session.document().channelCount() == 1) {
        return {.name = layerName(layer.volume->name),
                .colors = session.state().views[session.activeImageView()].colors};
    }
    return channelAppearance(settings, session.document().report().frameAxes, layer.id.index);
}

const DisplayImage* imageOf(const Session& session, ViewName view, const Layer& layer) {
    // A channel's image stays until that of the next time point replaces it. An overlay's index may have changed.
    for (const LayerImage& each : session.images().layerImages(imageRoleOf(view))) {
        if (layer.id.kind == LayerKind::Channel ? each.layer == layer.id : each.volume.lock() == layer.volume) {
            return &each.image;
        }
    }
    return nullptr;
}

ResolvedColorMapping colorMappingOf(const Session& session, ViewName view, const Layer& layer,
                                    const DisplayImage& image) {
    const ViewerState& state = session.state();
    if (layer.id.kind == LayerKind::Labels) {
        return {};
    }
    const LayerValues own{image.valueSample.get(), brightnessRequest(image.request), layer.volume.get()};
    if (layer.id.kind == LayerKind::Overlay) {
        LayerStyle style = styleOf(state.layers, layer.id);
        // The other views may take the projection's window, which must not change them once it is saved as a set one.
        const DisplayImage* projected = imageOf(session, ViewName::Projection, layer);
        if (view != ViewName::Projection && projected != nullptr) {
            style.projectionWindow = colorMappingOf(session, ViewName::Projection, layer, *projected).window;
        }
        return overlayColorMapping(style, layer.id.index, view, own);
    }
    if (isPlainIn(session, view)) {
        DisplaySettings display = state.views[view];
        const bool sharesWindow = view == ViewName::Reconstruction && image.reconstructionInfo->isLikeTheSlice;
        if (const DisplayImage* slice = imageOf(session, ViewName::Slice, layer);
            sharesWindow && !display.window && slice != nullptr) {
            display.window = colorMappingOf(session, ViewName::Slice, layer, *slice).window;
        }
        return resolveColorMapping(display, *image.valueSample, image.request, *layer.volume);
    }
    std::vector<LayerValues> channels = channelValues(session, view);
    channels.at(layer.id.index) = own;
    return channelColorMapping(state.layers, session.document().report().frameAxes, layer.id.index, view,
                               state.views[view], channels);
}

std::vector<ShownLayer> shownLayers(const Session& session, ViewName view) {
    const bool isDerived = isDerivedFromSlice(view);
    std::vector<ShownLayer> shown;
    for (const Layer& layer : session.document().layers()) {
        const DisplayImage* image = imageOf(session, view, layer);
        if (image == nullptr || (!isDerived && isHidden(session.state().layers, layer.id))) {
            continue;
        }
        LayerAppearance appearance = appearanceOf(session, layer);
        shown.push_back({.name = std::move(appearance.name),
                         .blending = isDerived ? Blending::Opaque : appearance.blending,
                         .opacity = isDerived ? 1 : appearance.opacity,
                         .values = image->result,
                         .pixels = image->pixels,
                         .colorMapping = colorMappingOf(session, view, layer, *image),
                         .depthCoding = image->depthCoding});
        if (layer.id == labelsLayer) {
            shown.back().segments = session.document().added().shownSegments();
        }
    }
    return shown;
}

std::vector<ShownVolume> shownVolumes(const Session& session) {
    std::vector<ShownVolume> shown;
    for (const Layer& layer : session.document().layers()) {
        if (isHidden(session.state().layers, layer.id) || (!layer.renderVolume && layer.id != labelsLayer)) {
            continue;
        }
        const auto [name, blending, opacity, colors] = appearanceOf(session, layer);
        ShownVolume& volume = shown.emplace_back(name, blending, opacity, layer.volume, layer.renderVolume);
        if (layer.id == labelsLayer) {
            volume.segments = session.document().added().shownSegments();
        } else if (const DisplayImage* slice = imageOf(session, ViewName::Slice, layer)) {
            volume.colorMapping = colorMappingOf(session, ViewName::Slice, layer, *slice);
        } else {
            volume.colorMapping = {layer.renderVolume->range, colors};
        }
    }
    return shown;
}

} // namespace raysum
