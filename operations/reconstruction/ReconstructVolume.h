#pragma once

#include "core/reconstruction/Sirt.h"
#include "operations/reconstruction/ScanPlan.h"

namespace raysum {

struct VolumeJob {
    ScanPlan plan; ///< Its geometry's slices are made.
    FilterType filter = FilterType::Ramp;
    MethodSettings method;
    /// Gives stored rows. It and `take` each run on a thread of their own.
    std::function<Sinograms(IndexRange rows, const Progress&)> read;
    /// Gets runs of slices as Float32 [slice, v, u], in order.
    std::function<void(const Array&)> take;
};

/// Reads one block of slices while it computes the one before and hands on the one before that. Blocks are sized for
/// the memory that is free, except that SIRT for a cone needs the whole volume at once. Gives SIRT's residual.
ResidualNorms reconstructVolume(const VolumeJob& job, ComputeContext& context, const Progress& progress);

} // namespace raysum
