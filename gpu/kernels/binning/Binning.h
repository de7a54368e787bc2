#pragma once

#include "core/binning/CellAccumulator.h"

#include <cuda_runtime_api.h>

namespace raysum::gpu {

/// Merges what it finds into `exponents`.
void launchExponentRange(const BinningInput& input, ExponentRange* exponents, cudaStream_t stream);

/// Adds the values that fall in `cells` to their accumulators, which must start at 0.
void launchAccumulate(const AccumulationPlan& plan, const BinningInput& input, IndexRange cells,
                      std::uint64_t* accumulators, cudaStream_t stream);

/// Stores the results of `cells` in the whole grid at `result`, and merges their counts into `counts`.
void launchFinalize(const AccumulationPlan& plan, const BinningInput& input, IndexRange cells,
                    std::uint64_t* accumulators, std::byte* result, CellCounts* counts, cudaStream_t stream);

} // namespace raysum::gpu
