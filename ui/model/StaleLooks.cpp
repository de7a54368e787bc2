#include "ui/model/StaleLooks.h"

#include "ui/model/XrayLook.h"

#include <cmath>

namespace raysum {
namespace {

/// How long the rays are, in the unit that their slab has; 0 where they are whole.
double rayLength(const Setup& setup) {
    if (setup.axis && setup.axis != setup.about) {
        const bool whole =
            setup.slab.count() == (setup.axis == planeAxes(setup.about).u ? setup.plane.nu : setup.plane.nv);
        return whole ? 0 : static_cast<double>(setup.slab.count());
    }
    return setup.axis ? static_cast<double>(setup.slab.count()) : setup.depthMm.value_or(Interval()).width();
}

bool isSameQuantity(ViewName view, const Setup& before, const Setup& after) {
    if (view == ViewName::Slice) {
        return true;
    }
    if (view == ViewName::Reconstruction) {
        return before.sinogramSlices.count() == after.sinogramSlices.count();
    }
    if (before.reduction != after.reduction) {
        return false;
    }
    if (view == ViewName::Sinogram) {
        return before.sinogramSlices.count() == after.sinogramSlices.count();
    }
    // Moving a slab can change its thickness by a rounding.
    return !isAdditive(after.reduction.mode) ||
           std::abs(rayLength(before) - rayLength(after)) <= 0.01 * rayLength(after);
}

bool isSamePlane(ViewName view, const Setup& before, const Setup& after) {
    if (view == ViewName::Projection) {
        return before.axis == after.axis && before.beam.kind == after.beam.kind &&
               (after.axis || before.about == after.about);
    }
    return before.about == after.about &&
           (view != ViewName::Sinogram || before.anglesDeg.size() == after.anglesDeg.size());
}

} // namespace

void dropStaleLooks(Options& options, const Setup& before, const Setup& after) {
    for (const ViewName view : viewsWithLooks) {
        Look& look = options.look(view);
        if (!look.locked && !isSameQuantity(view, before, after)) {
            putWindow(look, std::nullopt, showsXray(before.reduction.mode, view));
        }
        if (!isSamePlane(view, before, after)) {
            look.line.reset();
            look.zoom = {};
        }
    }
}

} // namespace raysum
