#include "operations/scan/ValuesCommand.h"

namespace raysum {
namespace {

/// What bears on the values of a layer, without how any layer looks.
void addLayer(ProjectSettings& command, const ViewerState& state, ViewName view, const SavedLayer& layer) {
    const auto modeOf = [view](const LayerStyle& style) {
        return LayerStyle{.mode = view == ViewName::Slice ? std::nullopt : style.mode};
    };
    const LayerSettings& layers = state.layers;
    command.savedLayer.kind = layer.kind;
    if (layer.kind == SavedLayer::Kind::Overlay) {
        const OverlaySettings& overlay = layers.overlays.at(layer.overlayIndex);
        command.layers.overlays = {{overlay.path, modeOf(overlay.style)}};
    } else if (layer.kind == SavedLayer::Kind::Labels) {
        command.layers.labels.path = layers.labels.path;
    } else {
        command.layers.allChannels = layers.allChannels;
        std::ranges::transform(layers.channels, std::back_inserter(command.layers.channels), modeOf);
        if (!state.selection.tintOnly && view != ViewName::Slice) {
            command.selection = state.selection;
            if (!layers.labels.picked.empty()) {
                command.layers.labels = {layers.labels.path, layers.labels.picked};
            }
        }
    }
}

} // namespace

CommandInvocation valuesCommand(const ViewerSettings& settings, const ResolvedScan& scan, ViewName view,
                                const SavedLayer& layer) {
    const ViewerState& state = settings.state;
    ProjectSettings command{
        .source = state.source, .scan = state.scan, .runtime = settings.runtime, .output = settings.output};
    addLayer(command, state, view, layer);
    command.scan.beam.kind = scan.beam.kind;
    if (view == ViewName::Slice) {
        const auto [axis, slab, reduction] = scan.sliceRequest();
        command.scan = {.direction = AlongAxis{axis, slab}, .mode = reduction.mode};
    } else if (view == ViewName::Sinogram) {
        command.scan.direction = {};
        command.scan.mode = scan.sinogramReduction().mode;
        command.scan.slice = scan.sinogramSlices.begin;
        command.scan.sinogramSlices = std::int64_t{1};
        if (scan.sinogramSlices.count() > 1) {
            command.scan.slice.reset();
            command.scan.sinogramSlices = scan.sinogramSlices;
        }
    } else if (const auto* along = std::get_if<AlongAxis>(&state.scan.direction)) {
        // The side makes no difference but to how the values lie.
        command.scan.direction =
            settings.output.upright ? AlongAxis{along->axis, along->slab} : AlongAxis{*scan.axis, along->slab};
    } else {
        command.scan.direction =
            Orbit{scan.projectionGeometry().anglesDeg.front(), scan.depthMm, freeViewOf(state.scan.direction)};
    }
    return invocationOf(view == ViewName::Sinogram ? Command::Sinogram : Command::Project, state.source.path, command);
}

} // namespace raysum
