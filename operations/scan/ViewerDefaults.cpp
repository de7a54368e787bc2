#include "operations/scan/ViewerDefaults.h"

#include "operations/scan/FreeViews.h"
#include "operations/scan/ResolveBeam.h"

#include <cmath>

namespace raysum {
namespace {

/// The slice goes through the marked point, or else through a slab that lies flat in it.
void alignSlice(ScanSettings& scan, std::optional<Vec3>& point, const VolumeInfo& volume) {
    const Axis rotationAxis = *scan.rotationAxis;
    if (point) {
        for (const Axis axis : allAxes) {
            const std::int64_t index = std::llround((*point)[axis]);
            requireInside("--point", {index, index + 1}, volume, axis);
        }
        scan.slice = scan.slice.value_or(std::llround((*point)[rotationAxis]));
        if (scan.slice != std::llround((*point)[rotationAxis])) {
            (*point)[rotationAxis] = static_cast<double>(*scan.slice);
        }
    }
    const auto* along = std::get_if<AlongAxis>(&scan.direction);
    if (!scan.slice && along != nullptr && along->slab && along->runsAlong(rotationAxis) &&
        along->slab->end <= volume.size()[rotationAxis]) {
        scan.slice = along->slab->begin + along->slab->count() / 2;
    }
}

} // namespace

ViewerState withViewerDefaults(ViewerState state, const VolumeInfo& volume, ViewName shown) {
    ScanSettings& scan = state.scan = withBeamTurnedToSide(withTrueSide(std::move(state.scan), volume), volume);
    const bool upright = volume.orientation() && volume.size().z > 1;
    const auto facing = [&](AnatomicalDirection side) {
        return upright ? axisFacing(*volume.orientation(), side) : Axis::Z;
    };

    if (scan.beam.kind != BeamKind::Parallel && !std::holds_alternative<AlongAxis>(scan.direction)) {
        makeOrbit(scan.direction).angleDeg = angleOf(scan.direction).value_or(0); // Along an axis it would not show.
    }
    if (!scan.rotationAxis) {
        scan.rotationAxis =
            angleOf(scan.direction) && !isCArm(scan.direction) ? Axis::Z : facing(AnatomicalDirection::Inferior);
    }
    const bool hasDirection = !std::holds_alternative<std::monostate>(scan.direction);
    if (!hasDirection) {
        scan.direction = AlongAxis{facing(AnatomicalDirection::Anterior)};
    }
    if (const auto* given = std::get_if<IndexRange>(&scan.sinogramSlices)) {
        const IndexRange slab = *given;
        if (hasDirection || shown == ViewName::Sinogram) {
            // As a count around the slice, the sinogram's slab can follow the slice slider.
            requireInside("--slab", slab, volume, *scan.rotationAxis);
            scan.slice = slab.begin + slab.count() / 2;
            scan.sinogramSlices = slab.count();
        } else {
            std::get<AlongAxis>(scan.direction).slab = slab;
            scan.sinogramSlices = std::int64_t{1};
        }
    }
    alignSlice(scan, state.cursor.point, volume);
    requireInside("--box", state.selection.box, volume);
    if (!scan.background && volume.hounsfield) {
        scan.background = Background{airHounsfield};
    }
    for (const ViewName view : {shown, state.views.maximized.value_or(shown)}) {
        if (isDerivedFromSlice(view)) {
            setViewShown(state, view, true);
        }
    }
    return state;
}

} // namespace raysum
