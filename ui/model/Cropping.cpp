#include "ui/model/Cropping.h"

#include "core/display/Slab.h"
#include "io/VolumeSource.h"

#include <algorithm>
#include <cmath>

namespace raysum::edit {

void drawBox(Session& session, const Vec3& fromMm, const Vec3& toMm) {
    const Volume& volume = session.volume();
    Box box = session.options().box.value_or(wholeBox(volume.size()));
    for (const Axis axis : {planeAxes(session.setup().about).u, planeAxes(session.setup().about).v}) {
        const auto indexAt = [&](const Vec3& mm) {
            return std::clamp<std::int64_t>(std::llround(voxelAt(volume, mm)[axis]), 0, volume.size()[axis] - 1);
        };
        const auto [first, last] = std::minmax({indexAt(fromMm), indexAt(toMm)});
        box[axis] = {first, last + 1};
    }
    session.change([&](Options& options) { options.box = box; });
}

void cropToBox(Session& session) {
    const Options& options = session.options();
    if (!options.box) {
        session.setTool(Tool::Box);
        session.report(Severity::Note, Session::tr("First drag a box in the slice"));
        return;
    }
    SourceOptions source = options.source;
    Box crop = source.crop.value_or(wholeBox(session.volume().wholeSize.value_or(session.volume().size())));
    for (const Axis axis : allAxes) {
        crop[axis] = storedRange((*options.box)[axis], crop[axis], source.downsample);
    }
    source.crop = crop;
    source.downsample = 1;
    session.setTool(Tool::Pick);
    session.open(withSource(options, source));
}

void openWhole(Session& session) {
    SourceOptions source = session.options().source;
    source.crop.reset();
    source.downsample = 1;
    session.open(withSource(session.options(), source));
}

Options withSource(Options options, const SourceOptions& source) {
    if (options.source.crop != source.crop || options.source.downsample != source.downsample) {
        options.slice.reset();
        options.slab.reset();
        options.depthMm.reset();
        options.point.reset();
        options.rayMm.reset();
        options.box.reset();
        for (const ViewName view : pictureViews) {
            options.look(view).line.reset();
            options.look(view).zoom = {};
        }
    }
    options.source = source;
    return options;
}

} // namespace raysum::edit
