#include "gpu/DeviceImage.h"

#include "core/Error.h"
#include "core/Format.h"
#include "gpu/kernels/elementwise/DisplayPixels.h"
#include "gpu/kernels/elementwise/Transpose.h"
#include "gpu/runtime/Check.h"
#include "gpu/runtime/Stream.h"
#include "gpu/transfer/PitchedLayout.h"
#include "gpu/transfer/StagedCopier.h"

#include <algorithm>
#include <stdexcept>

namespace raysum::gpu {
namespace {

constexpr std::string_view readingResult = "reading a result";

void download(void* host, const void* device, std::size_t byteCount) {
    check(cudaMemcpyAsync(host, device, byteCount, cudaMemcpyDeviceToHost, cudaStreamPerThread), readingResult);
    check(cudaStreamSynchronize(cudaStreamPerThread), readingResult);
}

} // namespace

DeviceImage::DeviceImage(const Shape& shape, ScalarType type, const Pools& pools, std::string_view purpose)
    : DeviceImage(shape, type, pools, pools.device.acquireBytes(byteCountOf(shape, bytesPerValue(type)), purpose)) {}

DeviceImage::DeviceImage(Shape shape, ScalarType type, Pools pools, std::shared_ptr<std::byte> bytes)
    : Image(std::move(shape), type, MemorySpace::Device), m_pools(std::move(pools)), m_bytes(std::move(bytes)) {
    const Size3 size = this->shape().size() > 1 ? sizeOf(this->shape()) : Size3{this->shape().front(), 1, 1};
    m_view = {m_bytes.get(), type, size, {1, size.x, size.x * size.y}};
}

DeviceImage::DeviceImage(const Size3& size, ScalarType type, Pools pools, std::shared_ptr<std::byte> bytes,
                         std::optional<Array> onHost)
    : Image(shapeOf(size), type, MemorySpace::Device), m_pools(std::move(pools)), m_bytes(std::move(bytes)),
      m_view(pitchedLayout(size, type, m_bytes.get())), m_onHost(std::move(onHost)) {}

DeviceVolumeView DeviceImage::transposed(std::int64_t viewsAlongX, std::size_t roomBytes) const {
    const std::scoped_lock lock(m_transposing);
    DeviceVolumeView view = pitchedLayout({m_view.size.y, m_view.size.x, m_view.size.z}, type());
    m_viewsAlongX += viewsAlongX;
    if (!m_transposed && viewsAlongX > 0 && m_viewsAlongX > 1 && byteCountOf(view) <= roomBytes / 4) {
        try {
            auto bytes = m_pools.tracked(m_pools.device.allocate(byteCountOf(view), "a transposed volume"));
            launchTransposeSlices(m_view, view, bytes.get(), threadStream().get());
            threadStream().finish("transposing a volume");
            m_transposed = std::move(bytes);
        } catch (const OutOfDeviceMemory&) {
            m_viewsAlongX = 0; // Another program has taken the room. The rays do without.
        }
    }
    view.bytes = m_transposed.get();
    return view;
}

Array DeviceImage::values() const {
    if (m_onHost) {
        return *m_onHost;
    }
    Array values(shape(), type());
    const auto [bytes, type, size, strides] = m_view;
    if (strides.y != size.x) {
        const std::size_t rowBytes = size.x * bytesPerValue(type);
        check(cudaMemcpy2DAsync(values.bytes(), rowBytes, bytes, strides.y * bytesPerValue(type), rowBytes,
                                size.y * size.z, cudaMemcpyDeviceToHost, cudaStreamPerThread),
              readingResult);
        check(cudaStreamSynchronize(cudaStreamPerThread), readingResult);
    } else if (values.byteCount() > 4 * StagedCopier::fullSlotBytes) {
        StagedCopier(m_pools.pinned, values.byteCount()).download(bytes, values.byteCount(), values.bytes());
    } else {
        download(values.bytes(), bytes, values.byteCount());
    }
    return values;
}

double DeviceImage::valueAt(std::int64_t index) const {
    if (m_onHost) {
        return m_onHost->valueAt(index);
    }
    const std::int64_t offset = index / m_view.size.x * m_view.strides.y + index % m_view.size.x;
    return visitScalarType(type(), [&]<typename T>(T value) {
        download(&value, m_bytes.get() + static_cast<std::size_t>(offset) * sizeof(T), sizeof(T));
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
    auto onHost = m_pools.pinned.acquire<float>({height, width}, "an image");
    download(onHost.get(), onDevice.get(), byteCountOf({height, width}, sizeof(float)));
    return {width, height, MemorySpace::Host, std::move(onHost)};
}

std::shared_ptr<const float> DeviceImage::devicePixels(int width, int height) const {
    if (type() == ScalarType::Float32 && shape() == Shape{height, width}) {
        return std::reinterpret_pointer_cast<const float>(m_bytes);
    }
    auto pixels = m_pools.device.acquire<float>({height, width}, "an image");
    const ResultImage image{m_bytes.get(), type(), shape().at(1), shape().at(0)};
    launchDisplayPixels(image, pixels.get(), width, height, threadStream().get());
    threadStream().finish(readingResult);
    return pixels;
}

const DeviceVolumeView& viewOf(const Image& image) {
    return static_cast<const DeviceImage&>(image).view();
}

const DeviceVolumeView& pitchedViewOf(const Image& image) {
    const DeviceVolumeView& view = viewOf(image);
    if (view.strides != pitchedLayout(view.size, view.type).strides) {
        throw std::logic_error("the voxels have not been through prepareVolume()");
    }
    return view;
}

bool volumeFits(const Size3& size, ScalarType type, std::size_t roomBytes) {
    // The kernels count along one axis, and over a run of rows in a slice, in 32 bits.
    if (constexpr std::int64_t maxSide = std::int64_t{1} << 23U; std::max({size.x, size.y, size.z}) > maxSide) {
        throw DeviceError(formatted("The GPU takes at most {} voxels along an axis. Use --backend cpu.", maxSide));
    }
    // A sinogram prepares its slice in 16 bytes a voxel, after a slab's sum in 8. The rest is for the window's results.
    constexpr std::size_t workingBytesPerVoxel = 64;
    const std::int64_t largestSlice = std::max({size.x * size.y, size.x * size.z, size.y * size.z});
    return byteCountOf(pitchedLayout(size, type)) + byteCountOf({largestSlice}, workingBytesPerVoxel) <= roomBytes;
}

bool isPooledVolume(const Size3& size, ScalarType type) {
    constexpr std::size_t mostPooledBytes = std::size_t{4} << 20U;
    return byteCountOf(pitchedLayout(size, type)) <= mostPooledBytes;
}

std::shared_ptr<DeviceImage> allocateVolume(const Array& voxels, const Pools& pools) {
    const std::size_t byteCount = byteCountOf(pitchedLayout(sizeOf(voxels), voxels.type()));
    auto bytes = isPooledVolume(sizeOf(voxels), voxels.type()) ? pools.device.acquireExactly(byteCount, "the volume")
                                                               : pools.device.allocate(byteCount, "the volume");
    return std::make_shared<DeviceImage>(sizeOf(voxels), voxels.type(), pools, pools.tracked(std::move(bytes)), voxels);
}

} // namespace raysum::gpu
