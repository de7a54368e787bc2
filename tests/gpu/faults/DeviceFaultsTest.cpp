// Every kind of work on the GPU meets every fault, at each of its allocations or launches in turn.

#include "core/Error.h"
#include "core/binning/BinningPlan.h"
#include "core/compute/ComputeContext.h"
#include "core/compute/VolumeCache.h"
#include "core/reconstruction/Fbp.h"
#include "gpu/runtime/Stream.h"
#include "tests/gpu/ProjectorSuite.h"
#include "tests/gpu/faults/FaultyCuda.h"

using namespace raysum;
using namespace raysum::test;

namespace {

// How far the two back ends may lie apart. Their own tests hold each to rayTolerance.
constexpr double backendTolerance = 10 * rayTolerance;

using VolumeWork = std::function<Values(Backend&, const UploadedVolume&)>;

/// What one run of the program keeps from job to job.
struct Run {
    Run(BackendKind backend, std::optional<std::size_t> limitBytes)
        : choice{backend == BackendKind::Cpu ? nullptr : makeCudaBackend(limitBytes), backend == BackendKind::Auto},
          context(choice, [this](const std::string& warning) { warnings.push_back(warning); }) {}

    Values on(const std::function<Values(Backend&)>& work) {
        Values values;
        context.run([&](Backend& backend) { values = work(backend); });
        return values;
    }

    Values on(const Volume& volume, const VolumeWork& work) {
        if (!cache) {
            cache.emplace(volume);
        }
        return on([&](Backend& backend) { return work(backend, cache->on(backend, {}, ignoreProgress)); });
    }

