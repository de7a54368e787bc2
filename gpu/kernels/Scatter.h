#pragma once

#include "core/scatter/Tally.h"

#include <cuda_runtime_api.h>

namespace raysum::gpu {

/// Merges what it finds into `survey`.
void launchSurvey(const ScatterInput& input, ValueSurvey* survey, cudaStream_t stream);

/// Enters the values that go to `cells` in their tallies, which must start at 0.
void launchDeposit(const ScatterPlan& plan, const ScatterInput& input, IndexRange cells, std::uint64_t* tallies,
                   cudaStream_t stream);

/// Stores the results of `cells` in the whole grid at `result`, and merges their figures into `counts`.
void launchSettle(const ScatterPlan& plan, const ScatterInput& input, IndexRange cells, std::uint64_t* tallies,
                  std::byte* result, ScatterCounts* counts, cudaStream_t stream);

} // namespace raysum::gpu
