#include "operations/scan/ValuesCommand.h"

#include "operations/settings/CommandSettings.h"

namespace raysum {

CommandInvocation valuesCommand(const ViewerSettings& settings, const ResolvedScan& scan, ViewName view) {
    const ViewerState& state = settings.state;
    ProjectSettings command{
        .source = state.source, .scan = state.scan, .runtime = settings.runtime, .output = settings.output};
    if (!state.selection.tintOnly && view != ViewName::Slice) {
        command.selection = state.selection;
    }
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
        command.scan.direction = AlongAxis{*scan.axis, along->slab};
    } else {
        command.scan.direction =
            Orbit{scan.projectionGeometry().anglesDeg.front(), scan.depthMm, freeViewOf(state.scan.direction)};
    }
    return invocationOf(view == ViewName::Sinogram ? Command::Sinogram : Command::Project, state.source.path, command);
}

} // namespace raysum
