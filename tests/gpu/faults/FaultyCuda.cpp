#include "tests/gpu/faults/FaultyCuda.h"

#include <cuda_runtime_api.h>

#include <atomic>
#include <mutex>
#include <optional>
#include <set>

namespace raysum::test {
namespace {

struct State {
    std::mutex mutex;
    std::optional<DeviceFault> fault;
    int spared = 0;
    bool struck = false;
    std::set<cudaStream_t> busyStreams;
    std::atomic<int> heldCount = 0;
};

State state;

/// Counts a call that can have either fault, and says whether it fails.
bool strikes(DeviceFault passing, DeviceFault lasting) {
    const std::scoped_lock lock(state.mutex);
    if (state.fault != passing && state.fault != lasting) {
        return false;
    }
    const bool fails = state.struck ? state.fault == lasting : state.spared-- == 0;
    state.struck = state.struck || fails;
    return fails;
}

bool isLost() {
    const std::scoped_lock lock(state.mutex);
    return state.struck && state.fault == DeviceFault::Loss;
}

// A true loss would last as long as the process, so the device only seems lost.
constexpr cudaError_t lost = cudaErrorLaunchFailure;

cudaError_t unlessLost(cudaError_t status) {
    return isLost() ? lost : status;
}

cudaError_t acquired(cudaError_t status) {
    state.heldCount += status == cudaSuccess ? 1 : 0;
    return status;
}

cudaError_t released(cudaError_t status) {
    state.heldCount -= status == cudaSuccess ? 1 : 0;
    return unlessLost(status);
}

} // namespace

FaultyCuda::FaultyCuda(DeviceFault fault, int spared) {
    const std::scoped_lock lock(state.mutex);
    state.fault = fault;
    state.spared = spared;
    state.struck = false;
}

FaultyCuda::~FaultyCuda() {
    const std::scoped_lock lock(state.mutex);
    state.fault.reset();
}

bool FaultyCuda::hasStruck() const {
    const std::scoped_lock lock(state.mutex);
    return state.struck;
}

int heldOnDevice() {
    return state.heldCount;
}

int busyStreamCount() {
    const std::scoped_lock lock(state.mutex);
    return static_cast<int>(state.busyStreams.size());
}

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker chooses these names
extern "C" {

decltype(cudaDeviceSynchronize) __real_cudaDeviceSynchronize;
decltype(cudaFree) __real_cudaFree;
decltype(cudaFreeHost) __real_cudaFreeHost;
decltype(cudaFuncGetAttributes) __real_cudaFuncGetAttributes;
decltype(cudaGetLastError) __real_cudaGetLastError;
decltype(cudaLaunchKernel) __real_cudaLaunchKernel;
decltype(cudaMalloc) __real_cudaMalloc;
decltype(cudaMallocHost) __real_cudaMallocHost;
decltype(cudaMemGetInfo) __real_cudaMemGetInfo;
decltype(cudaMemcpyAsync) __real_cudaMemcpyAsync;
decltype(cudaMemsetAsync) __real_cudaMemsetAsync;
decltype(cudaStreamCreateWithPriority) __real_cudaStreamCreateWithPriority;
decltype(cudaStreamDestroy) __real_cudaStreamDestroy;
decltype(cudaStreamSynchronize) __real_cudaStreamSynchronize;

namespace {

cudaError_t allocateWith(decltype(cudaMalloc)* allocate, void** bytes, std::size_t byteCount) {
    if (strikes(DeviceFault::OneAllocation, DeviceFault::AllAllocations)) {
        // A true refusal, which also leaves an error behind for the next launch to be blamed for.
        __real_cudaMalloc(bytes, std::size_t{1} << 42U);
        return cudaErrorMemoryAllocation;
    }
    return isLost() ? lost : acquired(allocate(bytes, byteCount));
}

} // namespace

cudaError_t __wrap_cudaMalloc(void** bytes, std::size_t byteCount) {
    return allocateWith(__real_cudaMalloc, bytes, byteCount);
}

cudaError_t __wrap_cudaMallocHost(void** bytes, std::size_t byteCount) {
    return allocateWith(__real_cudaMallocHost, bytes, byteCount);
}

cudaError_t __wrap_cudaFree(void* bytes) {
    return released(__real_cudaFree(bytes));
}

cudaError_t __wrap_cudaFreeHost(void* bytes) {
    return released(__real_cudaFreeHost(bytes));
}

cudaError_t __wrap_cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                    std::size_t sharedBytes, cudaStream_t stream) {
    if (strikes(DeviceFault::OneLaunch, DeviceFault::Loss)) {
        block.x = 2048; // More threads than any GPU takes, so the runtime itself refuses.
    } else {
        const std::scoped_lock lock(state.mutex);
        state.busyStreams.insert(stream);
    }
    return __real_cudaLaunchKernel(kernel, grid, block, arguments, sharedBytes, stream);
}

cudaError_t __wrap_cudaStreamSynchronize(cudaStream_t stream) {
    const cudaError_t status = unlessLost(__real_cudaStreamSynchronize(stream));
    const std::scoped_lock lock(state.mutex);
    state.busyStreams.erase(stream);
    return status;
}

cudaError_t __wrap_cudaDeviceSynchronize() {
    const cudaError_t status = unlessLost(__real_cudaDeviceSynchronize());
    const std::scoped_lock lock(state.mutex);
    state.busyStreams.clear();
    return status;
}

cudaError_t __wrap_cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
    return isLost() ? lost : acquired(__real_cudaStreamCreateWithPriority(stream, flags, priority));
}

cudaError_t __wrap_cudaStreamDestroy(cudaStream_t stream) {
    return released(__real_cudaStreamDestroy(stream));
}

cudaError_t __wrap_cudaGetLastError() {
    return unlessLost(__real_cudaGetLastError());
}

cudaError_t __wrap_cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
    return isLost() ? lost : __real_cudaFuncGetAttributes(attributes, kernel);
}

cudaError_t __wrap_cudaMemGetInfo(std::size_t* free, std::size_t* total) {
    return isLost() ? lost : __real_cudaMemGetInfo(free, total);
}

cudaError_t __wrap_cudaMemcpyAsync(void* to, const void* from, std::size_t byteCount, cudaMemcpyKind kind,
                                   cudaStream_t stream) {
    return isLost() ? lost : __real_cudaMemcpyAsync(to, from, byteCount, kind, stream);
}

cudaError_t __wrap_cudaMemsetAsync(void* bytes, int value, std::size_t byteCount, cudaStream_t stream) {
    return isLost() ? lost : __real_cudaMemsetAsync(bytes, value, byteCount, stream);
}

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

} // namespace raysum::test
