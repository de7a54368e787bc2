#include "gpu/interop/InteropBuffer.h"

#include "gpu/runtime/Check.h"
#include "gpu/runtime/Stream.h"

#include <cuda_gl_interop.h>

namespace raysum {
namespace gpu {
namespace {

constexpr std::string_view doing = "handing an image to OpenGL";

struct Unregister {
    void operator()(cudaGraphicsResource* resource) const noexcept {
        ignoreFailure(cudaGraphicsUnregisterResource(resource));
    }
};

using Registration = std::unique_ptr<cudaGraphicsResource, Unregister>;

/// Stays mapped between fills. What follows a mapping waits for OpenGL, and OpenGL waits for a running projection,
/// since the two take turns on the GPU. So it is mapped again as soon as OpenGL has been told to read it.
class RegisteredBuffer final : public InteropBuffer {
public:
    explicit RegisteredBuffer(Registration registration) : m_registration(std::move(registration)) {}
    ~RegisteredBuffer() override { ignoreFailure(unmap()); }

    void fill(std::span<const DisplayBuffer> devicePixels, const std::function<void()>& read) override {
        const cudaError_t copied = copyToMapped(devicePixels);
        const cudaError_t unmapped = unmap();
        // The caller may give the pixels back to their pool as soon as this returns.
        m_stream.finish(doing);
        check(copied, doing);
        check(unmapped, doing);
        read();
        check(map(), doing);
    }

    [[nodiscard]] cudaError_t map() const {
        cudaGraphicsResource* resource = m_registration.get();
        return cudaGraphicsMapResources(1, &resource, m_stream.get());
    }

private:
    [[nodiscard]] cudaError_t unmap() const {
        cudaGraphicsResource* resource = m_registration.get();
        return cudaGraphicsUnmapResources(1, &resource, m_stream.get());
    }

    [[nodiscard]] cudaError_t copyToMapped(std::span<const DisplayBuffer> images) const {
        void* mapped = nullptr;
        std::size_t mappedBytes = 0;
        cudaError_t status = cudaGraphicsResourceGetMappedPointer(&mapped, &mappedBytes, m_registration.get());
        auto* target = static_cast<std::byte*>(mapped);
        for (const DisplayBuffer& pixels : images) {
            if (status == cudaSuccess) {
                status =
                    cudaMemcpyAsync(target, pixels.data.get(), pixels.byteCount(), cudaMemcpyDefault, m_stream.get());
                target += bytesFor(pixels);
            }
        }
        return status;
    }

    Registration m_registration;
    Stream m_stream{Stream::Priority::Urgent};
};

// Registration alone also succeeds where OpenGL runs on a second NVIDIA GPU, and each copy then crosses the bus.
bool openGlRunsOnCudaDevice() {
    int cudaDevice = 0;
    int glDevice = 0;
    unsigned count = 0;
    return succeeded(cudaGetDevice(&cudaDevice)) &&
           succeeded(cudaGLGetDevices(&count, &glDevice, 1, cudaGLDeviceListAll)) && count > 0 &&
           glDevice == cudaDevice;
}

} // namespace
} // namespace gpu

std::unique_ptr<InteropBuffer> tryRegisterBuffer(unsigned glBuffer) {
    cudaGraphicsResource* resource = nullptr;
    if (!gpu::openGlRunsOnCudaDevice() ||
        !gpu::succeeded(cudaGraphicsGLRegisterBuffer(&resource, glBuffer, cudaGraphicsRegisterFlagsWriteDiscard))) {
        return nullptr;
    }
    auto buffer = std::make_unique<gpu::RegisteredBuffer>(gpu::Registration(resource));
    return gpu::succeeded(buffer->map()) ? std::move(buffer) : nullptr;
}

} // namespace raysum
