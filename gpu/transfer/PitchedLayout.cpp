#include "gpu/transfer/PitchedLayout.h"

#include "gpu/runtime/Buffer.h"

namespace raysum::gpu {

DeviceVolumeView pitchedLayout(const Size3& size, ScalarType type, const std::byte* bytes) {
    const auto voxelBytes = static_cast<std::int64_t>(bytesPerValue(type));
    // Rows start on a cache line where that wastes less than an eighth of the memory.
    constexpr std::int64_t cacheLine = 128;
    const std::int64_t unit = (size.x * voxelBytes >= 8 * cacheLine ? cacheLine : vectorLoadBytes) / voxelBytes;
    const std::int64_t rowStride = ceilDivide(size.x, unit) * unit;
    return {bytes, type, size, {1, rowStride, rowStride * size.y}};
}

std::size_t byteCountOf(const DeviceVolumeView& volume) {
    return byteCountOf({volume.size.z, volume.strides.z}, bytesPerValue(volume.type));
}

} // namespace raysum::gpu
