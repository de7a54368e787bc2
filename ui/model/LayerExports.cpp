#include "ui/model/LayerExports.h"

#include "operations/display/XrayWindow.h"
#include "operations/scan/ValuesCommand.h"
#include "operations/settings/LayerOptions.h"
#include "ui/model/LayerStyles.h"
#include "ui/model/ShownLayers.h"

namespace raysum {

const Layer& exportedLayer(const Session& session, ViewName view) {
    const Layer& selected = session.selectedLayer();
    const bool hasImage = !isDerivedFromSlice(view) && !isHidden(session.state().layers, selected.id);
    return hasImage ? selected : session.document().activeLayer();
}

CommandInvocation exportedValuesCommand(const Session& session, ViewerSettings settings, ViewName view) {
    const Layer& layer = exportedLayer(session, view);
    if (layer.id.kind != LayerKind::Channel) {
        const auto kind = layer.id == labelsLayer ? SavedLayer::Kind::Labels : SavedLayer::Kind::Overlay;
        return valuesCommand(settings, session.scan(), view, {kind, static_cast<std::size_t>(layer.id.index)});
    }
    ViewerState& state = settings.state;
    if (!state.layers.allChannels) {
        return valuesCommand(settings, session.scan(), view);
    }
    const ProjectionMode mode = styleOf(state.layers, layer.id).mode.value_or(state.scan.mode);
    state.scan.mode = mode == ProjectionMode::Median && !session.scan().axis ? ProjectionMode::Mean : mode;
    state.source.channel = layer.id.index;
    state.layers.allChannels = false;
    state.layers.channels.clear();
    return valuesCommand(settings, resolveScan(state.scan, *layer.volume), view);
}

void fixWindows(const Session& session, ViewName view, ViewerState& state) {
    DisplaySettings& display = state.views[view];
    for (const Layer& layer : session.document().layers()) {
        const DisplayImage* image = imageOf(session, view, layer);
        if (image == nullptr || layer.id == labelsLayer || (layer.id.kind == LayerKind::Channel && display.window)) {
            continue;
        }
        const ResolvedColorMapping shown = colorMappingOf(session, view, layer, *image);
        if (!hasStyle(state.layers, layer.id) || isDerivedFromSlice(view)) {
            putWindow(display, shown.window, showsXray(state.scan.mode, view));
            continue;
        }
        styleIn(state.layers, layer.id).*windowIn(view) = shown.window;
        if (layer.id.kind == LayerKind::Channel && showsXray(state.scan.mode, view)) {
            display.colors.logOfValues = shown.colors.logOfValues;
        }
    }
}

} // namespace raysum
