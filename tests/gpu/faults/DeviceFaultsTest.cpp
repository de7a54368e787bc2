// Every kind of work on the GPU meets every fault, at each of its allocations or launches in turn.

#include "core/Error.h"
#include "core/binning/BinningPlan.h"
#include "core/reconstruction/Fbp.h"
#include "core/statistics/Statistics.h"
#include "tests/gpu/ProjectorSuite.h"
#include "tests/gpu/faults/FaultyCuda.h"

using namespace raysum;
using namespace raysum::test;

namespace {

// How far the two back ends may lie apart. Their own tests hold each to rayTolerance.
constexpr double backendTolerance = 10 * rayTolerance;

/// What one run of the program keeps from job to job.
struct Run {
    Run(BackendKind backend, std::optional<std::size_t> limitBytes) {
        choice.cpuMayTakeOver = backend == BackendKind::Auto;
        choice.makeProjector = [](const Volume& volume, const Progress&) { return makeCpuProjector(volume); };
        if (backend != BackendKind::Cpu) {
            const CudaDevice device(limitBytes);
            choice.makeProjector = std::bind_front(&CudaDevice::makeProjector, device);
            choice.makeBinner = std::bind_front(&CudaDevice::makeBinner, device);
            choice.expectVolume = std::bind_front(&CudaDevice::uploadWhileReading, device);
        }
    }

    Values on(const Volume& volume, const std::function<Values(Projector&)>& work) {
        if (!engine) {
            engine.emplace(volume, choice, [this](const std::string& warning) { warnings.push_back(warning); });
        }
        Values values;
        engine->use(ignoreProgress, [&](Projector& projector) { values = work(projector); });
        return values;
    }

