#pragma once

#include "core/geometry/rays/RayPath.h"

namespace raysum {

/// Where a ray crosses each plane along one axis, in integers. So the bits of a sample do not depend on how rays and
/// planes are grouped, and a GPU needs no doubles. Sums wrap round, which harms no position that lies near the volume.
struct FixedPointRamp {
    static constexpr std::int64_t longestSide = 1 << 22;
    static constexpr unsigned fractionBits = 39;

    /// For a few steps 32 bits do: as many of the fraction as a float has, and an index that wraps round at this.
    static constexpr unsigned shortFractionBits = 23;
    static constexpr int shortIndexCount = 512;
    static constexpr unsigned droppedBits = fractionBits - shortFractionBits;
    /// Of the last bit that is kept. It is added to `start`, so that dropping the others rounds.
    static constexpr std::uint64_t half = std::uint64_t{1} << (droppedBits - 1);

    std::uint64_t start = 0;
    std::uint64_t perStep = 0;

    FixedPointRamp() = default;

    /// `exactStep` is one at which the ray lies near the volume.
    RAYSUM_HOST_DEVICE FixedPointRamp(const LinearRamp& ramp, std::int64_t exactStep)
        : perStep(fromDouble(ramp.perStep)) {
        start = fromDouble(ramp.at(exactStep)) - static_cast<std::uint64_t>(exactStep) * perStep + half;
    }

    [[nodiscard]] RAYSUM_HOST_DEVICE std::int64_t at(int step) const {
        return static_cast<std::int64_t>(start + static_cast<std::uint32_t>(step) * perStep);
    }

    /// The voxel at or before the ray.
    [[nodiscard]] RAYSUM_HOST_DEVICE int indexAt(int step) const { return static_cast<int>(at(step) >> fractionBits); }

    /// Counted from the voxel `origin`.
    [[nodiscard]] RAYSUM_HOST_DEVICE std::uint32_t shortAt(int step, int origin) const {
        return static_cast<std::uint32_t>(at(step) >> droppedBits) -
               (static_cast<std::uint32_t>(origin) << shortFractionBits);
    }

    [[nodiscard]] RAYSUM_HOST_DEVICE std::uint32_t shortPerStep() const {
        return static_cast<std::uint32_t>((perStep + half) >> droppedBits);
    }

private:
    RAYSUM_HOST_DEVICE static std::uint64_t fromDouble(double voxels) {
        return static_cast<std::uint64_t>(std::llrint(voxels * static_cast<double>(std::uint64_t{1} << fractionBits)));
    }
};

/// The samples of a RayPath that count in full.
struct FixedPointRay {
    FixedPointRamp across;
    FixedPointRamp up;
    int firstStep = 0;
    int endStep = 0;
    Axis stepAxis = Axis::Y;

    FixedPointRay() = default;

    RAYSUM_HOST_DEVICE explicit FixedPointRay(const RayPath& path) : stepAxis(path.stepAxis) {
        if (path.steps.count() > 0) {
            across = {path.across, path.steps.begin};
            up = {path.up, path.steps.begin};
            firstStep = static_cast<int>(path.steps.begin);
            endStep = static_cast<int>(path.steps.end);
        }
    }

    [[nodiscard]] RAYSUM_HOST_DEVICE bool stepsAlong(Axis axis) const {
        return stepAxis == axis && firstStep < endStep;
    }
};

} // namespace raysum
