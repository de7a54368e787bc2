#include "gpu/CudaProjector.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/compute/HostImage.h"
#include "core/geometry/rays/Beams.h"
#include "core/statistics/CpuStatistics.h"
#include "gpu/CudaBackProjector.h"
#include "gpu/CudaBinner.h"
#include "gpu/CudaStatistics.h"
#include "gpu/Device.h"
#include "gpu/DeviceImage.h"
#include "gpu/runtime/Check.h"
#include "gpu/transfer/AsyncUpload.h"
#include "gpu/transfer/DeviceVolumeCache.h"
#include "gpu/transfer/OutOfCoreProjector.h"

#include <algorithm>

namespace raysum {
namespace gpu {
namespace {

// The kernels count along one axis, and over a run of rows in a slice, in 32 bits.
constexpr std::int64_t maxSide = std::int64_t{1} << 23U;

// Larger pieces would only delay the first kernel, and a cancellation.
constexpr std::size_t mostStreamingBytes = std::size_t{2} << 30U;

class CudaProjector final : public Projector, public BackProjectorSource, public MeasurerSource {
public:
    /// Without `resident` voxels, every request is streamed. A request takes less than half of `roomBytes`, since an
    /// urgent one may run in the middle of it. With a `restriction`, the resident voxels are the maskedCopy().
    CudaProjector(Volume volume, std::shared_ptr<DeviceVolume> resident, Pools pools, std::size_t roomBytes,
                  Selection restriction = {})
        : m_volume(std::move(volume)), m_restriction(std::move(restriction)), m_resident(std::move(resident)),
          m_pools(std::move(pools)), m_mostResultBytes(roomBytes / 4), m_dispatcher(m_pools.device, roomBytes / 5),
          m_streamer(m_pools, std::min(roomBytes / 5 * 2, mostStreamingBytes)) {}

    std::shared_ptr<const Image> project(const ProjectionRequest& request, const Progress& progress) override {
        try {
            return projectOnce(request, progress);
        } catch (const OutOfDeviceMemory&) {
            // The room for requests was reckoned before any selection had its copy.
            if (std::erase_if(m_measureCache.copies, [](const auto& copy) { return copy.use_count() == 1; }) == 0) {
                throw;
            }
        }
        return projectOnce(request, progress);
    }

    std::unique_ptr<StatisticsCalculator> makeMeasurer() override {
        restrictHostVoxels();
        const auto make = [volume = m_volume, pools = m_pools](const Selection& selection,
                                                               std::shared_ptr<DeviceVolume> copy) {
            return std::make_unique<CudaProjector>(volume, std::move(copy), pools, pools.budget->roomBytes(),
                                                   selection);
        };
        return makeCudaStatistics(m_volume, m_resident, m_pools, m_measureCache, make);
    }

    void readAllVoxels() override {
        if (m_resident) {
            m_dispatcher.readAll(m_resident->grid());
        } else {
            // The bus bounds this, and not the sum.
            (void)projectStreamed(AxisProjectionRequest{Axis::X, {0, m_volume.size().x}}, ignoreProgress);
        }
    }

    std::unique_ptr<BackProjector> makeBackProjector() override { return makeCudaBackProjector(m_pools.device); }

    [[nodiscard]] BackendKind backend() const override { return BackendKind::Cuda; }
    [[nodiscard]] std::string deviceName() const override { return m_deviceName; }

private:
    std::shared_ptr<const Image> projectOnce(const ProjectionRequest& request, const Progress& progress) {
        const std::size_t resultBytes =
            byteCountOf(resultShape(m_volume, request), bytesPerValue(resultType(m_volume, request)));
        if (m_resident && resultBytes <= m_mostResultBytes) {
            return projectResident(request, progress);
        }
        if (beamKindOf(request) == BeamKind::Cone) {
            throw OutOfDeviceMemory("A cone beam needs the whole volume and its result in the GPU's memory, and they "
                                    "do not fit. Use --downsample, --beam fan or --backend cpu.");
        }
        restrictHostVoxels();
        return std::make_shared<HostImage>(projectStreamed(request, progress));
    }

    /// Put off until they are needed, which is seldom where the device has its own copy.
    void restrictHostVoxels() {
        m_volume = maskedCopy(m_volume, m_restriction, ignoreProgress);
        m_restriction = {};
    }

    [[nodiscard]] std::shared_ptr<DeviceImage> run(ProjectionPlan plan, const DeviceVolumeView& voxels,
                                                   const Progress& progress) const {
        if (plan.resultType == ScalarType::Int64 && !isInteger(voxels.type)) {
            plan.resultType = ScalarType::Float64; // The voxels are a restricted copy.
        }
        auto result = std::make_shared<DeviceImage>(plan.resultShape, plan.resultType, m_pools);
        m_dispatcher.run(plan, voxels, result->data(), progress);
        return result;
    }

