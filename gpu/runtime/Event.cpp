#include "gpu/runtime/Event.h"

#include "gpu/runtime/Check.h"

namespace raysum::gpu {

Event::Event() {
    check(cudaEventCreateWithFlags(&m_event, cudaEventDisableTiming), "starting");
}

Event::~Event() {
    ignoreFailure(cudaEventDestroy(m_event));
}

void Event::record(const Stream& stream, std::string_view doing) const {
    check(cudaEventRecord(m_event, stream.get()), doing);
}

void Event::wait(std::string_view doing) const {
    check(cudaEventSynchronize(m_event), doing);
}

} // namespace raysum::gpu
