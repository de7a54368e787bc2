#include "core/display/RenderVolume.h"

#include "core/display/ValueSample.h"
#include "core/image/Downsample.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace raysum {
namespace {

constexpr std::int64_t longestSide = 256;
constexpr Interval hounsfieldRange{-1024, 3071};

} // namespace

RenderVolume makeRenderVolume(const Volume& volume, const Progress& progress,
                              const std::optional<Interval>& earlierRange) {
    Size3 block;
    Vec3 extentMm;
    for (const Axis axis : allAxes) {
        block[axis] = ceilDivide(volume.size()[axis], longestSide);
        extentMm[axis] = static_cast<double>(volume.size()[axis]) * volume.spacingMm()[axis];
    }
    const Volume means = downsample(volume, block, progress);
    Interval range = volume.hounsfield ? hounsfieldRange : valueSampleOf(means).autoWindow();
    if (earlierRange && !volume.hounsfield) {
        range = {std::min(range.low, earlierRange->low), std::max(range.high, earlierRange->high)};
    }

    // VTK renders the space between voxel centres, and a single slice has none.
    const Size3 from = means.size();
    const Size3 to{std::max<std::int64_t>(from.x, 2), std::max<std::int64_t>(from.y, 2),
                   std::max<std::int64_t>(from.z, 2)};
    Array levels({to.z, to.y, to.x}, ScalarType::UInt16);
    const auto values = means.voxels.as<float>();
    auto level = levels.as<std::uint16_t>().begin();
    for (std::int64_t z = 0; z < to.z; ++z) {
        for (std::int64_t y = 0; y < to.y; ++y) {
            const auto row = values.subspan((z % from.z * from.y + y % from.y) * from.x);
            for (std::int64_t x = 0; x < to.x; ++x) {
                const double fraction = (row[std::min(x, from.x - 1)] - range.low) / range.width();
                *level++ = static_cast<std::uint16_t>((fraction > 0 ? std::min(fraction, 1.0) : 0) *
                                                      std::numeric_limits<std::uint16_t>::max());
            }
        }
    }
    return {levels, range, extentMm, volume.hounsfield, from == volume.size() ? std::nullopt : std::optional(means)};
}

} // namespace raysum
