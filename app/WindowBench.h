#pragma once

#include "app/bench/Benchmark.h"
#include "core/compute/ComputeContext.h"

namespace raysum {

/// Drags in the projection of the real window, and counts the frames that reach the screen. Runs the workloads that
/// `options` select: `drag-*` drags sideways, `drag-free-*` and `drag-channels` in both angles, and
/// `play-reconstruction` plays the default phantom's sweep instead. `drag-axis` drags the axis of a scan, whose size
/// X,Y,Z is X columns in Z views, and counts the frames with a new slice. Each needs a display.
void runWindowBench(const BenchOptions& options, const BackendChoice& backend, BenchReport& report,
                    const Progress& progress, const std::function<void(const BenchRow&)>& onRow);

/// Whether `only` selects some of these workloads and no others.
bool selectsOnlyWindow(std::string_view only);

} // namespace raysum
