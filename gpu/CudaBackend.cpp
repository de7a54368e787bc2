#include "gpu/CudaBackend.h"

#include "core/Error.h"
#include "core/compute/BlockPlan.h"
#include "core/compute/HostImage.h"
#include "gpu/Cuda.h"
#include "gpu/CudaReconstructor.h"
#include "gpu/Device.h"
#include "gpu/KernelDispatcher.h"
#include "gpu/VectorBeamLaunches.h"
#include "gpu/kernels/elementwise/Transmission.h"
#include "gpu/runtime/Check.h"
#include "gpu/transfer/AsyncUpload.h"
#include "gpu/transfer/OutOfCoreProjector.h"
#include "gpu/transfer/SlabProjector.h"
#include "gpu/transfer/StagedCopier.h"

namespace raysum {

std::shared_ptr<Backend> makeCudaBackend(std::optional<std::size_t> limitBytes) {
    return std::make_shared<gpu::CudaBackend>(limitBytes);
}

namespace gpu {
namespace {

// Larger blocks would only delay the first kernel, and a cancellation.
constexpr std::size_t mostStreamingBytes = std::size_t{2} << 30U;

void requireCuda() {
    if (const auto reason = cudaUnavailableReason()) {
        throw DeviceError("CUDA cannot be used: " + *reason);
    }
}

void copyToPitched(const DeviceVolumeView& dense, DeviceImage& pitched) {
    constexpr std::string_view doing = "keeping a volume";
    const auto [bytes, type, size, strides] = pitched.view();
    const std::size_t voxelBytes = bytesPerValue(type);
    const Stream& stream = threadStream();
    check(cudaMemsetAsync(pitched.bytes(), 0, size.z * strides.z * voxelBytes, stream.get()), doing);
    check(cudaMemcpy2DAsync(pitched.bytes(), strides.y * voxelBytes, dense.bytes, dense.strides.y * voxelBytes,
                            size.x * voxelBytes, size.y * size.z, cudaMemcpyDeviceToDevice, stream.get()),
          doing);
    stream.finish(doing);
}

} // namespace

CudaBackend::CudaBackend(std::optional<std::size_t> limitBytes)
    : m_pools{std::make_shared<MemoryBudget>(limitBytes)},
      m_reconstructor(std::make_shared<CudaReconstructor>(*this, m_pools)) {}

Reconstructor& CudaBackend::reconstructor() {
    requireCuda();
    return *m_reconstructor;
}

bool CudaBackend::isAvailable() const {
    return !cudaUnavailableReason();
}

std::string CudaBackend::deviceName() const {
    return gpu::deviceName();
}

DeviceMemoryUse CudaBackend::memoryUse() const {
    return {m_pools.budget->peakBytes(), m_pools.budget->allocationCount()};
}

std::size_t CudaBackend::roomBytes() {
    const std::scoped_lock lock(m_mutex);
    if (const std::size_t version = m_pools.volumeVersion->load(); m_roomVersion != version) {
        m_roomBytes = m_pools.budget->roomBytes(m_pools.device.idleBytes());
        m_roomVersion = version;
    }
    return m_roomBytes;
}

ImagePtr CudaBackend::upload(const Array& values, const Progress& progress) {
    auto image = std::make_shared<DeviceImage>(
        values.shape(), values.type(), m_pools,
        m_pools.tracked(m_pools.device.acquireExactly(values.byteCount(), "the values to work on")));
    // The copier pads rows, but not those of this length.
    constexpr std::int64_t rowBytes = 1 << 16;
    const auto rowCount = static_cast<std::int64_t>(values.byteCount()) / rowBytes;
    if (rowCount > 0) {
        const Array rows({1, rowCount, rowBytes}, ScalarType::UInt8, {std::shared_ptr<void>(), Array(values).bytes()});
        StagedCopier(m_pools.pinned, values.byteCount()).upload(rows, wholeBox(sizeOf(rows)), image->bytes(), progress);
    }
    const auto sent = static_cast<std::size_t>(rowCount * rowBytes);
    if (sent < values.byteCount()) {
        check(cudaMemcpyAsync(image->bytes() + sent, values.bytes() + sent, values.byteCount() - sent,
                              cudaMemcpyHostToDevice, threadStream().get()),
              "uploading");
        threadStream().finish("uploading");
    }
    return image;
}

ImagePtr CudaBackend::prepareVolume(const ImagePtr& voxels, const Progress& progress) {
    requireCuda();
    const Size3 size = sizeOf(voxels->shape());
    {
        const std::scoped_lock lock(m_mutex);
        m_maskBits.reset();
    }
    if (!isPooledVolume(size, voxels->type())) {
        m_pools.device.freeIdle();
    }
    ++*m_pools.volumeVersion; // Other programs may have taken or freed memory since the last volume.
    const Array onHost = voxels->values();
    if (!volumeFits(size, voxels->type(), roomBytes())) {
        return std::make_shared<HostImage>(onHost);
    }
    const std::shared_ptr<DeviceImage> volume = allocateVolume(onHost, m_pools);
    if (voxels->memory() == MemorySpace::Device) {
        copyToPitched(viewOf(*voxels), *volume);
    } else {
        StagedCopier(m_pools.pinned, onHost.byteCount()).upload(onHost, wholeBox(size), volume->bytes(), progress);
    }
    return volume;
}

std::unique_ptr<VolumeUpload> CudaBackend::beginUpload() {
    return std::make_unique<AsyncUpload>(m_pools);
}

// A request takes less than half of the room, since the other queue may run one too.
std::shared_ptr<Image> CudaBackend::project(const ProjectionPlan& plan, const Image& voxels, const Progress& progress) {
    const std::size_t room = roomBytes();
    const Shape shape = resultShape(sizeOf(voxels.shape()), plan.request);
    if (voxels.memory() == MemorySpace::Device && byteCountOf(shape, bytesPerValue(plan.resultType)) <= room / 4) {
        // A sinogram's kernels read voxel by voxel, and so also take the densely packed sum of a slab.
        const DeviceVolumeView& view = asSinogram(plan.request) != nullptr ? viewOf(voxels) : pitchedViewOf(voxels);
        auto result = std::make_shared<DeviceImage>(shape, plan.resultType, m_pools, "the result");
        KernelDispatcher(m_pools.device, room / 5).run(plan, view, result->bytes(), progress, [&] {
            return static_cast<const DeviceImage&>(voxels).transposed(viewsAlongX(plan, view.size), room);
        });
        return result;
    }
    const std::size_t streamingBytes = std::min(room / 5 * 2, mostStreamingBytes);
    if (const auto* rays = std::get_if<RayProjectionRequest>(&plan.request); rays && !rays->rowsAreSlices()) {
        return std::make_shared<HostImage>(SlabProjector(m_pools, streamingBytes).run(plan, voxels, progress));
    }
    const OutOfCoreProjector projector(m_pools, streamingBytes);
    return std::make_shared<HostImage>(projector.run(plan, Volume(voxels.values()).voxels, progress));
}

void CudaBackend::applyTransmission(Image& integrals, double muPerMm) {
    constexpr std::string_view doing = "projecting";
    const Stream& stream = threadStream();
    const std::int64_t count = elementCount(integrals.shape());
    if (integrals.memory() == MemorySpace::Device) {
        launchTransmission(static_cast<DeviceImage&>(integrals).bytes(), integrals.type(), count, muPerMm,
                           stream.get());
        stream.finish(doing);
        return;
    }
    // The host's exp() rounds differently, and streaming must not change a bit.
    Array values = integrals.values();
    const auto valueBytes = static_cast<std::int64_t>(bytesPerValue(values.type()));
    const auto budget = static_cast<std::int64_t>(std::min(roomBytes() / 20, StagedCopier::fullSlotBytes));
    const std::int64_t step = itemsWithin(budget, valueBytes, count);
    const auto buffer = m_pools.device.acquireBytes(step * valueBytes, "a part of the result");
    for (const IndexRange& part : splitRange({0, count}, step)) {
        std::byte* onHost = values.bytes() + part.begin * valueBytes;
        const std::size_t byteCount = part.count() * valueBytes;
        check(cudaMemcpyAsync(buffer.get(), onHost, byteCount, cudaMemcpyHostToDevice, stream.get()), doing);
        launchTransmission(buffer.get(), values.type(), part.count(), muPerMm, stream.get());
        check(cudaMemcpyAsync(onHost, buffer.get(), byteCount, cudaMemcpyDeviceToHost, stream.get()), doing);
        stream.finish(doing);
    }
}

} // namespace gpu

} // namespace raysum
