#include "gpu/transfer/DeviceVolume.h"

#include <algorithm>

namespace raysum::gpu {

bool DeviceVolume::fits(const Array& voxels, std::size_t roomBytes) {
    // A sinogram prepares its slice in 16 bytes a voxel, after a slab's sum in 8. The rest is for the window's results.
    constexpr std::size_t workingBytesPerVoxel = 64;
    const Size3 size = sizeOf(voxels);
    const std::int64_t largestSlice = std::max({size.x * size.y, size.x * size.z, size.y * size.z});
    return byteCountOf(paddedGrid(size, voxels.type())) + byteCountOf({largestSlice}, workingBytesPerVoxel) <=
           roomBytes;
}

DeviceVolume::DeviceVolume(Array voxels, const Pools& pools)
    : m_voxels(std::move(voxels)), m_grid(paddedGrid(sizeOf(m_voxels), m_voxels.type())),
      m_buffer(Memory::Device, byteCountOf(m_grid), "the volume", pools.budget),
      m_ferry(pools.pinned, m_buffer.byteCount()) {
    m_grid.bytes = m_buffer.bytes();
}

void DeviceVolume::upload(IndexRange slices, const Progress& progress) {
    Box box = wholeBox(m_grid.size);
    box.z = slices;
    const std::size_t sliceBytes = m_buffer.byteCount() / static_cast<std::size_t>(m_grid.size.z);
    m_ferry.upload(m_voxels, box, m_buffer.bytes() + slices.begin * sliceBytes, progress);
}

} // namespace raysum::gpu
