#include "core/compute/ComputeContext.h"

#include "core/compute/VolumeCache.h"
#include "core/projection/Project.h"
#include "tests/core/SimulatedGpu.h"
#include "tests/support/Volumes.h"

#include <QTest>

#include <future>
#include <latch>

using namespace raysum;
using namespace raysum::test;

namespace {

struct Fixture {
    explicit Fixture(bool cpuMayTakeOver)
        : context({gpu, cpuMayTakeOver}, [this](const std::string& warning) { warnings.push_back(warning); }) {}

    double firstSum() {
        double sum = 0;
        context.run([&](Backend& backend) {
            const AxisProjectionRequest request{Axis::Z, {0, 5}};
            sum = project(backend, sevens.on(backend, {}, ignoreProgress), request, ignoreProgress)->valueAt(0);
        });
        return sum;
    }

    std::shared_ptr<SimulatedGpu> gpu = std::make_shared<SimulatedGpu>();
    VolumeCache sevens{constantVolume({2, 3, 5}, ScalarType::UInt8, 7)};
    std::vector<std::string> warnings;
    ComputeContext context;
};

void addFailureRows() {
    QTest::addColumn<bool>("atUpload");
    QTest::newRow("out of memory at the upload") << true;
    QTest::newRow("lost during a projection") << false;
}

} // namespace

class ComputeContextTest : public QObject {
    Q_OBJECT

private slots:
    void takesTheGpuOnlyWhereThereIsOne() {
        QCOMPARE(Fixture(true).context.backend().kind(), BackendKind::Cuda);
        QCOMPARE(ComputeContext({}, nullptr).backend().kind(), BackendKind::Cpu);

        Fixture fixture(true);
        fixture.gpu->available = false;
        QCOMPARE(fixture.firstSum(), 35);
        QVERIFY(fixture.gpu->uploadCount == 0 && fixture.warnings.empty());
    }

    void cpuTakesOverWithOneWarning_data() { addFailureRows(); }

    void cpuTakesOverWithOneWarning() {
        QFETCH(const bool, atUpload);
        Fixture fixture(true);
        (atUpload ? fixture.gpu->isFull : fixture.gpu->isLost) = true;
        QCOMPARE(fixture.firstSum(), 35);
        QCOMPARE(fixture.firstSum(), 35);
        QCOMPARE(fixture.context.backend().kind(), BackendKind::Cpu);
        QCOMPARE(fixture.warnings.size(), 1);
        QCOMPARE(fixture.warnings[0],
                 atUpload ? "going on with the CPU: device full" : "going on with the CPU: device lost");
    }

    void cudaAloneFails_data() { addFailureRows(); }

    void cudaAloneFails() {
        QFETCH(const bool, atUpload);
        Fixture fixture(false);
        (atUpload ? fixture.gpu->isFull : fixture.gpu->isLost) = true;
        QVERIFY_THROWS_EXCEPTION(DeviceError, fixture.firstSum());
        QCOMPARE(fixture.context.backend().kind(), BackendKind::Cuda);
    }

    void otherErrorsLeaveTheGpuInUse() {
        Fixture fixture(true);
        QVERIFY_THROWS_EXCEPTION(Error, fixture.context.run([](Backend&) { throw Error("a bad request"); }));
        QVERIFY_THROWS_EXCEPTION(Cancelled, fixture.context.run([](Backend&) { throw Cancelled(); }));
        QCOMPARE(fixture.context.backend().kind(), BackendKind::Cuda);
    }

    void twoThreadsThatFailTogetherWarnOnce() {
        Fixture fixture(true);
        std::latch bothOnGpu(2);
        std::atomic<int> runsOnCpu = 0;
        const auto run = [&] {
            fixture.context.run([&](Backend& backend) {
                if (backend.kind() == BackendKind::Cuda) {
                    bothOnGpu.arrive_and_wait();
                    throw DeviceError("device lost");
                }
                ++runsOnCpu;
            });
        };
        auto other = std::async(std::launch::async, run);
        run();
        other.get();
        QCOMPARE(runsOnCpu.load(), 2);
        QCOMPARE(fixture.warnings.size(), 1);
    }
};

QTEST_APPLESS_MAIN(ComputeContextTest)
#include "ComputeContextTest.moc"
