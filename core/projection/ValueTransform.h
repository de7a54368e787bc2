#pragma once

#include "core/HostDevice.h"
#include "core/projection/ValueTransformSpec.h"

#include <cmath>
#include <concepts>
#include <limits>

namespace raysum {

/// For numbers that are not NaN. It is one instruction on either kind of processor.
template <typename Number>
RAYSUM_HOST_DEVICE Number larger(Number a, Number b) {
#ifdef __CUDA_ARCH__
    return max(a, b);
#else
    return a > b ? a : b;
#endif
}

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
    Number missing = 0;                                   ///< 0, or NaN where missing values are kept.
    Number least = std::numeric_limits<Number>::lowest(); ///< 0 with a background.
    Number extraGain = 0; ///< The bone gain less 1. It applies to what a value has above `knee`. Never exact.
    Number knee = 0;

    ValueTransform() = default;

    explicit ValueTransform(const ValueTransformSpec& spec)
        : slope(static_cast<Number>(spec.rescale.slope)),
          missing(spec.keepsMissing ? std::numeric_limits<Number>::quiet_NaN() : 0) {
        least = spec.background ? 0 : least;
        const Rescale& rescale = spec.rescale;
        const double background = spec.background.value_or(0);
        if (spec.boneGain != 1) {
            extraGain = static_cast<Number>(spec.boneGain - 1);
            knee = static_cast<Number>(-background);
        }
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
        : slope(static_cast<Number>(wider.slope)), offset(static_cast<Number>(wider.offset)) {
        least = wider.clamps() ? 0 : least;
    }

    [[nodiscard]] RAYSUM_HOST_DEVICE bool clamps() const { return least == 0; }

    /// Whether finite voxels are taken as they are stored.
    [[nodiscard]] RAYSUM_HOST_DEVICE bool isIdentity() const {
        return slope == 1 && pivot == 0 && offset == 0 && !clamps();
    }

    template <typename Voxel>
    [[nodiscard]] RAYSUM_HOST_DEVICE Number operator()(Voxel stored) const {
        const Number value = withoutBoneGain(stored);
        return !std::is_integral_v<Number> && extraGain != 0 ? withBoneGain(value) : value;
    }

    [[nodiscard]] RAYSUM_HOST_DEVICE Number withBoneGain(Number value) const {
        return value + extraGain * larger<Number>(value - knee, 0);
    }

    template <typename Voxel>
    [[nodiscard]] RAYSUM_HOST_DEVICE Number withoutBoneGain(Voxel stored) const {
        auto value = static_cast<Number>(stored); // NOLINT(bugprone-signed-char-misuse): int8 voxels are numbers
        if constexpr (std::is_same_v<Number, float>) {
            value -= pivot;
        }
        return isFiniteVoxel(stored) ? larger<Number>(slope * value + offset, least) : missing;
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
