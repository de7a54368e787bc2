#include "core/geometry/ResultGeometry.h"

#include "core/geometry/ImagePlane.h"

#include <algorithm>

namespace raysum {

ImageGeometry resultGeometry(const ImageGeometry& volume, const ProjectionRequest& request) {
    ImageGeometry geometry{.size = sizeOf(resultShape(volume.size, request))};
    const auto setSpacing = [&](Axis axis, const ImageAxis& along) {
        geometry.setSpacing(axis, along.calibrated ? std::optional(along.stepMm) : std::nullopt);
    };
    if (const auto* rays = std::get_if<RayProjectionRequest>(&request); rays != nullptr && !rays->isCircular()) {
        const std::vector<ViewGeometry>& views = std::get<ProjectionGeometry>(rays->geometry).views;
        for (const Axis axis : {Axis::X, Axis::Y}) {
            Vec3 ViewGeometry::* const step = axis == Axis::X ? &ViewGeometry::u : &ViewGeometry::v;
            const double pitchMm = length(views.front().*step);
            const auto sharesPitch = [&](const ViewGeometry& view) {
                return std::abs(length(view.*step) / pitchMm - 1) < 1e-4;
            };
            setSpacing(axis, {.stepMm = pitchMm, .calibrated = std::ranges::all_of(views, sharesPitch)});
        }
        return geometry;
    }
    const ImagePlane plane = imagePlane(volume, request);
    setSpacing(Axis::X, plane.columns);
    setSpacing(Axis::Y, plane.rows);
    if (const RayProjectionRequest* rays = asSinogram(request); rays && rays->layout == RayLayout::SinogramStack) {
        setSpacing(Axis::Z, detectorRows(volume, rays->circular()));
    }
    return geometry;
}

ImageGeometry projectionInWorld(const ImageGeometry& volume, const ProjectionRequest& request) {
    if (const auto* along = std::get_if<AxisProjectionRequest>(&request)) {
        Box box = wholeBox(volume.size);
        box[along->axis] = along->slab;
        Size3 block{1, 1, 1};
        block[along->axis] = along->slab.count();
        ImageGeometry slab = volume.cropped(box);
        slab.spacingKnown[along->axis] = slab.positionKnown = true;
        return slab.binned(block);
    }
    const CircularGeometry& circle = std::get<RayProjectionRequest>(request).circular();
    const ViewGeometry view = circle.viewAt(circle.anglesDeg.front(), volume);
    const ImagePlane plane = imagePlane(volume, request);
    const auto pixelMm = [&](double column, double row) {
        return view.pointOnRay(plane.positionMm(column, row), dot(circle.beam.isocenterMm, view.centralRay()));
    };
    const double pitchMm = circle.detector.pitchMm / circle.beam.magnification();

    ImageGeometry geometry = volume;
    geometry.size = {plane.columns.count, plane.rows.count, 1};
    geometry.spacingMm = {pitchMm, view.beam == BeamKind::Cone ? pitchMm : plane.rows.stepMm, pitchMm};
    geometry.spacingKnown = {true, true, true};
    geometry.originMm = volume.indexToWorld(volume.volumeToIndex(pixelMm(0, 0)));
    geometry.direction = {volume.directionToWorld(normalized(view.u)), volume.directionToWorld(normalized(view.v)),
                          volume.directionToWorld(view.centralRay())};
    geometry.positionKnown = true;
    return geometry;
}

} // namespace raysum
