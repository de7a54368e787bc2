#pragma once

#include "gpu/runtime/Buffer.h"

#include <atomic>

namespace raysum::gpu {

/// Reuses buffers, so that a frame neither allocates nor frees. Safe on any thread.
class BufferPool {
public:
    BufferPool(MemorySpace memory, std::shared_ptr<MemoryBudget> budget);

    /// The values start undefined. The buffer comes back when the last copy of the pointer goes, which may be after
    /// the pool has gone. By then no queued work may still use it. Throws OutOfDeviceMemory.
    template <typename T>
    [[nodiscard]] std::shared_ptr<T> acquire(const Shape& shape, std::string_view purpose) const {
        return std::reinterpret_pointer_cast<T>(acquireBytes(byteCountOf(shape, sizeof(T)), purpose));
    }

    [[nodiscard]] std::shared_ptr<std::byte> acquireBytes(std::size_t byteCount, std::string_view purpose) const;

    /// Without rounding the size up, which would be too much for a whole volume.
    [[nodiscard]] std::shared_ptr<std::byte> acquireExactly(std::size_t byteCount, std::string_view purpose) const;

    /// Frees the idle buffers if there is no room otherwise. The new buffer is freed, and does not join the pool.
    [[nodiscard]] std::shared_ptr<std::byte> allocate(std::size_t byteCount, std::string_view purpose) const;

    [[nodiscard]] std::size_t idleBytes() const;
    void freeIdle() const;

private:
    class FreeList;

    /// Both take `preferredBytes` where there is room, and `leastBytes` otherwise.
    [[nodiscard]] Buffer makeBuffer(std::size_t preferredBytes, std::size_t leastBytes, std::string_view purpose) const;
    [[nodiscard]] std::shared_ptr<std::byte> reuseOrMake(std::size_t preferredBytes, std::size_t leastBytes,
                                                         std::string_view purpose) const;

    MemorySpace m_memory;
    std::shared_ptr<MemoryBudget> m_budget;
    std::shared_ptr<FreeList> m_freeList;
};

/// Copies share their buffers.
struct Pools {
    std::shared_ptr<MemoryBudget> budget;
    BufferPool device{MemorySpace::Device, budget};
    BufferPool pinned{MemorySpace::Host, budget};
    /// Raised whenever a volume or another input takes device memory for longer than one call, or gives it back.
    std::shared_ptr<std::atomic<std::size_t>> volumeVersion = std::make_shared<std::atomic<std::size_t>>(0);

    /// The same memory, which now raises `volumeVersion`.
    [[nodiscard]] std::shared_ptr<std::byte> tracked(std::shared_ptr<std::byte> bytes) const;
};

} // namespace raysum::gpu
