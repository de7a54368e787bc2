#include "core/cpu/ParallelChunks.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace raysum {

void runInChunks(std::int64_t taskCount, double samplesPerTask, const Progress& progress,
                 const std::function<void(std::int64_t task)>& run) {
    constexpr double samplesPerThread = 4e7;
    const auto tasksPerThread = static_cast<std::int64_t>(1 + samplesPerThread / std::max(samplesPerTask, 1.0));
    const std::int64_t chunkSize = tasksPerThread * tbb::this_task_arena::max_concurrency();
    for (std::int64_t first = 0; first < taskCount; first += chunkSize) {
        if (first > 0) {
            progress(static_cast<double>(first) / static_cast<double>(taskCount));
        }
        tbb::parallel_for(first, std::min(first + chunkSize, taskCount), run);
    }
}

} // namespace raysum
