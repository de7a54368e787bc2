#pragma once

#include "core/HostDevice.h"

#include <cmath>
#include <concepts>
#include <limits>

namespace raysum {

/// What stands for a voxel or a sample that is left out, and for a ray without a value.
template <typename Number>
inline constexpr Number missingValue = std::numeric_limits<Number>::quiet_NaN();

template <typename Number>
RAYSUM_HOST_DEVICE bool isMissing([[maybe_unused]] Number value) {
    if constexpr (std::is_floating_point_v<Number>) {
        return std::isnan(value);
    } else {
        return false;
    }
}

/// Turns the values along a ray into one. It starts empty, and takes in values or another part of the same ray.
/// Traversals are templates over it, so a mode adds a reducer and no traversal.
/// - `Run` takes a short run of float samples, to be merged afterwards.
/// - With `skipsMissing` a value may be missing. Otherwise 0 stands for what is left out.
/// - The result is multiplied by a weight.
template <typename R>
concept Reducer = std::is_trivially_copyable_v<R> && requires(R reducer, R::Run run) {
    reducer.add(0);
    reducer.merge(reducer);
    run.add(0.0F);
    { R::skipsMissing } -> std::convertible_to<bool>;
    reducer.result(1.0);
};

template <typename Number>
struct Sum {
    using Run = Sum<float>;
    static constexpr bool skipsMissing = false;

    Number total = 0;

    RAYSUM_HOST_DEVICE void add(Number value) { total += value; }

    template <typename Narrower>
    RAYSUM_HOST_DEVICE void merge(const Sum<Narrower>& part) {
        total += part.total;
    }

    /// An exact sum has no weight.
    [[nodiscard]] RAYSUM_HOST_DEVICE Number result([[maybe_unused]] double weight) const {
        if constexpr (std::is_integral_v<Number>) {
            return total;
        } else {
            return static_cast<Number>(total * weight);
        }
    }
};

template <typename Number>
struct Mean {
    using Run = Mean<float>;
    static constexpr bool skipsMissing = true;

    Number total = 0;
    Number count = 0;

    RAYSUM_HOST_DEVICE void add(Number value) {
        if (!isMissing(value)) {
            total += value;
            count += 1;
        }
    }

    template <typename Narrower>
    RAYSUM_HOST_DEVICE void merge(const Mean<Narrower>& part) {
        total += part.total;
        count += part.count;
    }

    [[nodiscard]] RAYSUM_HOST_DEVICE double result(double weight) const {
        return count > 0 ? static_cast<double>(total) / static_cast<double>(count) * weight : missingValue<double>;
    }
};

/// Serves the minimum too, which is minus the maximum of the negated values: see ModeTraits::sign.
template <typename Number>
struct Max {
    using Run = Max<float>;
    static constexpr bool skipsMissing = true;
    static constexpr Number none =
        std::is_integral_v<Number> ? std::numeric_limits<Number>::lowest() : -std::numeric_limits<Number>::infinity();

    Number largest = none;

    RAYSUM_HOST_DEVICE void add(Number value) { largest = value > largest ? value : largest; }

    template <typename Narrower>
    RAYSUM_HOST_DEVICE void merge(const Max<Narrower>& part) {
        add(part.largest);
    }

    /// Adding 0 turns -0 into 0.
    [[nodiscard]] RAYSUM_HOST_DEVICE double result(double weight) const {
        return largest > none ? largest * weight + 0.0 : missingValue<double>;
    }
};

/// The standard deviation. Its sums are of distances from the ray's first value, so a large mean costs no digits.
struct StdDev {
    using Run = StdDev;
    static constexpr bool skipsMissing = true;

    double first = 0;
    double count = 0;
    double distances = 0;
    double squares = 0;

    RAYSUM_HOST_DEVICE void add(double value) {
        if (!isMissing(value)) {
            first = count > 0 ? first : value;
            count += 1;
            distances += value - first;
            squares += (value - first) * (value - first);
        }
    }

    RAYSUM_HOST_DEVICE void merge(const StdDev& part) {
        if (part.count > 0) {
            first = count > 0 ? first : part.first;
            const double shift = part.first - first;
            count += part.count;
            distances += part.distances + part.count * shift;
            squares += part.squares + shift * (2 * part.distances + part.count * shift);
        }
    }

    [[nodiscard]] RAYSUM_HOST_DEVICE double result(double weight) const {
        const double aboutMean = squares - distances * (distances / count);
        return count > 1 ? std::sqrt((aboutMean < 0 ? 0 : aboutMean) / (count - 1)) * weight : missingValue<double>;
    }
};

} // namespace raysum
