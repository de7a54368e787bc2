// CUB's stream compaction keeps the indices of the selected voxels, in their order. Bringing them to the host takes
// longer.

#include "gpu/kernels/statistics/Voxel.cuh"
#include "gpu/runtime/Check.h"

#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>

namespace raysum::gpu {
namespace {

struct IsSelected {
    SelectedVoxels selected;

    __device__ __noinline__ bool operator()(std::int64_t index) const { return !isnan(selectedValue(selected, index)); }
};

/// Without working memory, it only says how much it needs.
std::size_t compact(const ListJob& job, std::span<std::byte> working, cudaStream_t stream) {
    std::size_t byteCount = working.size();
    check(cub::DeviceSelect::If(working.data(), byteCount, thrust::counting_iterator<std::int64_t>(job.indices.begin),
                                job.list, job.count, job.indices.count(), IsSelected{job.selected}, stream),
          "listing voxels");
    return byteCount;
}

} // namespace

std::size_t listWorkingBytes(const ListJob& job) {
    return compact(job, {}, nullptr);
}

void launchCompactIndices(const ListJob& job, std::span<std::byte> working, cudaStream_t stream) {
    compact(job, working, stream);
}

} // namespace raysum::gpu
