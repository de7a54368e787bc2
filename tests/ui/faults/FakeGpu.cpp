#include "tests/ui/faults/FakeGpu.h"

#include "core/Error.h"
#include "core/cpu/CpuBackend.h"
#include "core/reconstruction/Fbp.h"

namespace raysum::test {
namespace {

class FakeResult final : public Image {
public:
    FakeResult(std::shared_ptr<const Image> values, const FakeGpu& gpu)
        : Image(values->shape(), values->type()), m_values(std::move(values)), m_gpu(gpu) {}

    [[nodiscard]] Array values() const override { return onDevice().values(); }
    [[nodiscard]] double valueAt(std::int64_t index) const override { return onDevice().valueAt(index); }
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

    std::shared_ptr<const Image> m_values;
    const FakeGpu& m_gpu;
};

class FakeProjector final : public Projector, public MeasurerSource, public BackProjectorSource {
public:
    FakeProjector(const Volume& volume, FakeGpu& gpu) : m_volume(volume), m_cpu(makeCpuProjector(volume)), m_gpu(gpu) {
        launch();
    }

    std::shared_ptr<const Image> project(const ProjectionRequest& request, const Progress& progress) override {
        launch();
        return std::make_shared<FakeResult>(m_cpu->project(request, progress), m_gpu);
    }

    std::unique_ptr<StatisticsCalculator> makeMeasurer() override {
        launch();
        return std::make_unique<CpuStatistics>(m_volume);
    }

    std::unique_ptr<BackProjector> makeBackProjector() override {
        launch();
        return makeCpuBackProjector();
    }

    void readAllVoxels() override { m_cpu->readAllVoxels(); }
    [[nodiscard]] BackendKind backend() const override { return BackendKind::Cuda; }
    [[nodiscard]] std::string deviceName() const override { return "fake"; }

private:
    void launch() {
        if (m_gpu.failsNextLaunch.exchange(false) || m_gpu.lost) {
            ++m_gpu.refusedJobs;
            throw DeviceError("The GPU failed while starting a kernel");
        }
    }

    Volume m_volume;
    std::unique_ptr<Projector> m_cpu;
    FakeGpu& m_gpu;
};

} // namespace

BackendChoice FakeGpu::choice(bool cpuMayTakeOver) {
    return {[this](const Volume& volume, const Progress&) { return std::make_unique<FakeProjector>(volume, *this); },
            cpuMayTakeOver};
}

} // namespace raysum::test
