#pragma once

#include "core/compute/Progress.h"
#include "core/image/Box.h"

#include <algorithm>

namespace raysum {

/// Runs independent tasks on all cores, a few tens of milliseconds' worth at a time. In between, while no task runs,
/// it calls `progress` on the calling thread.
void runInChunks(std::int64_t taskCount, double samplesPerTask, const Progress& progress,
                 const std::function<void(std::int64_t task)>& run);

/// Block number `index` of a range that is cut into blocks of `size`. The last one may be shorter.
constexpr IndexRange blockOf(IndexRange range, std::int64_t size, std::int64_t index) {
    const std::int64_t begin = range.begin + index * size;
    return {begin, std::min(begin + size, range.end)};
}

} // namespace raysum
