#include "ui/model/Orders.h"

#include "ui/model/SweepPlayer.h"

namespace raysum {
namespace {

/// Filtered back-projection needs sums along parallel rays, whatever the other views show.
Request parallelSums(Options options, const Setup& setup, const Volume& volume) {
    if (setup.beam.kind != BeamKind::Parallel) {
        options.pitchMm.reset();
        options.binCount.reset();
    }
    options.mode = Mode::Sum;
    options.beam = BeamKind::Parallel;
    options.sourceDistanceMm.reset();
    options.detectorDistanceMm.reset();
    options.isocentre.reset();
    options.rowCount.reset();
    options.units.reset();
    return resolve(options, volume).sinogramRequest();
}

} // namespace

std::vector<PictureOrder> ordersFor(const Options& options, const Setup& setup, const Volume& volume,
                                    const Selection& selection, bool playing) {
    const Selection projected = options.tintOnly ? Selection() : selection;
    Faults faults = options.faults.photons || options.faults.deadBin ? options.faults : Faults();
    std::vector<PictureOrder> orders{
        {.kind = PictureKind::Projection,
         .request = setup.projectionRequest(),
         .side = setup.side,
         .selection = projected},
        {.kind = PictureKind::Slice, .request = setup.sliceRequest()},
        {.kind = PictureKind::Profile, .request = setup.profileRequest(), .selection = projected},
        {.kind = PictureKind::Sinogram, .request = setup.sinogramRequest(), .selection = projected, .faults = faults}};
    if (options.reconstructs) {
        const std::int64_t rowCount = playing || options.buildsUp ? sweepRow(setup.anglesDeg, setup.angleDeg).index + 1
                                                                  : std::ssize(setup.anglesDeg);
        const Request sums = parallelSums(options, setup, volume);
        if (faults.deadBin) { // A fan's detector has more bins.
            faults.deadBin =
                *faults.deadBin * std::get<SinogramRequest>(sums).detector.binCount / setup.detector.binCount;
        }
        orders.push_back({.kind = PictureKind::Reconstruction,
                          .request = sums,
                          .selection = projected,
                          .rebuild = {options.filter, options.showsDifference, rowCount},
                          .faults = faults});
    }
    return orders;
}

} // namespace raysum
