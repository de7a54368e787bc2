#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <string_view>

namespace raysum::gpu {

/// Owns a non-blocking CUDA stream.
class Stream {
public:
    /// Work of a higher priority starts ahead of the waiting blocks of a running kernel.
    enum class Priority : std::uint8_t { Low, Normal, Urgent };

    explicit Stream(Priority priority = Priority::Normal);
    /// Waits for the queued work, so declare a stream after the buffers that it uses.
    ~Stream();
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;

    [[nodiscard]] cudaStream_t get() const { return m_stream; }

    /// Waits for the queued work, and reports its failure as check() does.
    void finish(std::string_view doing) const;

private:
    cudaStream_t m_stream = nullptr;
};

/// The calling thread's own, with the priority of its JobQueue.
const Stream& threadStream();

} // namespace raysum::gpu
