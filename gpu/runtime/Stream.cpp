#include "gpu/runtime/Stream.h"

#include "core/compute/JobQueue.h"
#include "gpu/runtime/Check.h"

namespace raysum::gpu {

Stream::Stream(Priority priority) {
    int least = 0;
    int greatest = 0;
    check(cudaDeviceGetStreamPriorityRange(&least, &greatest), "starting");
    const int level = least + (greatest - least) * static_cast<int>(priority) / static_cast<int>(Priority::Urgent);
    check(cudaStreamCreateWithPriority(&m_stream, cudaStreamNonBlocking, level), "starting");
}

Stream::~Stream() {
    ignoreFailure(cudaStreamSynchronize(m_stream));
    ignoreFailure(cudaStreamDestroy(m_stream));
}

void Stream::finish(std::string_view doing) const {
    check(cudaStreamSynchronize(m_stream), doing);
}

const Stream& threadStream() {
    thread_local const Stream stream(currentPriority() == Priority::Batch ? Stream::Priority::Low
                                                                          : Stream::Priority::Normal);
    return stream;
}

} // namespace raysum::gpu
