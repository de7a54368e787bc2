#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>

namespace raysum::gpu {

/// Counts the device memory of all buffers that share it, and keeps it under a limit. Safe on any thread.
class MemoryBudget {
public:
    explicit MemoryBudget(std::optional<std::size_t> limitBytes) : m_limitBytes(limitBytes) {}

    /// Throws OutOfDeviceMemory, whose message names `purpose`, where that would pass the limit.
    void take(std::size_t byteCount, std::string_view purpose);
    void giveBack(std::size_t byteCount) noexcept;

    /// Notes an allocation that succeeded, of device memory or of pinned memory.
    void noteAllocation();

    /// What both the limit and the GPU still have room for, once `idleBytes` in use are freed. Throws DeviceError.
    [[nodiscard]] std::size_t roomBytes(std::size_t idleBytes = 0) const;

    [[nodiscard]] std::size_t peakBytes() const;
    [[nodiscard]] std::size_t allocationCount() const;

private:
    std::optional<std::size_t> m_limitBytes;
    mutable std::mutex m_mutex;
    std::size_t m_usedBytes = 0;
    std::size_t m_peakBytes = 0;
    std::size_t m_allocationCount = 0;
};

/// Rounded up, for messages.
constexpr std::size_t mebibytes(std::size_t byteCount) {
    return (byteCount + (1U << 20U) - 1) >> 20U;
}

} // namespace raysum::gpu
