#include "io/formats/dicom/AllocationLimit.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <utility>

namespace raysum::dicom {
namespace {

std::size_t& limitBytes() {
    thread_local std::size_t bytes = SIZE_MAX;
    return bytes;
}

} // namespace

AllocationLimit::AllocationLimit(std::size_t mostBytes) : m_outerBytes(std::exchange(limitBytes(), mostBytes)) {}

AllocationLimit::~AllocationLimit() {
    limitBytes() = m_outerBytes;
}

} // namespace raysum::dicom

// The standard library's forms for arrays call these.
// NOLINTBEGIN(cppcoreguidelines-no-malloc,cppcoreguidelines-owning-memory): they are what owners are built on
void* operator new(std::size_t byteCount) {
    while (byteCount <= raysum::dicom::limitBytes()) {
        if (void* bytes = std::malloc(std::max<std::size_t>(byteCount, 1))) {
            return bytes;
        }
        const std::new_handler handler = std::get_new_handler();
        if (handler == nullptr) {
            break;
        }
        handler();
    }
    throw std::bad_alloc();
}

void* operator new(std::size_t byteCount, const std::nothrow_t& /*tag*/) noexcept {
    try {
        return operator new(byteCount);
    } catch (const std::bad_alloc&) {
        return nullptr;
    }
}

void operator delete(void* bytes) noexcept {
    std::free(bytes);
}

void operator delete(void* bytes, std::size_t /*byteCount*/) noexcept {
    std::free(bytes);
}

void operator delete(void* bytes, const std::nothrow_t& /*tag*/) noexcept {
    std::free(bytes);
}
// NOLINTEND(cppcoreguidelines-no-malloc,cppcoreguidelines-owning-memory)
