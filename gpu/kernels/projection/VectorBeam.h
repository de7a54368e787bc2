#pragma once

#include "core/geometry/rays/RayPatches.h"
#include "core/projection/ValueTransformSpec.h"
#include "gpu/kernels/DeviceVolumeView.h"

#include <cuda_runtime_api.h>

namespace raysum::gpu {

/// A view, with its rays again in float. That is enough to tell those that miss the volume.
struct DeviceView {
    VectorView exact;
    DetectorField<float> point;
    DetectorField<float> perDepthMm;

    DeviceView() = default;
    explicit DeviceView(const VectorView& view);
};

/// Neighbouring views whose rays share tiles.
struct ViewGroup {
    RayPatches patches;
    int firstView = 0;
};

/// The slices that the device holds of a volume that is streamed. Each sample belongs to one slab, which has its
/// voxels.
struct VolumeSlab {
    std::int64_t volumeSliceCount = 0;
    std::int64_t firstSlice = 0;
    Interval ownSlices = unbounded; ///< From the lower end on, and unbounded at the volume's ends.
    void* totals = nullptr;         ///< The mode's reducers, laid out as the result is, which go from slab to slab.
};

/// Some views of a fan, a cone or any vectors, through voxels that are read in place.
struct VectorBeamJob {
    DeviceVolumeView voxels;
    DeviceVolumeView transposed; ///< The same with x and y exchanged, if it has bytes.
    VolumeSlab slab;
    ValueTransformSpec transform;
    ProjectionMode mode = ProjectionMode::Sum;
    VectorRays rays;
    const DeviceView* views = nullptr; ///< On the device, as are the groups.
    const ViewGroup* groups = nullptr;
    int groupCount = 0;
    std::int64_t columnCount = 0;
    IndexRange rows;
    float* result = nullptr;
    std::int64_t firstValue = 0; ///< The place in the result of the first view's first row.
    ResultStrides strides;
};

/// What the kernel has room for on this device.
PatchLimits vectorBeamLimits();

/// A job's blocks are this many for each group, going by the group that has the most.
std::int64_t blockCountOf(const RayPatches& patches);

void launchVectorBeam(const VectorBeamJob& job, IndexRange blocks, cudaStream_t stream);

} // namespace raysum::gpu
