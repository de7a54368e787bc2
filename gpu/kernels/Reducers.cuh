#pragma once

#include "gpu/kernels/Launch.cuh"

#include <array>
#include <bit>
#include <concepts>

namespace raysum::gpu {

/// Turns the values along a ray into one. It starts empty, and takes in values or another part of the same ray.
/// The kernels are templates over it, so a mode adds a reducer and no traversal.
template <typename R>
concept Reducer = std::is_trivially_copyable_v<R> && requires(R reducer, R::Value value) {
    reducer.add(value);
    reducer.merge(reducer);
    { reducer.result(1.0) } -> std::same_as<typename R::Value>;
};

template <typename Number>
struct Sum {
    using Value = Number;

    Number total = 0;

    constexpr void add(Number value) { total += value; }

    template <typename Narrower>
    constexpr void merge(const Sum<Narrower>& part) {
        total += part.total;
    }

    /// `weight` is what one value counts for. An exact sum has none.
    constexpr Number result([[maybe_unused]] double weight) const {
        if constexpr (std::is_integral_v<Number>) {
            return total;
        } else {
            return static_cast<Number>(total * weight);
        }
    }
};

/// Gives lane 0 the parts of all lanes, merged in a fixed order.
template <Reducer R>
__device__ R mergeWarp(R part) {
#pragma unroll
    for (int distance = lanesPerWarp / 2; distance > 0; distance /= 2) {
        auto words = std::bit_cast<std::array<unsigned, sizeof(R) / sizeof(unsigned)>>(part);
        for (unsigned& word : words) {
            word = __shfl_down_sync(allLanes, word, distance);
        }
        part.merge(std::bit_cast<R>(words));
    }
    return part;
}

} // namespace raysum::gpu