    BackendChoice choice;
    ComputeContext context;
    std::optional<VolumeCache> cache;
    std::vector<std::string> warnings;
};

struct Job {
    std::function<Values(Run&)> work;
    std::optional<std::size_t> limitBytes;
};

Job onVolume(const Volume& volume, const VolumeWork& work, std::optional<std::size_t> limitBytes = {}) {
    return {[=](Run& run) { return run.on(volume, work); }, limitBytes};
}

Job projecting(const Volume& volume, const ProjectionRequest& request, std::optional<std::size_t> limitBytes = {}) {
    const auto work = [=](Backend& backend, const UploadedVolume& uploaded) {
        return asDoubles(project(backend, uploaded, request, ignoreProgress)->values());
    };
    return onVolume(volume, work, limitBytes);
}

Job uploadingEarly(const Volume& volume) {
    return {[=](Run& run) {
        if (run.choice.gpu) {
            const std::unique_ptr<VolumeUpload> upload = run.choice.gpu->beginUpload();
            upload->addSlices(volume.voxels, volume.size().z);
            run.cache.emplace(volume, upload->finish(volume.voxels));
        }
        return projecting(volume, wholeAxis(volume, Axis::Y)).work(run);
    }};
}

/// As the window does: one job for each frame, which ends with pixels.
Job showing(const Volume& volume, const std::vector<ProjectionRequest>& frames) {
    return {[=](Run& run) {
        Values all;
        for (const ProjectionRequest& frame : frames) {
            const Values shown = run.on(volume, [&](Backend& backend, const UploadedVolume& uploaded) {
                const DisplayBuffer pixels =
                    project(backend, uploaded, frame, ignoreProgress)->pixels(MemorySpace::Host, 100);
                return Values(pixels.data.get(), pixels.data.get() + std::ptrdiff_t{pixels.width} * pixels.height);
            });
            all.insert(all.end(), shown.begin(), shown.end());
        }
        return all;
    }};
}

Job backProjecting(const Volume& volume) {
    const std::int64_t rowCount = volume.size().z;
    const ScanGeometry scan{
        evenAngles(12, 180), spanningDetector(volume, Axis::Z), sliceGrid(volume.geometry, Axis::Z), {}, rowCount, 1,
        {0, rowCount}};
    const Projector cpu = makeProjector(volume, std::make_shared<CpuBackend>());
    const Sinograms stored{cpu.project(wholeStack(volume, Axis::Z, scan.anglesDeg)), scan.slices};
    const auto work = [=](Backend& backend) {
        const Sinograms integrals = backend.reconstructor().correct(stored, scan.slices, {});
        const Fbp fbp(scan, FilterType::Ramp, RowEnds::Zero);
        return asDoubles(fbp.reconstruct(backend, integrals, scan.slices, ignoreProgress)->values());
    };
    return {[=](Run& run) { return run.on(work); }};
}

Job binning(const Volume& volume) {
    const auto work = [job = planBinning(volume, 2, Aggregation::Sum).job](Backend& backend) {
        const ImagePtr values = backend.upload(job.values, ignoreProgress);
        const ImagePtr positions = backend.upload(job.positions, ignoreProgress);
        return asDoubles(backend.bin(job, *values, *positions, ignoreProgress).voxels->values());
    };
    return {[=](Run& run) { return run.on(work); }};
}

RayProjectionRequest stackOf(const Volume& volume, const Reduction& reduction = {}) {
    return wholeStack(volume, Axis::Z, evenAngles(6, 180), reduction);
}

void addProjectingRows(const Volume& volume) {
    QTest::newRow("upload while reading") << uploadingEarly(volume);
    QTest::newRow("along an axis") << showing(volume, {wholeAxis(volume, Axis::X)});
    QTest::newRow("projections of a rotation")
        << showing(volume, {wholeProjection(volume, Axis::Z, 10), wholeProjection(volume, Axis::Z, 70),
                            wholeProjection(volume, Axis::Z, 130)});
    QTest::newRow("sinogram of a slab") << projecting(volume, wholeSinogram(volume, Axis::Z, evenAngles(6, 180)));
    QTest::newRow("sinogram stack") << projecting(volume, stackOf(volume));
    RayProjectionRequest fan = wholeProjection(volume, Axis::Z, 25);
    fan.circular().beam = {BeamKind::Fan, 200, 100};
    QTest::newRow("fan beam") << projecting(volume, fan);
    QTest::newRow("view vectors") << projecting(volume, withVectors(volume, fan));
    const Volume large = noiseVolume({128, 96, 96}, ScalarType::UInt16);
    QTest::newRow("streamed stack") << projecting(large, stackOf(large), std::size_t{2} << 20U);
    QTest::newRow("streamed X-ray") << projecting(large, stackOf(large, {ProjectionMode::Xray, {}, 1e-7}),
                                                  std::size_t{2} << 20U);
}

void addStatisticsRows(const Volume& volume) {
    const auto mask = std::make_shared<const Volume>(
        makeVolume(volume.size(), ScalarType::UInt8, [](const Size3& at) { return static_cast<double>(at.x % 2); }));
    QTest::newRow("statistics in a mask") << onVolume(volume, [mask](Backend& backend, const UploadedVolume& uploaded) {
        const Statistics found = backend.statistics(uploaded, {.mask = mask}, ignoreProgress);
        return Values{static_cast<double>(found.count), found.sum};
    });
    QTest::newRow("histogram") << onVolume(volume, [](Backend& backend, const UploadedVolume& uploaded) {
        const Histogram histogram = backend.histogram(uploaded, {}, {0, 65536}, 16, ignoreProgress);
        return Values(histogram.counts.begin(), histogram.counts.end());
    });
    QTest::newRow("list of voxels") << onVolume(volume, [](Backend& backend, const UploadedVolume& uploaded) {
        Values all;
        const auto take = [&](std::span<const std::int64_t> some) { all.insert(all.end(), some.begin(), some.end()); };
        backend.listVoxels(uploaded, {.above = 60000}, take, ignoreProgress);
        return all;
    });
    QTest::newRow("selected voxels") << onVolume(
        volume, [along = wholeAxis(volume, Axis::Z)](Backend& backend, const UploadedVolume& uploaded) {
            return asDoubles(
                project(backend, maskVolume(backend, uploaded, {.above = 30000}, ignoreProgress), along, ignoreProgress)
                    ->values());
        });
}

bool isShortage(DeviceFault fault) {
    return fault == DeviceFault::OneAllocation || fault == DeviceFault::AllAllocations;
}

/// What came of a job that met a fault.
struct Trial {
    bool struck = false;
    std::optional<Values> values;
    std::string message;
    bool outOfMemory = false;
};

Trial tryWith(DeviceFault fault, int spared, const Job& job, Run& run) {
    const FaultyCuda cuda(fault, spared);
    Trial trial;
    try {
        trial.values = job.work(run);
    } catch (const DeviceError& error) {
        trial.message = error.what();
        trial.outOfMemory = dynamic_cast<const OutOfDeviceMemory*>(&error) != nullptr;
    }
    trial.struck = cuda.hasStruck();
    return trial;
}

Values undisturbed(const Job& job, BackendKind backend) {
    Run run(backend, job.limitBytes);
    return job.work(run);
}

void verifyOnGpuAlone(DeviceFault fault, const Trial& trial, const Values& expected, const Job& job, Run& run) {
    if (trial.values) {
        // A pool and an early upload both try a second time.
        QVERIFY(!trial.struck || fault == DeviceFault::OneAllocation);
        QCOMPARE(errorOfPeak(*trial.values, expected), 0);
        return;
    }
    QVERIFY2(trial.struck && trial.outOfMemory == isShortage(fault), trial.message.c_str());
    QVERIFY2(trial.message.find("--backend cpu") != std::string::npos, trial.message.c_str());
    QCOMPARE(errorOfPeak(job.work(run), expected), 0);
}

void verifyTakeOver(const Trial& trial, const Values& expected, const Run& run) {
    QVERIFY2(trial.values, trial.message.c_str());
    QCOMPARE_LE(errorOfPeak(*trial.values, expected), backendTolerance);
    QCOMPARE(std::ssize(run.warnings), trial.struck ? 1 : 0);
    QVERIFY(!trial.struck || run.warnings.front().starts_with("going on with the CPU: The "));
}

} // namespace

class DeviceFaultsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() {
        QTest::addColumn<DeviceFault>("fault");
        QTest::addColumn<BackendKind>("backend");
        QTest::newRow("one allocation fails") << DeviceFault::OneAllocation << BackendKind::Cuda;
        QTest::newRow("memory runs out") << DeviceFault::AllAllocations << BackendKind::Cuda;
        QTest::newRow("memory runs out, and the CPU takes over") << DeviceFault::AllAllocations << BackendKind::Auto;
        QTest::newRow("one launch fails") << DeviceFault::OneLaunch << BackendKind::Cuda;
        QTest::newRow("the device is lost, and the CPU takes over") << DeviceFault::Loss << BackendKind::Auto;
    }

    void init() {
        if (const auto reason = cudaUnavailableReason()) {
            QSKIP(reason->c_str());
        }
        gpu::threadStream(); // It lasts as long as the thread, and must not count as a leak.
    }

    void survives_data() {
        QTest::addColumn<Job>("job");
        const Volume volume = noiseVolume(oddSize, ScalarType::UInt16);
        addProjectingRows(volume);
        addStatisticsRows(volume);
        QTest::newRow("binning") << binning(volume);
        QTest::newRow("back-projection") << backProjecting(volume);
    }

    void survives() {
        QFETCH_GLOBAL(const DeviceFault, fault);
        QFETCH_GLOBAL(const BackendKind, backend);
        QFETCH(const Job, job);
        const Values expected = undisturbed(job, backend == BackendKind::Cuda ? BackendKind::Cuda : BackendKind::Cpu);
        const int heldBefore = heldOnDevice();
        bool struck = true;
        // A streamed job's launches repeat, so the later ones are thinned out.
        for (int spared = 0; struck; spared += isShortage(fault) || spared < 6 ? 1 : spared + 1) {
            {
                Run run(backend, job.limitBytes);
                const Trial trial = tryWith(fault, spared, job, run);
                struck = trial.struck;
                QVERIFY2(struck || spared > 0, "the job met no fault");
                QVERIFY2(busyStreamCount() == 0, "a kernel may still write to a buffer that is back in its pool");
                backend == BackendKind::Cuda ? verifyOnGpuAlone(fault, trial, expected, job, run)
                                             : verifyTakeOver(trial, expected, run);
            }
            QVERIFY2(!QTest::currentTestFailed(), qPrintable(QString("after %1 calls").arg(spared)));
            QCOMPARE(heldOnDevice(), heldBefore);
        }
    }

    void earlierResultIsWholeOrSaysThatItIsLost() {
        QFETCH_GLOBAL(const DeviceFault, fault);
        const Volume volume = constantVolume(oddSize, ScalarType::UInt8, 3);
        const Projector projector = makeProjector(volume, makeCudaBackend());
        const auto earlier = projector.project(wholeAxis(volume, Axis::Z));
        const FaultyCuda cuda(fault, 0);
        try {
            (void)projector.project(stackOf(volume));
            QVERIFY(cuda.hasStruck() && fault == DeviceFault::OneAllocation);
        } catch (const DeviceError&) {
            QVERIFY(cuda.hasStruck());
        }
        if (fault != DeviceFault::Loss) {
            QCOMPARE(asDoubles(earlier->values()), Values(oddSize.x * oddSize.y, 3.0 * oddSize.z));
            return;
        }
        QVERIFY_THROWS_EXCEPTION(DeviceError, (void)earlier->values());
        QVERIFY_THROWS_EXCEPTION(DeviceError, (void)earlier->valueAt(0));
        QVERIFY_THROWS_EXCEPTION(DeviceError, (void)earlier->pixels(MemorySpace::Device, 100));
        QVERIFY_THROWS_EXCEPTION(DeviceError, (void)projector.project(stackOf(volume)));
        QVERIFY_THROWS_EXCEPTION(DeviceError, (void)makeProjector(volume, makeCudaBackend()));
    }
};

QTEST_GUILESS_MAIN(DeviceFaultsTest)
#include "DeviceFaultsTest.moc"
