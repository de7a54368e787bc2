#pragma once

#include "core/compute/Image.h"
#include "gpu/runtime/MemoryBudget.h"

namespace raysum::gpu {

/// Owns device memory, or pinned host memory. Freeing either waits for all running kernels: see BufferPool.
class Buffer {
public:
    /// Throws OutOfDeviceMemory, whose message names `purpose`, such as "the volume".
    Buffer(MemorySpace memory, std::size_t byteCount, std::string_view purpose,
           const std::shared_ptr<MemoryBudget>& budget);

    [[nodiscard]] std::byte* bytes() const { return m_bytes.get(); }
    [[nodiscard]] std::size_t byteCount() const { return m_bytes.get_deleter().byteCount; }

private:
    struct Release {
        MemorySpace memory;
        std::size_t byteCount;
        std::shared_ptr<MemoryBudget> budget;

        void operator()(std::byte* bytes) const noexcept;
    };

    std::unique_ptr<std::byte, Release> m_bytes;
};

/// The size of an array. One that no memory could hold gives a size that fails to allocate, and does not overflow.
std::size_t byteCountOf(const Shape& shape, std::size_t bytesPerElement);

} // namespace raysum::gpu
