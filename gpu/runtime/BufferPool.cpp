#include "gpu/runtime/BufferPool.h"

#include "core/Error.h"

#include <algorithm>
#include <bit>
#include <list>
#include <mutex>

namespace raysum::gpu {
namespace {

constexpr std::size_t maxIdleBytes = std::size_t{256} << 20U;

// Eight sizes for each doubling, so that a result that grows under the user's hand seldom needs a new buffer.
std::size_t roundedSize(std::size_t byteCount) {
    const std::size_t step = std::max<std::size_t>(std::bit_floor(byteCount) / 8, 4096);
    return (byteCount + step - 1) / step * step;
}

// A list moves a buffer between owners without allocating, so giving one back cannot throw.
using Buffers = std::list<Buffer>;

} // namespace

/// The idle buffers, the last one used first.
class BufferPool::FreeList {
public:
    /// One buffer of that size, or none.
    Buffers take(std::size_t byteCount) {
        const std::scoped_lock lock(m_mutex);
        Buffers taken;
        if (const auto found = std::ranges::find(m_idle, byteCount, &Buffer::byteCount); found != m_idle.end()) {
            taken.splice(taken.end(), m_idle, found);
        }
        return taken;
    }

    void putBack(Buffers& buffers) noexcept {
        const std::scoped_lock lock(m_mutex);
        m_idle.splice(m_idle.begin(), buffers);
    }

    std::size_t byteCount() {
        const std::scoped_lock lock(m_mutex);
        std::size_t total = 0;
        for (const Buffer& buffer : m_idle) {
            total += buffer.byteCount();
        }
        return total;
    }

    void shrinkTo(std::size_t byteCount) {
        Buffers surplus; // Freed after the lock is released, since freeing waits for the GPU.
        const std::scoped_lock lock(m_mutex);
        auto kept = m_idle.begin();
        for (; kept != m_idle.end() && kept->byteCount() <= byteCount; ++kept) {
            byteCount -= kept->byteCount();
        }
        surplus.splice(surplus.end(), m_idle, kept, m_idle.end());
    }

private:
    std::mutex m_mutex;
    Buffers m_idle;
};

BufferPool::BufferPool(MemorySpace memory, std::shared_ptr<MemoryBudget> budget)
    : m_memory(memory), m_budget(std::move(budget)), m_freeList(std::make_shared<FreeList>()) {}

std::shared_ptr<std::byte> BufferPool::acquireBytes(std::size_t byteCount, std::string_view purpose) const {
    const std::size_t size = roundedSize(byteCount);
    Buffers lent = m_freeList->take(size);
    if (lent.empty()) {
        lent = m_freeList->take(byteCount); // Made when memory was short.
    }
    if (lent.empty()) {
        m_freeList->shrinkTo(maxIdleBytes);
        try {
            lent.emplace_back(m_memory, size, purpose, m_budget);
        } catch (const OutOfDeviceMemory&) {
            freeIdle();
            lent.emplace_back(m_memory, byteCount, purpose, m_budget);
        }
    }
    std::byte* bytes = lent.front().bytes();
    return {bytes, [freeList = m_freeList, lent = std::move(lent)](std::byte*) mutable { freeList->putBack(lent); }};
}

std::size_t BufferPool::idleBytes() const {
    return m_freeList->byteCount();
}

void BufferPool::freeIdle() const {
    m_freeList->shrinkTo(0);
}

} // namespace raysum::gpu
