#include "gpu/runtime/Stream.h"

#include "gpu/runtime/Check.h"

namespace raysum::gpu {

Stream::Stream(Priority priority) {
    int least = 0;
    int greatest = 0;
    check(cudaDeviceGetStreamPriorityRange(&least, &greatest), "starting");
    check(
        cudaStreamCreateWithPriority(&m_stream, cudaStreamNonBlocking, priority == Priority::Urgent ? greatest : least),
        "starting");
}

Stream::~Stream() {
    ignoreFailure(cudaStreamSynchronize(m_stream));
    ignoreFailure(cudaStreamDestroy(m_stream));
}

void Stream::finish(std::string_view doing) const {
    check(cudaStreamSynchronize(m_stream), doing);
}

} // namespace raysum::gpu
