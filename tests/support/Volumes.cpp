#include "tests/support/Volumes.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

namespace raysum::test {

Volume makeVolume(const Size3& size, ScalarType type, const std::function<double(const Size3& voxel)>& valueAt) {
    Volume volume(Array(shapeOf(size), type));
    visitVoxelType(type, [&]<typename T>(T) {
        std::int64_t index = 0;
        for (T& voxel : volume.voxels.as<T>()) {
            voxel = static_cast<T>(valueAt({index % size.x, index / size.x % size.y, index / size.x / size.y}));
            ++index;
        }
    });
    return volume;
}

Volume constantVolume(const Size3& size, ScalarType type, double value) {
    Volume volume(Array(shapeOf(size), type));
    visitVoxelType(type, [&]<typename T>(T) { std::ranges::fill(volume.voxels.as<T>(), static_cast<T>(value)); });
    return volume;
}

Volume noiseVolume(const Size3& size, ScalarType type) {
    const Interval range = visitVoxelType(type, []<typename T>(T) {
        using Limits = std::numeric_limits<T>;
        return Limits::is_integer ? Interval{static_cast<double>(Limits::min()), static_cast<double>(Limits::max())}
                                  : Interval{-1000, 3000};
    });
    std::mt19937_64 random(size.x); // NOLINT(cert-msc51-cpp): a failure has to repeat
    std::uniform_real_distribution<double> noise(range.low, range.high);
    return makeVolume(size, type, [&](const Size3& /*voxel*/) { return noise(random); });
}

Volume withMissing(const Volume& volume) {
    const std::array<double, 3> missing{NAN, HUGE_VAL, -HUGE_VAL};
    const Size3 strides = volume.strides();
    return makeVolume(volume.size(), volume.voxels.type(), [&](const Size3& at) {
        const std::int64_t index = at.x + at.y * strides.y + at.z * strides.z;
        const bool onFirstLine = at.x + at.y == 0 || at.x + at.z == 0 || at.y + at.z == 0;
        return onFirstLine || index * index % 11 < 2 ? missing.at(index % 3) : volume.voxels.valueAt(index);
    });
}

Volume withSpacing(Volume volume, const Vec3& spacingMm) {
    for (const Axis axis : allAxes) {
        volume.geometry.setSpacing(axis, spacingMm[axis]);
    }
    return volume;
}

Volume withRescale(Volume volume, const Rescale& rescale) {
    volume.rescale = rescale;
    return volume;
}

} // namespace raysum::test
