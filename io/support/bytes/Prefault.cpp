#include "io/support/bytes/Prefault.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace raysum {

void touchPages(std::span<std::byte> bytes) {
    constexpr std::size_t pageBytes = 4096;
    for (std::size_t at = 0; at < bytes.size(); at += pageBytes) {
        bytes[at] = {};
    }
}

void touchPagesInParallel(std::span<std::byte> bytes) {
    constexpr std::size_t hugePageBytes = 2 << 20;
    tbb::parallel_for(std::size_t{0}, bytes.size(), hugePageBytes, [&](std::size_t at) {
        touchPages(bytes.subspan(at, std::min(hugePageBytes, bytes.size() - at)));
    });
}

void populatePages([[maybe_unused]] std::span<std::byte> bytes) {
#ifdef __linux__
    constexpr int populateWrite = 23; // MADV_POPULATE_WRITE, which older headers lack and older kernels refuse.
    madvise(bytes.data(), bytes.size(), populateWrite);
#endif
}

} // namespace raysum
