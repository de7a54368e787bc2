#include "core/cpu/AxisMedian.h"

#include "core/projection/Reducers.h"

#include <algorithm>
#include <numeric>

namespace raysum {
namespace {

// Neighbouring rays are collected together, since they share cache lines.
constexpr std::int64_t raysAtOnce = 16;

template <typename Voxel>
void collectFinite(const Voxel* voxels, const AxisRays& rays, std::span<std::vector<double>> values) {
    for (std::int64_t step = 0; step < rays.stepCount; ++step) {
        for (std::int64_t ray = 0; ray < std::ssize(values); ++ray) {
            if (const Voxel stored = voxels[step * rays.stepStride + ray * rays.rayStride]; std::isfinite(stored)) {
                values[ray].push_back(stored);
            }
        }
    }
}

double medianOf(std::span<double> values) {
    if (values.empty()) {
        return hole<double>;
    }
    const auto upper = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, upper);
    return values.size() % 2 == 1 ? *upper : std::midpoint(*std::max_element(values.begin(), upper), *upper);
}

} // namespace

void selectAxisMedians(const Volume& volume, const AxisRays& rays, std::span<double> medians) {
    std::array<std::vector<double>, raysAtOnce> storage;
    for (std::int64_t first = 0; first < rays.rayCount; first += raysAtOnce) {
        const auto values = std::span(storage).first(std::min(raysAtOnce, rays.rayCount - first));
        visitVoxelType(volume.voxels.type(), [&]<typename Voxel>(Voxel) {
            collectFinite(volume.voxels.as<Voxel>().data() + rays.firstVoxel + first * rays.rayStride, rays, values);
        });
        for (std::int64_t ray = 0; ray < std::ssize(values); ++ray) {
            medians[first + ray] = volume.rescale.slope * medianOf(values[ray]) + volume.rescale.intercept;
            values[ray].clear();
        }
    }
}

} // namespace raysum
