#pragma once

#include "io/scans/ImageStack.h"

namespace raysum::scans {

/// The stored axis that runs across pictures (x), down them (y), and from one to the next (z).
using StoredAxes = PerAxis<Axis>;

inline constexpr StoredAxes projectionOrder{Axis::X, Axis::Y, Axis::Z};

/// Some pictures of a stack, such as its projections or its flats, or the same part of each.
struct ImageSubset {
    std::shared_ptr<ImageStack> stack;
    StoredAxes axes = projectionOrder;
    IndexRange columns;
    IndexRange rows;
    std::vector<std::int64_t> indices;

    [[nodiscard]] static ImageSubset allOf(std::shared_ptr<ImageStack> stack, StoredAxes axes = projectionOrder);

    [[nodiscard]] Size3 size() const { return {columns.count(), rows.count(), std::ssize(indices)}; }
    [[nodiscard]] ScalarType type() const { return stack->header().type; }

    [[nodiscard]] ImageSubset cropped(const Box& box) const;
    [[nodiscard]] ImageSubset transposed() const;

    /// `target` has the pictures' own axes, and is where the first of these rows of the first of `pictures` goes.
    void read(IndexRange someRows, IndexRange pictures, const Strided& target, const Progress& progress) const;
};

/// The mean of real values over all pictures, which have one size, as Float32 [row, column]. With `overRows` they may
/// differ in height, and it has one row.
Array meanOf(const std::vector<ImageSubset>& sets, bool overRows, const Progress& progress);

} // namespace raysum::scans
