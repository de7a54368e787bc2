#include "core/projection/SlabSum.h"

#include "core/projection/ValueRule.h"

#include <algorithm>
#include <cmath>

namespace raysum {

Volume summedSlices(const Volume& volume, const SinogramRequest& request, const AxisProjecting& project,
                    const Progress& progress) {
    const bool keepsHoles = !isAdditive(request.reduction.mode) && !isInteger(volume.voxels.type());
    const double summing = keepsHoles ? 0.5 : 1;
    const auto sums = std::make_shared<Array>(project(slabSumRequest(request), partOf(progress, {0, summing})));
    if (keepsHoles) {
        const Array maxima = project({request.about, request.slices, {Mode::Max}}, partOf(progress, {summing, 1}));
        std::ranges::transform(sums->as<double>(), maxima.as<double>(), sums->as<double>().begin(),
                               [](double sum, double largest) { return std::isnan(largest) ? largest : sum; });
    }
    const auto [u, v] = planeAxes(request.about);
    return {.voxels = Array({1, sums->shape()[0], sums->shape()[1]}, sums->type(), {sums, sums->bytes()}),
            .statedSpacingMm = {volume.statedSpacingMm[u], volume.statedSpacingMm[v]}};
}

} // namespace raysum
