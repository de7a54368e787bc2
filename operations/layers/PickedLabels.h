#pragma once

#include "core/statistics/Selection.h"
#include "io/FrameAxes.h"

#include <span>

namespace raysum {

/// The part of a selection that has one of the `picked` labels, or with none picked all of it. It makes a new mask,
/// and selections compare masks by their address, so keep the result for as long as its inputs stay.
Selection withPickedLabels(Selection selection, const Volume& labels, std::span<const std::int64_t> picked);

/// With 0 for the labels that are not picked, which would hide the others. With none picked, all stay.
Volume onlyPicked(const Volume& labels, std::span<const std::int64_t> picked);
std::vector<Segment> onlyPicked(std::vector<Segment> segments, std::span<const std::int64_t> picked);

} // namespace raysum
