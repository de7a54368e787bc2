#pragma once

#include "core/compute/ComputeContext.h"
#include "io/VolumeLoader.h"

namespace raysum {

/// Projects a source that does not fit in memory, by reading a block at a time. The loader and the context must
/// outlive it.
class BlockProjector {
public:
    BlockProjector(VolumeLoader& loader, std::int64_t bytesPerBlock, ComputeContext& context);

    [[nodiscard]] Array project(const ProjectionRequest& request, const Progress& progress);

private:
    Array projectInBlocks(const ProjectionRequest& request, PaddingRule padding, const Progress& progress);
    Array projectWhole(const Volume& volume, const ProjectionRequest& request, PaddingRule padding,
                       const Progress& progress);
    Array projectBox(const Box& box, const ProjectionRequest& request, PaddingRule padding, const Progress& progress);
    Array mergeAlongZ(AxisProjectionRequest request, PaddingRule padding, const Progress& progress);
    Array findDepthsAlongZ(IndexRange slab, PaddingRule padding, const Progress& progress);
    Array projectSlabSum(const RayProjectionRequest& sinogram, PaddingRule padding, const Progress& progress);
    [[nodiscard]] Array emptyResult(const ProjectionRequest& request, PaddingRule padding) const;

    VolumeLoader& m_loader;
    VolumeInfo m_volume;
    std::int64_t m_voxelsPerBlock;
    ComputeContext& m_context;
};

} // namespace raysum
