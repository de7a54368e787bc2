#include "ui/model/HeldContrast.h"

#include "operations/display/XrayWindow.h"
#include "operations/settings/LayerOptions.h"
#include "ui/model/DisplayInvalidation.h"
#include "ui/model/LayerStyles.h"
#include "ui/model/Session.h"
#include "ui/model/ShownLayers.h"

namespace raysum {
namespace {

bool hasOwnWindow(const LayerSettings& layers, LayerId layer, ViewName view) {
    return !isDerivedFromSlice(view) && hasStyle(layers, layer);
}

bool isAutomatic(const ViewerState& state, LayerId layer, ViewName view) {
    return (layer.kind == LayerKind::Overlay || !state.views[view].window) &&
           !(hasOwnWindow(state.layers, layer, view) && styleOf(state.layers, layer).*windowIn(view));
}

} // namespace

void HeldContrast::add(const Session& session, bool withOverlays) {
    const Document& document = session.document();
    const bool shareWindow = document.report().frameAxes.isColor && session.state().layers.allChannels;
    for (const ViewName view : viewsWithDisplaySettings) {
        for (const Layer& layer : document.layers()) {
            const bool counts = layer.id.kind == LayerKind::Channel ||
                                (withOverlays && layer.id.kind == LayerKind::Overlay && !isDerivedFromSlice(view));
            const DisplayImage* image = imageOf(session, view, layer);
            if (!counts || image == nullptr || !isAutomatic(session.state(), layer.id, view) ||
                !session.images().hasCurrentContrast(imageRoleOf(view))) {
                continue;
            }
            const Held shown{colorMappingOf(session, view, layer, *image),
                             image->valueSample->isFlat() && !shareWindow};
            Held& held = m_windows.try_emplace({view, layer.id}, shown).first->second;
            if (Interval& window = held.mapping.window; held.isFlat == shown.isFlat) {
                window = {std::min(window.low, shown.mapping.window.low),
                          std::max(window.high, shown.mapping.window.high)};
            } else if (held.isFlat) {
                held = shown;
            }
        }
    }
}

void HeldContrast::applyTo(ViewerState& state, bool withFlat) const {
    for (const auto& [key, held] : m_windows) {
        const auto [view, layer] = key;
        if (held.isFlat && !withFlat) {
            continue;
        }
        DisplaySettings& display = state.views[view];
        const bool isXray = showsXray(state.scan.mode, view);
        if (!hasOwnWindow(state.layers, layer, view)) {
            putWindow(display, held.mapping.window, isXray);
            continue;
        }
        styleIn(state.layers, layer).*windowIn(view) = held.mapping.window;
        if (isXray && layer.kind == LayerKind::Channel) {
            display.colors.logOfValues = held.mapping.colors.logOfValues;
        }
    }
}

void HeldContrast::merge(const HeldContrast& later) {
    for (const auto& [key, held] : later.m_windows) {
        m_windows.insert_or_assign(key, held);
    }
}

void HeldContrast::releaseFrom(ViewerState& state) const {
    for (const auto& [key, held] : m_windows) {
        const auto [view, layer] = key;
        const bool isOwn = hasOwnWindow(state.layers, layer, view);
        if ((isOwn ? styleOf(state.layers, layer).*windowIn(view) : state.views[view].window) == held.mapping.window &&
            !state.views[view].locked) {
            (isOwn ? styleIn(state.layers, layer).*windowIn(view) : state.views[view].window).reset();
        }
    }
}

} // namespace raysum
