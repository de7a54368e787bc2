#include "gpu/interop/InteropTexture.h"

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

class RegisteredTexture final : public InteropTexture {
public:
    explicit RegisteredTexture(Registration registration) : m_registration(std::move(registration)) {}

    void fill(const DisplayBuffer& devicePixels) override {
        cudaGraphicsResource* resource = m_registration.get();
        check(cudaGraphicsMapResources(1, &resource, m_stream.get()), doing);
        const cudaError_t copied = copyToMapped(devicePixels);
        const cudaError_t unmapped = cudaGraphicsUnmapResources(1, &resource, m_stream.get());
        // The caller may give the pixels back to their pool as soon as this returns.
        m_stream.finish(doing);
        check(copied, doing);
        check(unmapped, doing);
    }

private:
    [[nodiscard]] cudaError_t copyToMapped(const DisplayBuffer& pixels) const {
        cudaArray_t array = nullptr;
        const cudaError_t status = cudaGraphicsSubResourceGetMappedArray(&array, m_registration.get(), 0, 0);
        if (status != cudaSuccess) {
            return status;
        }
        const std::size_t rowBytes = static_cast<std::size_t>(pixels.width) * sizeof(float);
        return cudaMemcpy2DToArrayAsync(array, 0, 0, pixels.data.get(), rowBytes, rowBytes,
                                        static_cast<std::size_t>(pixels.height), cudaMemcpyDefault, m_stream.get());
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

std::unique_ptr<InteropTexture> tryRegisterTexture(unsigned glTexture) {
    cudaGraphicsResource* resource = nullptr;
    if (!gpu::openGlRunsOnCudaDevice() ||
        !gpu::succeeded(
            cudaGraphicsGLRegisterImage(&resource, glTexture, GL_TEXTURE_2D, cudaGraphicsRegisterFlagsWriteDiscard))) {
        return nullptr;
    }
    return std::make_unique<gpu::RegisteredTexture>(gpu::Registration(resource));
}

} // namespace raysum
