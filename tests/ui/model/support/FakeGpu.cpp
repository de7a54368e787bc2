#include "tests/ui/model/support/FakeGpu.h"

#include "core/Error.h"
#include "core/compute/HostImage.h"
#include "core/compute/JobQueue.h"
#include "core/cpu/CpuBackend.h"

#include <QScopeGuard>
#include <QThread>

namespace raysum::test {
namespace {

class FakeDeviceImage final : public Image {
public:
    FakeDeviceImage(ImagePtr values, FakeGpu& gpu)
        : Image(values->shape(), values->type(), MemorySpace::Device), m_values(std::move(values)), m_gpu(gpu) {}

    [[nodiscard]] Array values() const override { return onDevice().values(); }
    [[nodiscard]] double valueAt(std::int64_t index) const override {
        ++m_gpu.singleReadCount;
        return onDevice().valueAt(index);
    }
    [[nodiscard]] DisplayBuffer pixels(MemorySpace preferred, int maxSide) const override {
        return onDevice().pixels(preferred, maxSide);
    }

private:
    [[nodiscard]] const Image& onDevice() const {
        if (m_gpu.lost) {
            throw DeviceError("The GPU failed while reading a result");
        }
        return *m_values;
    }

    ImagePtr m_values;
    FakeGpu& m_gpu;
};

class FakeUpload final : public VolumeUpload {
public:
    explicit FakeUpload(FakeGpu& gpu) : m_gpu(gpu) {}

    void addSlices(const Array& /*voxels*/, std::int64_t sliceCount) override { m_sliceCount = sliceCount; }
    [[nodiscard]] ImagePtr finish(const Array& voxels) override {
        return m_sliceCount == sizeOf(voxels).z
                   ? std::make_shared<FakeDeviceImage>(std::make_shared<HostImage>(voxels), m_gpu)
                   : nullptr;
    }

private:
    FakeGpu& m_gpu;
    std::int64_t m_sliceCount = 0;
};

class FakeBackend final : public CpuBackend {
public:
    explicit FakeBackend(FakeGpu& gpu) : m_gpu(gpu) {}

    [[nodiscard]] BackendKind kind() const override { return BackendKind::Cuda; }
    [[nodiscard]] std::string deviceName() const override { return "fake"; }

    [[nodiscard]] ImagePtr prepareVolume(const ImagePtr& voxels, const Progress& progress) override {
        launch();
        ++m_gpu.uploadCount;
        return std::make_shared<FakeDeviceImage>(CpuBackend::prepareVolume(voxels, progress), m_gpu);
    }

    [[nodiscard]] std::unique_ptr<VolumeUpload> beginUpload() override {
        return m_gpu.uploadsWhileReading ? std::make_unique<FakeUpload>(m_gpu) : nullptr;
    }

    [[nodiscard]] std::shared_ptr<Image> project(const ProjectionPlan& plan, const Image& voxels,
                                                 const Progress& progress) override {
        launch();
        m_gpu.angleProjectionCount += asProjection(plan.request) != nullptr ? 1 : 0;
        waitWhile(currentPriority() == Priority::Batch ? m_gpu.blocksBatch : m_gpu.blocksInteractive, progress);
        return std::make_shared<FakeDeviceImage>(CpuBackend::project(plan, voxels, progress), m_gpu);
    }

    [[nodiscard]] Reconstructor& reconstructor() override {
        launch();
        return CpuBackend::reconstructor();
    }

private:
    void launch() {
        if (QThread::isMainThread()) {
            m_gpu.ranOnGuiThread = true;
        }
        if (m_gpu.failsNextLaunch.exchange(false) || m_gpu.lost) {
            ++m_gpu.failedLaunchCount;
            throw DeviceError("The GPU failed while starting a kernel");
        }
    }

    void waitWhile(const std::atomic<bool>& blocked, const Progress& progress) {
        if (!blocked) {
            return;
        }
        ++m_gpu.blockedCount;
        const auto leave = qScopeGuard([this] { --m_gpu.blockedCount; });
        while (blocked) {
            if (!m_gpu.ignoresCancel) {
                progress(0.5);
            }
            QThread::msleep(1);
        }
    }

    FakeGpu& m_gpu;
};

} // namespace

BackendChoice FakeGpu::choice(bool cpuMayTakeOver) {
    return {std::make_shared<FakeBackend>(*this), cpuMayTakeOver};
}

} // namespace raysum::test
