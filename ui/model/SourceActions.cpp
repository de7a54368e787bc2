#include "ui/model/SourceActions.h"

#include "io/Pyramid.h"
#include "io/VolumeLoader.h"
#include "operations/display/XrayWindow.h"
#include "operations/settings/LayerOptions.h"
#include "ui/model/DisplayInvalidation.h"

namespace raysum::edit {

namespace {

void resetPositions(ViewerState& state) {
    state.scan.slice.reset();
    clearSlab(state.scan.direction);
    state.cursor = {};
    state.selection.box.reset();
    state.scan.beam.isocenter.reset();
    state.scan.artifacts.deadColumn.reset();
    state.views.rulers.clear();
    for (const ViewName view : viewsWithDisplaySettings) {
        state.views[view].line.reset();
        state.views[view].zoom = {};
    }
}

/// Leaves the level of a pyramid to be picked when it opens.
SourceSettings withoutLevel(const SourceSettings& source, const Session& session) {
    SourceSettings open = atLevel(source, session.document().report().levels, 0);
    open.level.reset();
    return open;
}

} // namespace

SourceSettings croppedTo(const Session& session, const Box& box) {
    SourceSettings source = session.state().source;
    Box crop = source.crop.value_or(wholeBox(session.document().report().stored.size));
    for (const Axis axis : allAxes) {
        crop[axis] = storedRange(box[axis], crop[axis], std::int64_t{source.downsample} * source.bin);
    }
    source.crop = crop;
    return source;
}

void cropToBox(Session& session) {
    const ViewerState& state = session.state();
    if (!state.selection.box) {
        session.setTool(Tool::Box);
        session.report(Severity::Note, Session::tr("First drag a box in the slice"));
        return;
    }
    SourceSettings source = croppedTo(session, *state.selection.box);
    // A level that was asked for may be finer than would be picked, and a crop must not lose detail.
    const auto voxelCount = static_cast<double>(elementCount(shapeOf(sizeOf(*source.crop))));
    if (source.downsample > 1 || voxelCount <= mostVoxelsToView(session.volume().type)) {
        source = withoutLevel(source, session);
    }
    source.bin = 1;
    source.downsample = 1;
    session.setTool(Tool::Pick);
    session.open(withSource(state, source));
}

void openWhole(Session& session) {
    SourceSettings source = withoutLevel(session.state().source, session);
    source.crop.reset();
    source.bin = 1;
    source.downsample = 1;
    session.open(withSource(session.state(), source));
}

void bin(Session& session, int factor) {
    session.change([&](ViewerState& state) {
        if (!session.document().report().binningCounts && state.source.collisions == Aggregation::Sum) {
            state.source.collisions = Aggregation::Mean;
        }
        if (std::exchange(state.source.bin, factor) != factor) {
            state.source.drawing.clear();
        }
    });
}

ViewerState onAnotherGrid(ViewerState state, const SourceSettings& before, const SourceSettings& source) {
    resetPositions(state);
    state.scan.background.reset();
    const auto keepsUnits = [](Aggregation rule) { return rule != Aggregation::Sum && rule != Aggregation::Count; };
    if (!keepsUnits(source.collisions) || (before.bin > 1 && !keepsUnits(before.collisions))) {
        state.selection.above.reset();
        state.selection.below.reset();
    }
    if (std::holds_alternative<AttenuationModel>(state.scan.xray.values)) {
        state.scan.xray.values = {};
    }
    for (const ViewName view : viewsWithDisplaySettings) {
        if (DisplaySettings& display = state.views[view]; !display.locked) {
            putWindow(display, std::nullopt, showsXray(state.scan.mode, view));
        }
    }
    for (LayerStyle& style : state.layers.channels) {
        for (const ViewName view : imageViews) {
            if (!state.views[view].locked) {
                (style.*windowIn(view)).reset();
            }
        }
    }
    state.source = source;
    return state;
}

ViewerState withSource(ViewerState state, const SourceSettings& source) {
    const SourceSettings before = std::exchange(state.source, source);
    if (before.crop != source.crop || before.downsample != source.downsample || before.bin != source.bin ||
        before.level != source.level) {
        resetPositions(state);
        state.source.drawing.clear();
    }
    return state;
}

} // namespace raysum::edit
