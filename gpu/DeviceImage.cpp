#include "gpu/DeviceImage.h"

#include "gpu/kernels/elementwise/DisplayPixels.h"
#include "gpu/runtime/Check.h"

#include <algorithm>

namespace raysum::gpu {
namespace {

constexpr std::string_view doing = "reading a result";

void download(void* host, const void* device, std::size_t byteCount) {
    check(cudaMemcpyAsync(host, device, byteCount, cudaMemcpyDeviceToHost, cudaStreamPerThread), doing);
    check(cudaStreamSynchronize(cudaStreamPerThread), doing);
}

} // namespace

DeviceImage::DeviceImage(Shape shape, ScalarType type, Pools pools)
    : Image(std::move(shape), type), m_pools(std::move(pools)),
      m_values(m_pools.device.acquireBytes(byteCountOf(this->shape(), bytesPerValue(type)), "the result")) {}

Array DeviceImage::values() const {
    Array values(shape(), type());
    download(values.bytes(), m_values.get(), values.byteCount());
    return values;
}

double DeviceImage::valueAt(std::int64_t index) const {
    return visitScalarType(type(), [&]<typename T>(T value) {
        download(&value, m_values.get() + static_cast<std::size_t>(index) * sizeof(T), sizeof(T));
        return static_cast<double>(value);
    });
}

DisplayBuffer DeviceImage::pixels(MemorySpace preferred, int maxSide) const {
    const auto width = static_cast<int>(std::min<std::int64_t>(shape().at(1), maxSide));
    const auto height = static_cast<int>(std::min<std::int64_t>(shape().at(0), maxSide));
    auto onDevice = devicePixels(width, height);
    if (preferred == MemorySpace::Device) {
        return {width, height, MemorySpace::Device, std::move(onDevice)};
    }
    auto onHost = m_pools.pinned.acquire<float>({height, width}, "a picture");
    download(onHost.get(), onDevice.get(), byteCountOf({height, width}, sizeof(float)));
    return {width, height, MemorySpace::Host, std::move(onHost)};
}

std::shared_ptr<const float> DeviceImage::devicePixels(int width, int height) const {
    if (type() == ScalarType::Float32 && shape() == Shape{height, width}) {
        return std::reinterpret_pointer_cast<const float>(m_values);
    }
    auto pixels = m_pools.device.acquire<float>({height, width}, "a picture");
    const ResultImage image{m_values.get(), type(), shape().at(1), shape().at(0)};
    launchDisplayPixels(image, pixels.get(), width, height, cudaStreamPerThread);
    check(cudaStreamSynchronize(cudaStreamPerThread), doing);
    return pixels;
}

} // namespace raysum::gpu
