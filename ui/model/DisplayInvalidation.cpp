#include "ui/model/DisplayInvalidation.h"

#include "core/geometry/ImagePlane.h"
#include "operations/display/XrayWindow.h"
#include "operations/settings/LayerOptions.h"

#include <cmath>

namespace raysum {
namespace {

/// How long the rays are, in the unit that their slab has; 0 where they are whole.
double rayLength(const ResolvedScan& scan) {
    if (scan.axis && scan.axis != scan.rotationAxis) {
        const bool whole =
            scan.slab.count() == (scan.axis == planeAxes(scan.rotationAxis).u ? scan.plane.nu : scan.plane.nv);
        return whole ? 0 : static_cast<double>(scan.slab.count());
    }
    return scan.axis ? static_cast<double>(scan.slab.count()) : scan.depthMm.value_or(Interval()).width();
}

/// A sum at an angle over its integral, which changes where a view of thick slices becomes a free one.
double sumPerIntegral(const CircularGeometry& projection, const ImageGeometry& volume) {
    if (projection.beam.kind != BeamKind::Parallel) {
        return 1 / projection.sumStepMm(volume);
    }
    const auto [x, y, z] = volume.spacingMm;
    return projection.detector.pitchMm * detectorRows(volume, projection).stepMm / (x * y * z);
}

bool changesFreeView(const ResolvedScan& before, const ResolvedScan& after) {
    return before.freeGeometry.has_value() != after.freeGeometry.has_value();
}

bool isSameQuantity(ViewName view, const ResolvedScan& before, const ResolvedScan& after, const ImageGeometry& volume) {
    if (view == ViewName::Slice || view == ViewName::Fourier) {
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
    if (after.reduction.mode == ProjectionMode::Sum && changesFreeView(before, after) &&
        std::abs(sumPerIntegral(before.projectionGeometry(), volume) /
                     sumPerIntegral(after.projectionGeometry(), volume) -
                 1) > 0.01) {
        return false;
    }
    // Moving a slab can change its thickness by a rounding.
    return !isAdditive(after.reduction.mode) ||
           std::abs(rayLength(before) - rayLength(after)) <= 0.01 * rayLength(after);
}

bool isSamePlane(ViewName view, const ResolvedScan& before, const ResolvedScan& after) {
    if (view == ViewName::Projection) {
        return before.axis == after.axis && before.beam.kind == after.beam.kind &&
               (after.axis || before.rotationAxis == after.rotationAxis);
    }
    return before.rotationAxis == after.rotationAxis &&
           (view != ViewName::Sinogram || before.anglesDeg.size() == after.anglesDeg.size());
}

} // namespace

void invalidateDisplaySettings(ViewSettings& views, const ResolvedScan& before, const ResolvedScan& after,
                               const ImageGeometry& volume) {
    for (const ViewName view : viewsWithDisplaySettings) {
        DisplaySettings& display = views[view];
        if (!display.locked && !isSameQuantity(view, before, after, volume)) {
            putWindow(display, std::nullopt, showsXray(before.reduction.mode, view));
        }
        if (!isSamePlane(view, before, after)) {
            display.line.reset();
            display.zoom = {};
            views.rulers.erase(view);
        }
    }
    if (changesFreeView(before, after)) { // A line counts in pixels, and the detector is now another.
        views.projection.line.reset();
        views.rulers.erase(ViewName::Projection);
    }
}

void invalidateLayerWindows(ViewerState& state, const ResolvedScan& before, const ResolvedScan& after,
                            const ImageGeometry& volume) {
    const auto invalidate = [&](LayerStyle& style, std::optional<ProjectionMode> ownMode) {
        const auto inOwnMode = [&](ResolvedScan scan) {
            scan.reduction = {*ownMode};
            return scan;
        };
        for (const ViewName view : {ViewName::Projection, ViewName::Sinogram}) {
            std::optional<Interval>& window = style.*windowIn(view);
            if (window && !state.views[view].locked &&
                !(ownMode ? isSameQuantity(view, inOwnMode(before), inOwnMode(after), volume)
                          : isSameQuantity(view, before, after, volume))) {
                window.reset();
            }
        }
    };
    for (LayerStyle& style : state.layers.channels) {
        invalidate(style, style.mode);
    }
    for (OverlaySettings& overlay : state.layers.overlays) {
        invalidate(overlay.style, overlay.style.mode.value_or(ProjectionMode::Max));
    }
}

} // namespace raysum
