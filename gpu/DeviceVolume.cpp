#include "gpu/DeviceVolume.h"

#include "core/Error.h"
#include "core/Formatted.h"
#include "gpu/runtime/Check.h"
#include "gpu/runtime/Stream.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>

namespace raysum::gpu {
namespace {

constexpr std::string_view doing = "receiving the volume";

// The kernels count along one axis, and over a run of rows in a slice, in 32 bits.
constexpr std::int64_t maxSide = std::int64_t{1} << 23U;

struct RowLayout {
    std::int64_t count;
    std::int64_t bytes;
    std::int64_t paddedBytes;
};

RowLayout rowLayout(const Volume& volume) {
    const Size3 size = volume.size();
    if (std::max({size.x, size.y, size.z}) > maxSide) {
        throw DeviceError(formatted("The GPU takes at most {} voxels along an axis. Use --backend cpu.", maxSide));
    }
    const std::int64_t bytes = size.x * static_cast<std::int64_t>(bytesPerValue(volume.voxels.type()));
    // Rows start on a cache line where that wastes less than an eighth of the memory.
    constexpr std::int64_t cacheLine = 128;
    const std::int64_t unit = bytes >= 8 * cacheLine ? cacheLine : packetBytes;
    return {size.y * size.z, bytes, ceilDivide(bytes, unit) * unit};
}

std::size_t paddedByteCount(const RowLayout& rows) {
    return static_cast<std::size_t>(rows.count * rows.paddedBytes);
}

// One core copies memory more slowly than the bus takes it.
void padRows(const std::byte* source, const RowLayout& rows, std::byte* target) {
    const auto grain = static_cast<std::size_t>(ceilDivide(1 << 18, rows.paddedBytes));
    tbb::parallel_for(tbb::blocked_range<std::int64_t>(0, rows.count, grain), [&](const auto& range) {
        for (std::int64_t row = range.begin(); row < range.end(); ++row) {
            std::byte* padding = std::copy_n(source + row * rows.bytes, rows.bytes, target + row * rows.paddedBytes);
            std::fill_n(padding, rows.paddedBytes - rows.bytes, std::byte{});
        }
    });
}

// One half of the pinned buffer is filled while the other half travels.
void upload(const std::byte* source, const RowLayout& rows, std::byte* device, const Progress& progress) {
    RowLayout batch = rows;
    batch.count = std::min(rows.count, ceilDivide(16 << 20, rows.paddedBytes));
    const Buffer staging(Memory::Host, 2 * paddedByteCount(batch), "sending the volume");
    std::byte* filling = staging.bytes();
    std::byte* travelling = filling + paddedByteCount(batch);
    const Stream stream;
    for (std::int64_t row = 0; row < rows.count; row += batch.count) {
        batch.count = std::min(batch.count, rows.count - row);
        padRows(source + row * rows.bytes, batch, filling);
        stream.finish(doing);
        check(cudaMemcpyAsync(device + row * rows.paddedBytes, filling, paddedByteCount(batch), cudaMemcpyHostToDevice,
                              stream.get()),
              doing);
        std::swap(filling, travelling);
        progress(static_cast<double>(row + batch.count) / static_cast<double>(rows.count));
    }
    stream.finish(doing);
}

} // namespace

DeviceVolume::DeviceVolume(const Volume& volume, const Progress& progress)
    : m_buffer(Memory::Device, paddedByteCount(rowLayout(volume)), "the volume") {
    const RowLayout rows = rowLayout(volume);
    const std::int64_t rowStride = rows.paddedBytes / static_cast<std::int64_t>(bytesPerValue(volume.voxels.type()));
    m_grid = {m_buffer.bytes(), volume.voxels.type(), volume.size(), {1, rowStride, rowStride * volume.size().y}};
    upload(volume.voxels.bytes(), rows, m_buffer.bytes(), progress);
}

} // namespace raysum::gpu
