#include "ui/model/LayerActions.h"

#include "core/Error.h"
#include "core/Format.h"
#include "operations/settings/LayerOptions.h"
#include "ui/model/LayerStyles.h"
#include "ui/model/ViewActions.h"

namespace raysum {
namespace {

void removeFrom(LayerSettings& layers, LayerId layer) {
    if (layer == labelsLayer) {
        layers.labels = {};
    } else if (layer.kind == LayerKind::Overlay) {
        layers.overlays.erase(layers.overlays.begin() + layer.index);
    }
}

} // namespace

const Layer& contrastLayer(const Session& session, ViewName view) {
    const Layer& selected = session.selectedLayer();
    const bool hasWindow = selected.id.kind == LayerKind::Overlay && !isDerivedFromSlice(view) &&
                           !isHidden(session.state().layers, selected.id);
    return hasWindow ? selected : session.document().activeLayer();
}

bool contrastIsOfStyle(const Session& session, ViewName view) {
    return !isDerivedFromSlice(view) && hasStyle(session.state().layers, contrastLayer(session, view).id);
}

std::optional<Interval> givenWindow(const Session& session, ViewName view) {
    const std::optional<Interval>& ofView = session.state().views[view].window;
    if (!contrastIsOfStyle(session, view)) {
        return ofView;
    }
    const LayerId layer = contrastLayer(session, view).id;
    const std::optional<Interval> own = styleOf(session.state().layers, layer).*windowIn(view);
    return own || layer.kind == LayerKind::Overlay ? own : ofView;
}

namespace edit {

void addOverlay(Session& session, const std::string& path) {
    const auto indexIn = [&](const ViewerState& state) {
        const std::vector<OverlaySettings>& overlays = state.layers.overlays;
        return static_cast<int>(std::ranges::find(overlays, path, &OverlaySettings::path) - overlays.begin());
    };
    session.change([&](ViewerState& state) {
        std::vector<OverlaySettings>& overlays = state.layers.overlays;
        if (indexIn(state) < std::ssize(overlays)) {
            overlays[indexIn(state)].style.hidden = false;
        } else if (overlays.size() < mostOverlays) {
            overlays.push_back({path});
        } else {
            throw UsageError(formatted("A view holds at most {} overlays. Remove one first.", mostOverlays));
        }
    });
    session.selectLayer({LayerKind::Overlay, indexIn(session.state())});
}

void setLabels(Session& session, const std::string& path) {
    session.change([&](ViewerState& state) { state.layers.labels = {path}; });
    session.selectLayer(labelsLayer);
}

void removeLayer(Session& session, LayerId layer) {
    session.selectLayer({.index = session.document().activeChannel()});
    session.change([&](ViewerState& state) {
        removeFrom(state.layers, layer);
        // With one layer there is no list in which to show it again.
        if (state.layers.overlays.empty() && state.layers.labels.path.empty()) {
            state.layers.baseHidden = false;
        }
    });
}

void switchLayerKind(Session& session, LayerId layer) {
    const LayerSettings before = session.state().layers;
    removeLayer(session, layer);
    if (layer == labelsLayer) {
        addOverlay(session, before.labels.path);
    } else {
        if (!before.labels.path.empty()) { // There is room for one label map, so the two change places.
            addOverlay(session, before.labels.path);
        }
        setLabels(session, before.overlays.at(layer.index).path);
    }
}

void showChannels(Session& session, bool all) {
    ViewerState state = session.state();
    const bool isColor = session.document().report().frameAxes.isColor;
    state.source.channel = all || isColor ? std::nullopt : std::optional(session.document().activeChannel());
    state.layers.allChannels = all;
    state.layers.channels.clear();
    state.layers.baseHidden = false;
    for (const ViewName view : imageViews) {
        state.views[view].window.reset();
        state.views[view].locked = false;
    }
    session.open(state);
}

void setHidden(Session& session, LayerId layer, bool hidden) {
    session.change([&](ViewerState& state) {
        LayerSettings& layers = state.layers;
        if (layer == labelsLayer) {
            layers.labels.hidden = hidden;
        } else {
            (hasStyle(layers, layer) ? styleIn(layers, layer).hidden : layers.baseHidden) = hidden;
        }
    });
}

void setOpacity(Session& session, LayerId layer, double opacity) {
    if (layer == labelsLayer) {
        session.change([&](ViewerState& state) { state.layers.labels.opacity = opacity; });
    } else {
        changeStyle(session, layer, [&](LayerStyle& style) { style.opacity = opacity; });
    }
}

void changeStyle(Session& session, LayerId layer, const std::function<void(LayerStyle&)>& change) {
    if (hasStyle(session.state().layers, layer)) {
        session.change([&](ViewerState& state) { change(styleIn(state.layers, layer)); });
    }
}

void setLayerMode(Session& session, LayerId layer, std::optional<ProjectionMode> mode) {
    changeStyle(session, layer, [&](LayerStyle& style) {
        if (std::exchange(style.mode, mode) != mode) {
            style.projectionWindow.reset();
            style.sinogramWindow.reset();
        }
    });
}

void setLayerWindow(Session& session, ViewName view, const std::optional<Interval>& window) {
    if (!contrastIsOfStyle(session, view)) {
        changeDisplay(session, view, [&](DisplaySettings& display) { display.window = window; });
        return;
    }
    const LayerId layer = contrastLayer(session, view).id;
    session.change([&](ViewerState& state) {
        // One window for all channels becomes one for each, so that the others stay as they are.
        if (std::optional<Interval>& shared = state.views[view].window; shared && layer.kind == LayerKind::Channel) {
            for (int channel = 0; channel < session.document().channelCount(); ++channel) {
                std::optional<Interval>& own = styleIn(state.layers, {.index = channel}).*windowIn(view);
                own = own.value_or(*shared);
            }
            shared.reset();
        }
        styleIn(state.layers, layer).*windowIn(view) = window;
    });
}

void pickLabels(Session& session, std::vector<std::int64_t> picked) {
    std::ranges::sort(picked);
    session.change([&](ViewerState& state) {
        if (!state.selection.selects() && state.layers.labels.picked.empty()) {
            state.selection.tintOnly = false;
        }
        state.layers.labels.picked = picked;
    });
}

} // namespace edit
} // namespace raysum
