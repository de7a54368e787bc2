#include "core/projection/SlabSum.h"

#include "core/projection/ValueTransformSpec.h"

#include <algorithm>
#include <cmath>

namespace raysum {

Volume summedSlices(const Volume& volume, const SinogramRequest& request, const AxisProjecting& project,
                    const Progress& progress) {
    const bool keepsMissing = !isAdditive(request.reduction.mode) && !isInteger(volume.voxels.type());
    const double summing = keepsMissing ? 0.5 : 1;
    const auto sums = std::make_shared<Array>(project(slabSumRequest(request), partOf(progress, {0, summing})));
    if (keepsMissing) {
        const Array maxima =
            project({request.rotationAxis, request.slices, {ProjectionMode::Max}}, partOf(progress, {summing, 1}));
        std::ranges::transform(sums->as<double>(), maxima.as<double>(), sums->as<double>().begin(),
                               [](double sum, double largest) { return std::isnan(largest) ? largest : sum; });
    }
    const auto [u, v] = planeAxes(request.rotationAxis);
    return {.voxels = Array({1, sums->shape()[0], sums->shape()[1]}, sums->type(), {sums, sums->bytes()}),
            .statedSpacingMm = {volume.statedSpacingMm[u], volume.statedSpacingMm[v]}};
}

} // namespace raysum
