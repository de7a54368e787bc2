#include "ui/model/ImageRequests.h"

#include "ui/model/SweepPlayer.h"

namespace raysum {
namespace {

/// Filtered back-projection needs sums along parallel rays, whatever the other views show.
ProjectionRequest parallelSums(Options options, const ResolvedScan& scan, const Volume& volume) {
    if (scan.beam.kind != BeamKind::Parallel) {
        options.pitchMm.reset();
        options.columnCount.reset();
    }
    options.mode = ProjectionMode::Sum;
    options.beam = BeamKind::Parallel;
    options.sourceDistanceMm.reset();
    options.detectorDistanceMm.reset();
    options.isocenter.reset();
    options.rowCount.reset();
    options.units.reset();
    return resolveScan(options, volume).sinogramRequest();
}

} // namespace

std::vector<ImageRequest> imageRequestsFor(const Options& options, const ResolvedScan& scan, const Volume& volume,
                                           const Selection& selection, bool playing) {
    const Selection projected = options.tintOnly ? Selection() : selection;
    ScanArtifacts artifacts =
        options.artifacts.photons || options.artifacts.deadColumn ? options.artifacts : ScanArtifacts();
    std::vector<ImageRequest> imageRequests{
        {.kind = ImageRole::Projection, .request = scan.projectionRequest(), .side = scan.side, .selection = projected},
        {.kind = ImageRole::Slice, .request = scan.sliceRequest()},
        {.kind = ImageRole::Profile, .request = scan.profileRequest(), .selection = projected},
        {.kind = ImageRole::Sinogram,
         .request = scan.sinogramRequest(),
         .selection = projected,
         .artifacts = artifacts}};
    if (options.reconstructs) {
        const std::int64_t rowCount = playing || options.buildsUp ? sweepRow(scan.anglesDeg, scan.angleDeg).index + 1
                                                                  : std::ssize(scan.anglesDeg);
        const ProjectionRequest sums = parallelSums(options, scan, volume);
        if (artifacts.deadColumn) { // A fan's detector has more bins.
            artifacts.deadColumn = *artifacts.deadColumn * std::get<SinogramRequest>(sums).detector.columnCount /
                                   scan.detector.columnCount;
        }
        imageRequests.push_back({.kind = ImageRole::Reconstruction,
                                 .request = sums,
                                 .selection = projected,
                                 .reconstruction = {options.filter, options.showsDifference, rowCount},
                                 .artifacts = artifacts});
    }
    return imageRequests;
}

} // namespace raysum
