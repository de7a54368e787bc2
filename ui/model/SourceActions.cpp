#include "ui/model/SourceActions.h"

#include "io/VolumeLoader.h"
#include "ui/model/DisplayInvalidation.h"
#include "ui/model/XrayWindow.h"

namespace raysum::edit {

namespace {

void resetPositions(Options& options) {
    options.slice.reset();
    options.slab.reset();
    options.depthMm.reset();
    options.point.reset();
    options.rayMm.reset();
    options.box.reset();
    options.isocenter.reset();
    options.artifacts.deadColumn.reset();
    for (const ViewName view : viewsWithDisplaySettings) {
        options.display(view).line.reset();
        options.display(view).zoom = {};
    }
}

} // namespace

void cropToBox(Session& session) {
    const Options& options = session.options();
    if (!options.box) {
        session.setTool(Tool::Box);
        session.report(Severity::Note, Session::tr("First drag a box in the slice"));
        return;
    }
    SourceSettings source = options.source;
    Box crop = source.crop.value_or(wholeBox(session.volume().wholeSize.value_or(session.volume().size())));
    for (const Axis axis : allAxes) {
        crop[axis] = storedRange((*options.box)[axis], crop[axis], std::int64_t{source.downsample} * source.bin);
    }
    source.crop = crop;
    source.bin = 1;
    source.downsample = 1;
    session.setTool(Tool::Pick);
    session.open(withSource(options, source));
}

void openWhole(Session& session) {
    SourceSettings source = session.options().source;
    source.crop.reset();
    source.bin = 1;
    source.downsample = 1;
    session.open(withSource(session.options(), source));
}

void bin(Session& session, int factor) {
    session.change([&](Options& options) {
        if (!session.volume().binningCounts && options.source.collisions == Aggregation::Sum) {
            options.source.collisions = Aggregation::Mean;
        }
        options.source.bin = factor;
    });
}

Options onAnotherGrid(Options options, const SourceSettings& before, const SourceSettings& source) {
    resetPositions(options);
    options.background.reset();
    const auto keepsUnits = [](Aggregation rule) { return rule != Aggregation::Sum && rule != Aggregation::Count; };
    if (!keepsUnits(source.collisions) || (before.bin > 1 && !keepsUnits(before.collisions))) {
        options.above.reset();
        options.below.reset();
    }
    options.maskPath.clear();
    for (const ViewName view : viewsWithDisplaySettings) {
        if (DisplaySettings& display = options.display(view); !display.locked) {
            putWindow(display, std::nullopt, showsXray(options.mode, view));
        }
    }
    options.source = source;
    return options;
}

Options withSource(Options options, const SourceSettings& source) {
    if (options.source.crop != source.crop || options.source.downsample != source.downsample ||
        options.source.bin != source.bin) {
        resetPositions(options);
    }
    options.source = source;
    return options;
}

} // namespace raysum::edit
