#include "gpu/runtime/MemoryBudget.h"

#include "core/Error.h"
#include "core/Format.h"
#include "gpu/runtime/Check.h"

#include <algorithm>

namespace raysum::gpu {

void MemoryBudget::take(std::size_t byteCount, std::string_view purpose) {
    const std::scoped_lock lock(m_mutex);
    if (m_limitBytes && byteCount > *m_limitBytes - m_usedBytes) {
        throw OutOfDeviceMemory(formatted("--device-memory {} is too little for {}: it needs {} MiB beside the {} MiB "
                                          "in use. Raise the limit, ask for less, or use --backend cpu.",
                                          mebibytes(*m_limitBytes), purpose, mebibytes(byteCount),
                                          mebibytes(m_usedBytes)));
    }
    m_usedBytes += byteCount;
}

void MemoryBudget::giveBack(std::size_t byteCount) noexcept {
    const std::scoped_lock lock(m_mutex);
    m_usedBytes -= byteCount;
}

void MemoryBudget::noteAllocation() {
    const std::scoped_lock lock(m_mutex);
    m_peakBytes = std::max(m_peakBytes, m_usedBytes);
    ++m_allocationCount;
}

std::size_t MemoryBudget::roomBytes(std::size_t idleBytes) const {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "starting");
    free += idleBytes;
    // The driver needs some for kernels and their stacks, and the window for its textures.
    free -= std::min<std::size_t>(free / 4, std::size_t{512} << 20U);
    const std::scoped_lock lock(m_mutex);
    return m_limitBytes ? std::min(free, *m_limitBytes - m_usedBytes + idleBytes) : free;
}

std::size_t MemoryBudget::peakBytes() const {
    const std::scoped_lock lock(m_mutex);
    return m_peakBytes;
}

std::size_t MemoryBudget::allocationCount() const {
    const std::scoped_lock lock(m_mutex);
    return m_allocationCount;
}

} // namespace raysum::gpu
