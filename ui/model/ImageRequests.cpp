#include "ui/model/ImageRequests.h"

#include "ui/model/Playback.h"

namespace raysum {
namespace {

/// Filtered back-projection needs sums along parallel rays, whatever the other views show.
RayProjectionRequest parallelSums(ScanSettings settings, const ResolvedScan& scan, const Volume& volume) {
    if (scan.beam.kind != BeamKind::Parallel) {
        settings.detector = {.centerOffset = settings.detector.centerOffset};
    }
    settings.mode = ProjectionMode::Sum;
    settings.beam = {};
    return resolveScan(settings, volume).sinogramRequest();
}

} // namespace

std::vector<ImageRequest> imageRequestsFor(const ViewerState& state, const ResolvedScan& scan, const Volume& volume,
                                           const Selection& selection, bool playing) {
    const Selection projected = state.selection.tintOnly ? Selection() : selection;
    ScanArtifacts artifacts = state.scan.artifacts;
    if (!artifacts.photons && !artifacts.deadColumn) {
        artifacts = {};
    }
    const auto hasLine = [&](ViewName view) { return state.views[view].line.has_value(); };
    std::vector<ImageRequest> requests{
        {.role = ImageRole::Projection,
         .request = scan.projectionRequest(),
         .side = scan.side,
         .selection = projected,
         .valuesOnHost = hasLine(ViewName::Projection)},
        {.role = ImageRole::Slice, .request = scan.sliceRequest(), .valuesOnHost = hasLine(ViewName::Slice)},
        {.role = ImageRole::Profile, .request = scan.profileRequest(), .selection = projected},
        {.role = ImageRole::Sinogram,
         .request = scan.sinogramRequest(),
         .selection = projected,
         .artifacts = artifacts,
         .valuesOnHost = hasLine(ViewName::Sinogram)}};
    if (const auto [isShown, filter, showsDifference, buildsUp] = state.reconstruction; isShown) {
        const std::int64_t rowCount =
            playing || buildsUp ? sweepRow(scan.anglesDeg, scan.angleDeg).index + 1 : std::ssize(scan.anglesDeg);
        const RayProjectionRequest sums = parallelSums(state.scan, scan, volume);
        if (artifacts.deadColumn) { // A fan's detector has more columns.
            artifacts.deadColumn = *artifacts.deadColumn * sums.columnCount() / scan.detector.columnCount;
        }
        requests.push_back({.role = ImageRole::Reconstruction,
                            .request = sums,
                            .selection = projected,
                            .reconstruction = {filter, showsDifference, rowCount},
                            .artifacts = artifacts});
    }
    return requests;
}

} // namespace raysum
