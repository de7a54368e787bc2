#include "core/geometry/rays/Beams.h"

namespace raysum {

BeamKind beamKindOf(const ProjectionRequest& request) {
    if (const auto* view = std::get_if<ViewRequest>(&request)) {
        return view->beam.kind;
    }
    const auto* sinogram = std::get_if<SinogramRequest>(&request);
    return sinogram != nullptr ? sinogram->beam.kind : BeamKind::Parallel;
}

std::int64_t viewRowCount(const Size3& size, const ViewRequest& view) {
    return view.beam.kind == BeamKind::Cone ? view.beam.rowCount : size[view.rotationAxis];
}

SinogramRequest asSinograms(const Size3& size, const ViewRequest& view) {
    return {.rotationAxis = view.rotationAxis,
            .slices = {0, viewRowCount(size, view)},
            .eachSlice = true,
            .anglesDeg = {view.angleDeg},
            .detector = view.detector,
            .reduction = view.reduction,
            .beam = view.beam};
}

} // namespace raysum
