#include "io/formats/dicom/AllocationLimit.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <utility>

namespace raysum::dicom {
namespace {

std::size_t& limitBytes() {
    thread_local std::size_t bytes = PTRDIFF_MAX;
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
void* operator new(std::size_t byteCount, const std::nothrow_t& /*tag*/) noexcept {
    return byteCount <= raysum::dicom::limitBytes() ? std::malloc(std::max<std::size_t>(byteCount, 1)) : nullptr;
}

void* operator new(std::size_t byteCount) {
    void* bytes = operator new(byteCount, std::nothrow);
    if (bytes == nullptr) {
        throw std::bad_alloc();
    }
    return bytes;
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
