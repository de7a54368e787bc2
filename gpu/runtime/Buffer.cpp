#include "gpu/runtime/Buffer.h"

#include "core/Error.h"
#include "core/Format.h"
#include "gpu/runtime/Check.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace raysum::gpu {
namespace {

std::string shortageMessage(MemorySpace memory, std::size_t byteCount, std::string_view purpose) {
    if (memory == MemorySpace::Host) {
        return formatted("The system refused {} MiB of pinned memory for {}. Close other programs, or use "
                         "--backend cpu.",
                         mebibytes(byteCount), purpose);
    }
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), formatted("making room for {}", purpose));
    return formatted("The GPU has too little memory for {}: it needs {} MiB, and {} of {} MiB are free. Close other "
                     "programs that use the GPU, ask for less, or use --backend cpu.",
                     purpose, mebibytes(byteCount), mebibytes(free), mebibytes(total));
}

std::byte* allocate(MemorySpace memory, std::size_t byteCount, std::string_view purpose, MemoryBudget& budget) {
    const std::size_t counted = memory == MemorySpace::Device ? byteCount : 0;
    budget.take(counted, purpose);
    void* bytes = nullptr;
    const cudaError_t status =
        memory == MemorySpace::Device ? cudaMalloc(&bytes, byteCount) : cudaMallocHost(&bytes, byteCount);
    if (status != cudaSuccess) {
        budget.giveBack(counted);
    }
    if (status == cudaErrorMemoryAllocation) {
        ignoreFailure(status);
        throw OutOfDeviceMemory(shortageMessage(memory, byteCount, purpose));
    }
    check(status, formatted("making room for {}", purpose));
    budget.noteAllocation();
    return static_cast<std::byte*>(bytes);
}

} // namespace

Buffer::Buffer(MemorySpace memory, std::size_t byteCount, std::string_view purpose,
               const std::shared_ptr<MemoryBudget>& budget)
    : m_bytes(allocate(memory, byteCount, purpose, *budget), Release{memory, byteCount, budget}) {}

void Buffer::Release::operator()(std::byte* bytes) const noexcept {
    ignoreFailure(memory == MemorySpace::Device ? cudaFree(bytes) : cudaFreeHost(bytes));
    budget->giveBack(memory == MemorySpace::Device ? byteCount : 0);
}

std::size_t byteCountOf(const Shape& shape, std::size_t bytesPerElement) {
    const double bytes =
        std::accumulate(shape.begin(), shape.end(), static_cast<double>(bytesPerElement), std::multiplies<>());
    return static_cast<std::size_t>(std::min(bytes, 0x1p53));
}

} // namespace raysum::gpu
