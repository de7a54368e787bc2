#include "operations/reconstruction/ScanPlan.h"
#include "operations/reconstruction/ViewedScan.h"
#include "ui/model/ImageRequests.h"

namespace raysum {
namespace {

ScanImageKey keyOfSlice(const ViewerState& state, const ResolvedScan& scan, const ScanPlan& plan) {
    ScanImageKey key{.stage = plan.rings ? ScanStage::WithoutStripes : ScanStage::Corrected,
                     .row = scan.slice,
                     .axisColumn = scan.detector.axisColumn(),
                     .tiltDeg = plan.tiltDeg,
                     .rays = {Axis::Z, scan.anglesDeg, scan.detector, scan.beam}};
    key.rays.detector.centerOffset = 0;
    if (state.reconstruction.method.kind == ReconstructionMethod::Sirt) {
        key.method = state.reconstruction.method;
    } else {
        key.filter = state.reconstruction.filter;
    }
    return key;
}

} // namespace

std::vector<LayerRequests> scanImageRequestsFor(const ViewerState& state, const ResolvedScan& scan, const Layer& layer,
                                                const std::shared_ptr<const ScanPlan>& plan) {
    const std::int64_t view = nearestView(scan.anglesDeg, scan.angleDeg);
    const CircularGeometry ofView{Axis::Z, {scan.anglesDeg.at(view)}, scan.detector, scan.beam};

    // Stripes are found in a whole sinogram, so one view is never without them.
    const ScanStage stage = stageOf(state);
    const ScanStage stageOfView = stage == ScanStage::Raw ? stage : ScanStage::Corrected;
    ScanImageKey ofSinogram{.stage = stage, .row = scan.slice};
    if (stage != ScanStage::Raw && plan->tiltDeg != 0) {
        ofSinogram.axisColumn = scan.detector.axisColumn();
        ofSinogram.tiltDeg = plan->tiltDeg;
    }

    std::vector<LayerRequests> all;
    const auto add = [&](ImageRole role, ProjectionRequest request, ScanImageKey key, bool valuesOnHost) {
        ImageRequest image{.role = role,
                           .request = std::move(request),
                           .valuesOnHost = valuesOnHost,
                           .ofScan = std::move(key),
                           .plan = plan};
        all.emplace_back().push_back({layer.id, layer.volume, std::move(image)});
    };
    add(ImageRole::Projection, RayProjectionRequest{ofView, RayLayout::Projection, {0, scan.rowCount}, scan.reduction},
        {.stage = stageOfView, .view = view}, state.views.projection.line.has_value());
    add(ImageRole::Slice, scan.sliceRequest(), keyOfSlice(state, scan, *plan), state.views.slice.line.has_value());
    add(ImageRole::Profile, RayProjectionRequest{ofView, RayLayout::Sinogram, scan.sinogramRows, scan.reduction},
        {.stage = stageOfView, .view = view, .row = scan.slice}, false);
    add(ImageRole::Sinogram, scan.sinogramRequest(), ofSinogram, state.views.sinogram.line.has_value());
    return all;
}

} // namespace raysum
