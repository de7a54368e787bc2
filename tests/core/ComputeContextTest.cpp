#include "core/compute/ComputeContext.h"

#include "core/Error.h"
#include "tests/support/Requests.h"
#include "tests/support/Volumes.h"

#include <QTest>

using namespace raysum;

namespace {

class LostDevice : public Projector {
public:
    std::shared_ptr<const Image> project(const ProjectionRequest&, const Progress&) override {
        throw DeviceError("device lost");
    }
    void readAllVoxels() override {}
    [[nodiscard]] BackendKind backend() const override { return BackendKind::Cuda; }
    [[nodiscard]] std::string deviceName() const override { return "lost"; }
};

BackendChoice failing(bool atUpload, bool cpuMayTakeOver) {
    return {[atUpload](const Volume&, const Progress&) -> std::unique_ptr<Projector> {
                if (atUpload) {
                    throw OutOfDeviceMemory("device full");
                }
                return std::make_unique<LostDevice>();
            },
            cpuMayTakeOver};
}

double firstSum(ComputeContext& engine) {
    double sum = 0;
    engine.use(ignoreProgress, [&](Projector& projector) {
        sum = projector.project(test::wholeAxis(engine.volume(), Axis::Z), ignoreProgress)->valueAt(0);
    });
    return sum;
}

} // namespace

class ComputeContextTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() {
        QTest::addColumn<bool>("atUpload");
        QTest::newRow("out of memory at the upload") << true;
        QTest::newRow("lost during a projection") << false;
    }

    void cpuTakesOverWithOneWarning() {
        QFETCH_GLOBAL(bool, atUpload);
        std::vector<std::string> warnings;
        ComputeContext engine(test::constantVolume({2, 3, 5}, ScalarType::UInt8, 7), failing(atUpload, true),
                              [&](const std::string& warning) { warnings.push_back(warning); });
        QCOMPARE(firstSum(engine), 35);
        QCOMPARE(firstSum(engine), 35);
        QCOMPARE(warnings.size(), 1);
        QVERIFY(warnings[0].ends_with(atUpload ? "device full" : "device lost"));
    }

    void cudaAloneFails() {
        QFETCH_GLOBAL(bool, atUpload);
        ComputeContext engine(test::constantVolume({2, 3, 5}, ScalarType::UInt8, 7), failing(atUpload, false), nullptr);
        QVERIFY_THROWS_EXCEPTION(DeviceError, firstSum(engine));
    }
};

QTEST_APPLESS_MAIN(ComputeContextTest)
#include "ComputeContextTest.moc"
