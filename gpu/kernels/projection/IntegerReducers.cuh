#pragma once

// Reducers for voxels of up to 16 bits. They keep exact sums in integers, and use doubles only for a ray's result,
// since a GeForce runs those at 1/64 of its rate.

#include "core/projection/Reducers.h"
#include "core/projection/ValueTransform.h"

#include <algorithm>

namespace raysum::gpu {

struct IntegerStdDev {
    using Run = StdDev;
    static constexpr bool skipsMissing = true;

    std::int64_t sum = 0;
    std::int64_t squares = 0;
    std::int64_t count = 0;

    __device__ void add(int value) {
        sum += value;
        squares += std::int64_t{value} * value;
        ++count;
    }

    __device__ void merge(const IntegerStdDev& part) {
        *this = {sum + part.sum, squares + part.squares, count + part.count};
    }

    [[nodiscard]] __device__ double result(double weight) const {
        // Moved to a whole number near the mean while the sums are still exact.
        const auto level = static_cast<std::int64_t>(static_cast<float>(sum) / static_cast<float>(count));
        const std::int64_t distances = sum - count * level;
        return StdDev{.count = static_cast<double>(count),
                      .distances = static_cast<double>(distances),
                      .squares = static_cast<double>(squares - level * (sum + distances))}
            .result(weight);
    }
};

/// A sum with a background and a bone gain is linear in the voxels above each of two thresholds.
struct SumsAboveThresholds {
    using Run = Sum<float>;
    static constexpr bool skipsMissing = false;
    static constexpr std::int64_t mostVoxels = 1 << 15;

    /// A voxel, with its sign turned if the slope is negative.
    struct Term {
        int value;
        bool isAbove[2]; // NOLINT(modernize-use-default-member-init): it has no default

        constexpr Term(int stored, bool aboveBackground = true,
                       bool aboveWater = true) // NOLINT(*-explicit-*): for Reducer
            : value(stored), isAbove{aboveBackground, aboveWater} {}
    };

    int sums[2] = {};
    int counts[2] = {};

    __device__ void add(const Term& term) {
#pragma unroll
        for (int k = 0; k < 2; ++k) {
            if (term.isAbove[k]) {
                sums[k] += term.value;
                ++counts[k];
            }
        }
    }

    __device__ void merge(const SumsAboveThresholds& part) {
        *this = {{sums[0] + part.sums[0], sums[1] + part.sums[1]},
                 {counts[0] + part.counts[0], counts[1] + part.counts[1]}};
    }

    /// Of the voxels as they are stored. Thresholds::result() gives the real one.
    [[nodiscard]] __device__ double result(double weight) const { return sums[0] * weight; }
};

/// The transform and the result of a SumsAboveThresholds.
class Thresholds {
public:
    Thresholds(const ValueTransform<double>& transform, double weight)
        : m_sign(transform.slope < 0 ? -1 : 1), m_slope(std::abs(transform.slope)),
          m_offsets{transform.offset, transform.offset - transform.knee},
          m_weights{weight, weight * transform.extraGain} {
        constexpr double beyondVoxels = 1 << 17;
        for (int k = 0; k < 2; ++k) {
            const double root = transform.clamps() ? -m_offsets[k] / m_slope : -beyondVoxels;
            m_thresholds[k] = static_cast<int>(std::floor(std::fmin(std::fmax(root, -beyondVoxels), beyondVoxels)));
        }
    }

    __device__ SumsAboveThresholds::Term operator()(int stored) const {
        const int value = m_sign * stored;
        return {value, value > m_thresholds[0], value > m_thresholds[1]};
    }

    [[nodiscard]] __device__ double result(const SumsAboveThresholds& ray) const {
        const auto part = [&](int k) { return m_weights[k] * (m_slope * ray.sums[k] + m_offsets[k] * ray.counts[k]); };
        return part(0) + part(1);
    }

private:
    int m_sign;
    int m_thresholds[2] = {};
    double m_slope;
    double m_offsets[2]; // NOLINT(modernize-use-default-member-init): it has no default
    double m_weights[2]; // NOLINT(modernize-use-default-member-init)
};

} // namespace raysum::gpu
