#pragma once

#include "core/projection/Reducers.h"

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <tuple>

namespace raysum {

/// A row of modeTable. Only those that other code asks for need a name here.
enum class ProjectionMode : std::uint8_t { Sum, Integral, Mean, Max, Min, Std, Median, Xray, Depth };

/// What a mode's result is, which decides how the rescale, the background and the step length enter it.
enum class Quantity : std::uint8_t {
    Total,        ///< Adds values up.
    LineIntegral, ///< Adds value * mm up.
    VoxelValue,   ///< On the scale of the voxels.
    Dispersion,   ///< Unchanged by a constant that is added to all voxels.
    Position      ///< Where a ray first meets what its reducer gives: an index along an axis, and otherwise mm.
};

struct ModeTraits {
    std::string_view name;  ///< As in --mode.
    std::string_view title; ///< In the window.
    Quantity quantity;
    double sign = 1; ///< Multiplies the values before they are reduced, and the result afterwards.
};

/// `R` is the mode's Reducer, or void for the median, which has kernels of its own and only along an axis.
template <typename R>
struct ModeRow {
    ModeTraits traits;
};

inline constexpr std::tuple modeTable{
    ModeRow<Sum<double>>{{"sum", "Sum", Quantity::Total}},
    ModeRow<Sum<double>>{{"integral", "Integral", Quantity::LineIntegral}},
    ModeRow<Mean<double>>{{"mean", "Mean", Quantity::VoxelValue}},
    ModeRow<Max<double>>{{"max", "Maximum", Quantity::VoxelValue}},
    ModeRow<Max<double>>{{"min", "Minimum", Quantity::VoxelValue, -1}},
    ModeRow<StdDev>{{"std", "Standard deviation", Quantity::Dispersion}},
    ModeRow<void>{{"median", "Median", Quantity::VoxelValue}},
    ModeRow<Sum<double>>{{"xray", "X-ray", Quantity::LineIntegral}},
    ModeRow<Max<double>>{{"depth", "Depth-coded maximum", Quantity::Position}},
};

inline constexpr std::array allModes = std::apply([](auto... rows) { return std::array{rows.traits...}; }, modeTable);

constexpr ModeTraits traitsOf(ProjectionMode mode) {
    return allModes.at(static_cast<std::size_t>(mode));
}

constexpr bool integrates(ProjectionMode mode) {
    return traitsOf(mode).quantity == Quantity::LineIntegral;
}

/// Whether a mode adds its values up, and so has a background.
constexpr bool isAdditive(ProjectionMode mode) {
    return traitsOf(mode).quantity == Quantity::Total || integrates(mode);
}

constexpr double signOf(ProjectionMode mode) {
    return traitsOf(mode).sign;
}

/// Calls `visitor` with the empty reducer of a mode.
template <typename Visitor>
void visitReducer(ProjectionMode mode, const Visitor& visitor) {
    int row = 0;
    const auto visitRow = [&]<typename R>(const ModeRow<R>&) {
        if (row++ != static_cast<int>(mode)) {
            return;
        }
        if constexpr (std::is_void_v<R>) {
            throw std::logic_error("the mode has no reducer");
        } else {
            visitor(R{});
        }
    };
    std::apply([&](const auto&... rows) { (visitRow(rows), ...); }, modeTable);
}

} // namespace raysum