    [[nodiscard]] std::shared_ptr<DeviceImage> projectResident(const ProjectionRequest& request,
                                                               const Progress& progress) const {
        const auto slab = slabPlansOf(m_volume, request);
        if (!slab) {
            return run(projectionPlanOf(m_volume, request), m_resident->grid(), progress);
        }
        const auto sum = run(slab->sum, m_resident->grid(), ignoreProgress);
        const Size3 size{sum->shape().at(1), sum->shape().at(0), 1};
        return run(slab->sinogram,
                   {static_cast<const std::byte*>(sum->data()), sum->type(), size, {1, size.x, size.x * size.y}},
                   progress);
    }

    [[nodiscard]] Array projectStreamed(const ProjectionRequest& request, const Progress& progress) const {
        auto slab = slabPlansOf(m_volume, request);
        if (!slab) {
            return m_streamer.run(projectionPlanOf(m_volume, request), m_volume.voxels, progress);
        }
        const auto sum =
            std::make_shared<Array>(m_streamer.run(slab->sum, m_volume.voxels, partOf(progress, {0, 0.5})));
        const Array slice({1, sum->shape().at(0), sum->shape().at(1)}, sum->type(), {sum, sum->bytes()});
        return m_streamer.run(slab->sinogram, slice, partOf(progress, {0.5, 1}));
    }

    Volume m_volume;
    Selection m_restriction; ///< Not yet applied to m_volume.
    std::shared_ptr<DeviceVolume> m_resident;
    Pools m_pools;
    std::size_t m_mostResultBytes;
    KernelDispatcher m_dispatcher;
    OutOfCoreProjector m_streamer;
    MeasureCache m_measureCache;
    std::string m_deviceName = gpu::deviceName();
};

} // namespace
} // namespace gpu

struct CudaDevice::Shared {
    explicit Shared(std::optional<std::size_t> limitBytes) : pools{std::make_shared<gpu::MemoryBudget>(limitBytes)} {}

    std::unique_ptr<gpu::DeviceVolume> takeEarlyUpload(const Array& voxels) {
        std::unique_lock lock(mutex);
        const auto upload = earlyUpload.lock();
        lock.unlock();
        return upload ? upload->take(voxels) : nullptr;
    }

    gpu::Pools pools;
    gpu::DeviceVolumeCache scattered;
    std::mutex mutex;
    std::weak_ptr<gpu::AsyncUpload> earlyUpload;
};

CudaDevice::CudaDevice(std::optional<std::size_t> limitBytes) : m_shared(std::make_shared<Shared>(limitBytes)) {}

std::unique_ptr<Projector> CudaDevice::makeProjector(const Volume& volume, const Progress& progress) const {
    if (const auto reason = cudaUnavailableReason()) {
        throw DeviceError("CUDA cannot be used: " + *reason);
    }
    const Size3 size = volume.size();
    if (std::max({size.x, size.y, size.z}) > gpu::maxSide) {
        throw DeviceError(formatted("The GPU takes at most {} voxels along an axis. Use --backend cpu.", gpu::maxSide));
    }
    const gpu::Pools& pools = m_shared->pools;
    pools.device.freeIdle();
    auto resident = m_shared->takeEarlyUpload(volume.voxels);
    if (!resident) {
        resident = m_shared->scattered.take(volume.voxels);
    }
    if (!resident && gpu::DeviceVolume::fits(volume.voxels, pools.budget->roomBytes())) {
        resident = std::make_unique<gpu::DeviceVolume>(volume.voxels, pools);
        resident->upload({0, size.z}, progress);
    }
    return std::make_unique<gpu::CudaProjector>(volume, std::move(resident), pools, pools.budget->roomBytes());
}

SliceReadyCallback CudaDevice::uploadWhileReading() const {
    const auto upload = std::make_shared<gpu::AsyncUpload>(m_shared->pools);
    const std::scoped_lock lock(m_shared->mutex);
    m_shared->earlyUpload = upload;
    return [upload](const Array& voxels, std::int64_t sliceCount) { upload->arrived(voxels, sliceCount); };
}

std::unique_ptr<Binner> CudaDevice::makeBinner(const BinningJob& job, const Progress& progress) const {
    const auto keep = [shared = m_shared](const Array& voxels, const std::byte* onDevice) {
        return shared->scattered.keep(voxels, onDevice, shared->pools);
    };
    m_shared->pools.device.freeIdle();
    return gpu::makeBinner(job, m_shared->pools, keep, progress);
}

void CudaDevice::sendPinnedBytes(std::size_t byteCount) const {
    constexpr std::string_view purpose = "the benchmark";
    const std::size_t step = std::min(byteCount, 4 * gpu::StagedCopier::fullSlotBytes);
    const auto source = m_shared->pools.pinned.acquireBytes(step, purpose);
    const auto target = m_shared->pools.device.acquireBytes(step, purpose);
    const gpu::Stream stream;
    for (std::size_t sent = 0; sent < byteCount; sent += step) {
        gpu::check(cudaMemcpyAsync(target.get(), source.get(), std::min(step, byteCount - sent), cudaMemcpyHostToDevice,
                                   stream.get()),
                   "timing the bus");
    }
    stream.finish("timing the bus");
}

std::size_t CudaDevice::peakBytes() const {
    return m_shared->pools.budget->peakBytes();
}

std::size_t CudaDevice::allocationCount() const {
    return m_shared->pools.budget->allocationCount();
}

} // namespace raysum
