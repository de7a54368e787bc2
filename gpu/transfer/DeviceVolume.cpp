#include "gpu/transfer/DeviceVolume.h"

#include "gpu/runtime/Check.h"

#include <algorithm>

namespace raysum::gpu {

bool DeviceVolume::fits(const Array& voxels, std::size_t roomBytes) {
    // A sinogram prepares its slice in 16 bytes a voxel, after a slab's sum in 8. The rest is for the window's results.
    constexpr std::size_t workingBytesPerVoxel = 64;
    const Size3 size = sizeOf(voxels);
    const std::int64_t largestSlice = std::max({size.x * size.y, size.x * size.z, size.y * size.z});
    return byteCountOf(pitchedLayout(size, voxels.type())) + byteCountOf({largestSlice}, workingBytesPerVoxel) <=
           roomBytes;
}

DeviceVolume::DeviceVolume(Array voxels, const Pools& pools)
    : m_voxels(std::move(voxels)), m_grid(pitchedLayout(sizeOf(m_voxels), m_voxels.type())),
      m_buffer(MemorySpace::Device, byteCountOf(m_grid), "the volume", pools.budget),
      m_copier(pools.pinned, m_buffer.byteCount()) {
    m_grid.bytes = m_buffer.bytes();
}

void DeviceVolume::upload(IndexRange slices, const Progress& progress) {
    Box box = wholeBox(m_grid.size);
    box.z = slices;
    const std::size_t sliceBytes = m_buffer.byteCount() / static_cast<std::size_t>(m_grid.size.z);
    m_copier.upload(m_voxels, box, m_buffer.bytes() + slices.begin * sliceBytes, progress);
}

void DeviceVolume::copyFrom(const std::byte* onDevice) {
    constexpr std::string_view doing = "keeping a volume";
    const std::size_t voxelBytes = bytesPerValue(m_grid.type);
    const std::size_t rowBytes = m_grid.size.x * voxelBytes;
    const Stream stream;
    check(cudaMemsetAsync(m_buffer.bytes(), 0, m_buffer.byteCount(), stream.get()), doing);
    check(cudaMemcpy2DAsync(m_buffer.bytes(), m_grid.strides.y * voxelBytes, onDevice, rowBytes, rowBytes,
                            m_grid.size.y * m_grid.size.z, cudaMemcpyDeviceToDevice, stream.get()),
          doing);
    stream.finish(doing);
}

} // namespace raysum::gpu
