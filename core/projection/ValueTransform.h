#pragma once

#include "core/HostDevice.h"
#include "core/projection/ValueTransformSpec.h"

#include <cmath>
#include <concepts>
#include <limits>

namespace raysum {

/// Turns a stored voxel into the value that is reduced: its real value, or max(real value - background, 0),
/// and `missing` for NaN and infinities. `Number` is the type of the arithmetic:
/// - std::int64_t is exact, for requests whose resultType() is Int64;
/// - double serves every voxel type;
/// - float serves the voxel types that it holds exactly (see SampleTransform).
template <typename Number>
struct ValueTransform {
    Number slope = 1;
    Number pivot =
        0; ///< Float only: the stored value that maps to about 0. Subtracting it first keeps the last digits.
    Number offset = 0;
    Number missing = 0;  ///< 0, or NaN where missing values are kept.
    bool clamps = false; ///< Whether negative values become 0.

    ValueTransform() = default;

    explicit ValueTransform(const ValueTransformSpec& spec)
        : slope(static_cast<Number>(spec.rescale.slope)),
          missing(spec.keepsMissing ? std::numeric_limits<Number>::quiet_NaN() : 0),
          clamps(spec.background.has_value()) {
        const Rescale& rescale = spec.rescale;
        const double background = spec.background.value_or(0);
        if constexpr (std::is_same_v<Number, float>) {
            const double shift = rescale.intercept - background;
            const double root = -shift / rescale.slope;
            pivot = std::abs(root) < 1e30 ? static_cast<float>(root) : 0;
            offset = static_cast<float>(rescale.slope * pivot + shift);
        } else {
            offset = static_cast<Number>(rescale.intercept) - static_cast<Number>(background);
        }
    }

    /// Narrows an exact transform. The caller has checked that its values fit.
    template <std::integral Wider>
    explicit ValueTransform(const ValueTransform<Wider>& wider)
        : slope(static_cast<Number>(wider.slope)), offset(static_cast<Number>(wider.offset)), clamps(wider.clamps) {}

    /// Whether finite voxels are taken as they are stored.
    [[nodiscard]] RAYSUM_HOST_DEVICE bool isIdentity() const {
        return slope == 1 && pivot == 0 && offset == 0 && !clamps;
    }

    template <typename Voxel>
    [[nodiscard]] RAYSUM_HOST_DEVICE Number operator()(Voxel stored) const {
        auto value = static_cast<Number>(stored); // NOLINT(bugprone-signed-char-misuse): int8 voxels are numbers
        if constexpr (std::is_same_v<Number, float>) {
            value -= pivot;
        }
        value = slope * value + offset;
        return isFiniteVoxel(stored) && !(clamps && value < 0) ? value : missing;
    }

    template <typename Voxel>
    [[nodiscard]] RAYSUM_HOST_DEVICE static bool isFiniteVoxel([[maybe_unused]] Voxel stored) {
        if constexpr (std::is_floating_point_v<Voxel>) {
            return std::abs(stored) <= std::numeric_limits<Voxel>::max();
        } else {
            return true;
        }
    }
};

/// The cheapest transform that is accurate enough for rays at an angle, whose samples are floats.
template <typename Voxel>
using SampleTransform =
    ValueTransform<std::conditional_t<sizeof(Voxel) <= 2 || std::is_same_v<Voxel, float>, float, double>>;

} // namespace raysum