    BackendChoice choice;
    std::optional<ComputeContext> engine;
    std::vector<std::string> warnings;
};

struct Job {
    std::function<Values(Run&)> work;
    std::optional<std::size_t> limitBytes;
};

Job projecting(const Volume& volume, const ProjectionRequest& request, std::optional<std::size_t> limitBytes = {}) {
    return {[=](Run& run) { return run.on(volume, [&](Projector& each) { return project(each, request); }); },
            limitBytes};
}

Job uploadingEarly(const Volume& volume) {
    return {[=](Run& run) {
        const SliceReadyCallback observer = run.choice.expectVolume();
        if (observer) {
            observer(volume.voxels, volume.size().z);
        }
        return projecting(volume, wholeAxis(volume, Axis::Y)).work(run);
    }};
}

/// As the window does: one job for each frame, which ends with pixels.
Job showing(const Volume& volume, const std::vector<ProjectionRequest>& frames) {
    return {[=](Run& run) {
        Values all;
        for (const ProjectionRequest& frame : frames) {
            const Values shown = run.on(volume, [&](Projector& projector) {
                const DisplayBuffer pixels = projector.project(frame, ignoreProgress)->pixels(MemorySpace::Host, 100);
                return Values(pixels.data.get(), pixels.data.get() + std::ptrdiff_t{pixels.width} * pixels.height);
            });
            all.insert(all.end(), shown.begin(), shown.end());
        }
        return all;
    }};
}

Job measuring(const Volume& volume, const std::function<Values(StatisticsCalculator&)>& work) {
    return {[=](Run& run) { return run.on(volume, [&](Projector& each) { return work(*measurerOf(each, volume)); }); }};
}

Job backProjecting(const Volume& volume) {
    const FbpParameters scan{evenAngles(12, 180), spanningDetector(volume, Axis::Z), sliceGrid(volume, Axis::Z)};
    const Array rows = filtered(
        makeCpuProjector(volume)->project(wholeSinogram(volume, Axis::Z, scan.anglesDeg), ignoreProgress)->values(),
        scan);
    return {[=](Run& run) {
        return run.on(volume, [&](Projector& projector) {
            return asDoubles(backProjectorOf(projector)->backProject(rows, scan, {0, 12}, ignoreProgress));
        });
    }};
}

Job scattering(const Volume& volume) {
    return {[=](Run& run) {
        const Volume binned = runBinning(planBinning(volume, 2, Aggregation::Sum), run.choice, ignoreProgress).volume;
        run.warnings.insert(run.warnings.end(), binned.warnings.begin(), binned.warnings.end());
        return asDoubles(binned.voxels);
    }};
}

SinogramRequest sweepOf(const Volume& volume) {
    SinogramRequest sweep = wholeSinogram(volume, Axis::Z, evenAngles(6, 180));
    sweep.eachSlice = true;
    return sweep;
}

void addProjectingRows(const Volume& volume) {
    QTest::newRow("upload while reading") << uploadingEarly(volume);
    QTest::newRow("along an axis") << showing(volume, {wholeAxis(volume, Axis::X)});
    QTest::newRow("views of a sweep") << showing(
        volume, {wholeView(volume, Axis::Z, 10), wholeView(volume, Axis::Z, 70), wholeView(volume, Axis::Z, 130)});
    QTest::newRow("sinogram of a slab") << projecting(volume, wholeSinogram(volume, Axis::Z, evenAngles(6, 180)));
    QTest::newRow("sweep") << projecting(volume, sweepOf(volume));
    ViewRequest fan = wholeView(volume, Axis::Z, 25);
    fan.beam = {BeamKind::Fan, 200, 100};
    QTest::newRow("fan beam") << projecting(volume, fan);
    const Volume large = noiseVolume({128, 96, 96}, ScalarType::UInt16);
    QTest::newRow("streamed sweep") << projecting(large, sweepOf(large), std::size_t{2} << 20U);
}

void addMeasuringRows(const Volume& volume) {
    const auto mask = std::make_shared<const Volume>(
        makeVolume(volume.size(), ScalarType::UInt8, [](const Size3& at) { return static_cast<double>(at.x % 2); }));
    QTest::newRow("statistics in a mask") << measuring(volume, [mask](StatisticsCalculator& calculator) {
        const Statistics figures = calculator.statistics({.mask = mask}, ignoreProgress);
        return Values{static_cast<double>(figures.count), figures.sum};
    });
    QTest::newRow("histogram") << measuring(volume, [](StatisticsCalculator& calculator) {
        const Histogram histogram = calculator.histogram({}, {0, 65536}, 16, ignoreProgress);
        return Values(histogram.counts.begin(), histogram.counts.end());
    });
    QTest::newRow("list of voxels") << measuring(volume, [](StatisticsCalculator& calculator) {
        Values all;
        const auto take = [&](std::span<const std::int64_t> some) { all.insert(all.end(), some.begin(), some.end()); };
        calculator.listVoxels({.above = 60000}, take, ignoreProgress);
        return all;
    });
    QTest::newRow("selected voxels") << measuring(
        volume, [along = wholeAxis(volume, Axis::Z)](StatisticsCalculator& calculator) {
            return project(*calculator.masked({.above = 30000}, ignoreProgress), along);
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
    }

    void survives_data() {
        QTest::addColumn<Job>("job");
        const Volume volume = noiseVolume(oddSize, ScalarType::UInt16);
        addProjectingRows(volume);
        addMeasuringRows(volume);
        QTest::newRow("scatter") << scattering(volume);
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
        const auto projector = CudaDevice().makeProjector(volume, ignoreProgress);
        const auto earlier = projector->project(wholeAxis(volume, Axis::Z), ignoreProgress);
        const FaultyCuda cuda(fault, 0);
        try {
            (void)projector->project(sweepOf(volume), ignoreProgress);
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
        QVERIFY_THROWS_EXCEPTION(DeviceError, (void)projector->project(sweepOf(volume), ignoreProgress));
        QVERIFY_THROWS_EXCEPTION(DeviceError, (void)CudaDevice().makeProjector(volume, ignoreProgress));
    }
};

QTEST_GUILESS_MAIN(DeviceFaultsTest)
#include "DeviceFaultsTest.moc"
