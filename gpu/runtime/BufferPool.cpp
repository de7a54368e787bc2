#include "gpu/runtime/BufferPool.h"

#include "core/Error.h"

#include <algorithm>
#include <bit>
#include <list>
#include <mutex>

namespace raysum::gpu {
namespace {

constexpr std::size_t maxIdleBytes = std::size_t{256} << 20U;

// Eight sizes for each doubling, so that a result that grows during a drag seldom needs a new buffer.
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
        const std::scoped_lock whileFreeing(allocating);
        Buffers surplus; // Freed after `lock` is released, since freeing waits for the GPU.
        const std::scoped_lock lock(m_mutex);
        auto kept = m_idle.begin();
        for (; kept != m_idle.end() && kept->byteCount() <= byteCount; ++kept) {
            byteCount -= kept->byteCount();
        }
        surplus.splice(surplus.end(), m_idle, kept, m_idle.end());
    }

    /// Held while buffers are made or freed. A thread that is short of memory must not overlook what another one is
    /// still freeing. Reusing a buffer does not wait for it.
    std::recursive_mutex allocating;

private:
    std::mutex m_mutex;
    Buffers m_idle;
};

BufferPool::BufferPool(MemorySpace memory, std::shared_ptr<MemoryBudget> budget)
    : m_memory(memory), m_budget(std::move(budget)), m_freeList(std::make_shared<FreeList>()) {}

Buffer BufferPool::makeBuffer(std::size_t preferredBytes, std::size_t leastBytes, std::string_view purpose) const {
    const std::scoped_lock lock(m_freeList->allocating);
    try {
        return {m_memory, preferredBytes, purpose, m_budget};
    } catch (const OutOfDeviceMemory&) {
        freeIdle();
    }
    return {m_memory, leastBytes, purpose, m_budget};
}

std::shared_ptr<std::byte> BufferPool::reuseOrMake(std::size_t preferredBytes, std::size_t leastBytes,
                                                   std::string_view purpose) const {
    Buffers acquired = m_freeList->take(preferredBytes);
    if (acquired.empty()) {
        acquired = m_freeList->take(leastBytes); // Made when memory was short.
    }
    if (acquired.empty()) {
        m_freeList->shrinkTo(maxIdleBytes);
        acquired.push_back(makeBuffer(preferredBytes, leastBytes, purpose));
    }
    std::byte* bytes = acquired.front().bytes();
    return {bytes, [freeList = m_freeList, acquired = std::move(acquired)](std::byte*) mutable {
                freeList->putBack(acquired);
            }};
}

std::shared_ptr<std::byte> BufferPool::acquireBytes(std::size_t byteCount, std::string_view purpose) const {
    return reuseOrMake(roundedSize(byteCount), byteCount, purpose);
}

std::shared_ptr<std::byte> BufferPool::acquireExactly(std::size_t byteCount, std::string_view purpose) const {
    const std::size_t size = std::max<std::size_t>(byteCount, 1); // For 0 bytes CUDA gives a null pointer.
    return reuseOrMake(size, size, purpose);
}

std::shared_ptr<std::byte> BufferPool::allocate(std::size_t byteCount, std::string_view purpose) const {
    const auto buffer = std::make_shared<Buffer>(makeBuffer(byteCount, byteCount, purpose));
    return {buffer, buffer->bytes()};
}

std::size_t BufferPool::idleBytes() const {
    return m_freeList->byteCount();
}

void BufferPool::freeIdle() const {
    m_freeList->shrinkTo(0);
}

std::shared_ptr<std::byte> Pools::tracked(std::shared_ptr<std::byte> bytes) const {
    ++*volumeVersion;
    std::byte* first = bytes.get();
    return {first, [version = volumeVersion, bytes = std::move(bytes)](std::byte*) mutable {
                bytes.reset();
                ++*version;
            }};
}

} // namespace raysum::gpu
