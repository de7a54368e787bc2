#pragma once

#include "operations/layers/LayerAppearance.h"
#include "ui/model/Layer.h"

namespace raysum {

/// Whether a layer has a LayerStyle. A plain volume goes by the views' display settings, and labels have their own.
inline bool hasStyle(const LayerSettings& layers, LayerId layer) {
    return layer.kind == LayerKind::Overlay || (layer.kind == LayerKind::Channel && layers.allChannels);
}

/// The default for a layer that has none.
inline LayerStyle styleOf(const LayerSettings& layers, LayerId layer) {
    if (!hasStyle(layers, layer)) {
        return {};
    }
    return layer.kind == LayerKind::Overlay ? layers.overlays.at(layer.index).style : channelStyle(layers, layer.index);
}

/// For a layer that has one.
inline LayerStyle& styleIn(LayerSettings& layers, LayerId layer) {
    if (layer.kind == LayerKind::Overlay) {
        return layers.overlays.at(layer.index).style;
    }
    layers.channels.resize(std::max<std::size_t>(layers.channels.size(), layer.index + 1));
    return layers.channels[layer.index];
}

inline bool isHidden(const LayerSettings& layers, LayerId layer) {
    if (layer == labelsLayer) {
        return layers.labels.hidden;
    }
    return hasStyle(layers, layer) ? styleOf(layers, layer).hidden : layers.baseHidden;
}

} // namespace raysum
