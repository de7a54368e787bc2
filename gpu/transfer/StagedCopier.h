#pragma once

#include "core/compute/Progress.h"
#include "gpu/runtime/BufferPool.h"
#include "gpu/runtime/Stream.h"
#include "gpu/transfer/PitchedLayout.h"

namespace raysum::gpu {

/// Copies between pageable memory and the device through pinned buffers, some of which are filled or emptied while
/// others are in flight. A call returns when the copy is complete, waits for no kernel, and is safe on any thread.
class StagedCopier {
public:
    /// The size of one pinned buffer. Smaller ones leave the bus idle between them.
    static constexpr std::size_t fullSlotBytes = std::size_t{16} << 20U;

    /// No call is expected to copy more than `mostBytes`. Pinning memory is slow, so small jobs get small buffers.
    StagedCopier(BufferPool pinned, std::size_t mostBytes);

    /// Copies a box of `voxels` into the pitchedLayout() of its size at `device`.
    void upload(const Array& voxels, const Box& box, std::byte* device, const Progress& progress) const;

    void download(const std::byte* device, std::size_t byteCount, std::byte* host) const;

private:
    class Transfer;

    BufferPool m_pinned;
    std::size_t m_slotBytes;
    Stream m_stream;
};

} // namespace raysum::gpu
