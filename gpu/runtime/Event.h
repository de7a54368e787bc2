#pragma once

#include "gpu/runtime/Stream.h"

namespace raysum::gpu {

/// Owns a CUDA event, for waiting until the work before it is done.
class Event {
public:
    Event();
    ~Event();
    Event(const Event&) = delete;
    Event& operator=(const Event&) = delete;

    // Both report a failure as check() does. An event that was never recorded needs no waiting.
    void record(const Stream& stream, std::string_view doing) const;
    void wait(std::string_view doing) const;

private:
    cudaEvent_t m_event = nullptr;
};

} // namespace raysum::gpu
