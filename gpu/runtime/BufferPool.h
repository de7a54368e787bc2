#pragma once

#include "gpu/runtime/Buffer.h"

namespace raysum::gpu {

/// Lends buffers and takes them back, so that a frame neither allocates nor frees. Safe on any thread.
class BufferPool {
public:
    BufferPool(Memory memory, std::shared_ptr<Budget> budget);

    /// The values start undefined. The buffer comes back when the last copy of the pointer goes, which may be after
    /// the pool has gone. By then no queued work may still use it. Throws OutOfDeviceMemory.
    template <typename T>
    [[nodiscard]] std::shared_ptr<T> lend(const Shape& shape, std::string_view purpose) const {
        return std::reinterpret_pointer_cast<T>(lendBytes(byteCountOf(shape, sizeof(T)), purpose));
    }

    [[nodiscard]] std::shared_ptr<std::byte> lendBytes(std::size_t byteCount, std::string_view purpose) const;

    void freeIdle() const;

private:
    class Shelf;

    Memory m_memory;
    std::shared_ptr<Budget> m_budget;
    std::shared_ptr<Shelf> m_shelf;
};

/// Copies share their buffers.
struct Pools {
    std::shared_ptr<Budget> budget;
    BufferPool device{Memory::Device, budget};
    BufferPool pinned{Memory::Host, budget};
};

} // namespace raysum::gpu
