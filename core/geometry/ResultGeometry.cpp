#include "core/geometry/ResultGeometry.h"

#include "core/geometry/ImagePlane.h"

namespace raysum {

ImageGeometry resultGeometry(const ImageGeometry& volume, const ProjectionRequest& request) {
    ImageGeometry geometry{.size = sizeOf(resultShape(volume.size, request))};
    const auto setSpacing = [&](Axis axis, const ImageAxis& along) {
        geometry.setSpacing(axis, along.calibrated ? std::optional(along.stepMm) : std::nullopt);
    };
    const ImagePlane plane = imagePlane(volume, request);
    setSpacing(Axis::X, plane.columns);
    setSpacing(Axis::Y, plane.rows);
    if (const RayProjectionRequest* rays = asSinogram(request); rays && rays->layout == RayLayout::SinogramStack) {
        setSpacing(Axis::Z, detectorRows(volume, rays->aligned()));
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
    const AlignedGeometry& aligned = std::get<RayProjectionRequest>(request).aligned();
    const ViewGeometry view = aligned.viewAt(aligned.anglesDeg.front(), volume);
    const ImagePlane plane = imagePlane(volume, request);
    const auto pixelMm = [&](double column, double row) {
        return view.pointOnRay(plane.positionMm(column, row), dot(aligned.beam.isocenterMm, view.centralRay()));
    };
    const double pitchMm = aligned.detector.pitchMm / aligned.beam.magnification();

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
