#pragma once

#include "gpu/KernelDispatcher.h"
#include "gpu/transfer/StagedCopier.h"

namespace raysum::gpu {

/// Runs a plan whose voxels or result do not fit on the device, block by block. While the kernels work on one block,
/// the next one's voxels arrive and the last one's result leaves.
class OutOfCoreProjector {
public:
    /// A plan takes about `byteCount` of device memory, or what a single row of its result needs if that is more.
    OutOfCoreProjector(const Pools& pools, std::size_t byteCount);

    /// Gives the same bits as a KernelDispatcher that has all voxels.
    [[nodiscard]] Array run(const ProjectionPlan& plan, const Array& voxels, const Progress& progress) const;

private:
    BufferPool m_pool;
    std::size_t m_voxelBytes;
    std::size_t m_resultBytes;
    KernelDispatcher m_dispatcher;
    StagedCopier m_inbound;
    StagedCopier m_outbound;
};

} // namespace raysum::gpu
