#pragma once

#include "core/compute/Image.h"
#include "gpu/KernelDispatcher.h"
#include "gpu/transfer/StagedCopier.h"

namespace raysum::gpu {

/// Runs a plan whose rays cross the slices, where its voxels or its result do not fit on the device. It makes the
/// result in parts. For each part, voxels on the host pass through the device in slabs of slices, the next one arriving
/// while the kernel works, and each ray's total is carried from slab to slab.
class SlabProjector {
public:
    /// A plan takes about `byteCount` of device memory, or what three slices and one row of its result need.
    SlabProjector(const Pools& pools, std::size_t byteCount);

    /// Samples are added in another order than with all voxels on the device, so the last digit may differ.
    [[nodiscard]] Array run(const ProjectionPlan& plan, const Image& voxels, const Progress& progress) const;

private:
    void streamSlabs(const ProjectionPlan& part, const Array& voxels, std::byte* result,
                     const Progress& progress) const;

    BufferPool m_pool;
    std::size_t m_byteCount;
    KernelDispatcher m_dispatcher;
    StagedCopier m_copier;
};

} // namespace raysum::gpu
