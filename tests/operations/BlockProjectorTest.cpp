#include "operations/BlockProjector.h"

#include "core/Error.h"
#include "core/cpu/CpuBackend.h"
#include "core/projection/Project.h"
#include "io/ImageWriter.h"
#include "io/LoadVolume.h"
#include "tests/support/Requests.h"
#include "tests/support/Volumes.h"

#include <QTemporaryDir>
#include <QTest>

using namespace raysum;
using namespace raysum::test;

namespace {

std::vector<ProjectionRequest> requestsOfEveryKind(const Volume& volume) {
    std::vector<ProjectionRequest> requests;
    for (const Axis axis : allAxes) {
        const auto add = [&](const Reduction& reduction, const Beam& beam) {
            const CircularGeometry twoAngles{axis, {0, 70}, {25, 1}, beam};
            requests.insert(requests.end(), {AxisProjectionRequest{axis, {1, 9}, reduction},
                                             projectionRequest(volume, {axis, {33}, {25, 1}, beam}, reduction),
                                             sinogramRequest(twoAngles, {2, 9}, reduction),
                                             stackRequest(twoAngles, {2, 9}, reduction)});
        };
        for (const ProjectionMode mode : {ProjectionMode::Sum, ProjectionMode::Integral, ProjectionMode::Min,
                                          ProjectionMode::Std, ProjectionMode::Depth}) {
            add({mode}, {});
        }
        add({ProjectionMode::Xray, -1000, 1e-6}, {BeamKind::Fan, 90, 60, {1, 2, 3}});
    }
    return requests;
}

/// Notes the largest block of several slices that it is given.
struct WatchingBackend : CpuBackend {
    std::size_t largestBytes = 0;

    ImagePtr prepareVolume(const ImagePtr& voxels, const Progress& progress) override {
        largestBytes = std::max(largestBytes, sizeOf(voxels->shape()).z > 1 ? voxels->values().byteCount() : 0);
        return CpuBackend::prepareVolume(voxels, progress);
    }
};

} // namespace

class BlockProjectorTest : public QObject {
    Q_OBJECT

private slots:
    void givesWhatTheWholeVolumeGives_data() {
        QTest::addColumn<int>("downsample");
        QTest::newRow("cropped") << 1;
        QTest::newRow("cropped and downsampled") << 2;
    }

    void givesWhatTheWholeVolumeGives() {
        QFETCH(int, downsample);
        const QTemporaryDir folder;
        const SourceSettings options{.path = folder.filePath("noise.nrrd").toStdString(),
                                     .crop = Box{{1, 26}, {2, 23}, {1, 20}},
                                     .downsample = downsample};
        const Volume noise = withSpacing(noiseVolume({27, 23, 21}, ScalarType::Int16), {0.5, 1, 2});
        writeImage(options.path, noise.voxels, {noise.geometry});
        const Volume whole = loadVolume(options, ignoreProgress).volume;
        const std::int64_t mostBytes = downsample == 1 ? 2400 : 1300;

        const auto watching = std::make_shared<WatchingBackend>();
        ComputeContext context({watching}, {});
        VolumeLoader source(options, ignoreProgress);
        BlockProjector inBlocks(source, mostBytes, context);
        CpuBackend cpu;
        for (const ProjectionRequest& request : requestsOfEveryKind(whole)) {
            const Array expected =
                project(cpu, uploadVolume(cpu, whole, ignoreProgress), request, ignoreProgress)->values();
            const Array values = inBlocks.project(request, ignoreProgress);
            QVERIFY(values.shape() == expected.shape() && values.type() == expected.type());
            for (std::int64_t index = 0; index < values.count(); ++index) {
                QCOMPARE(static_cast<float>(values.valueAt(index)), static_cast<float>(expected.valueAt(index)));
            }
        }
        const ProjectionRequest cone =
            projectionRequest(whole, {Axis::Z, {0}, {25, 1}, {BeamKind::Cone, 90, 60, {}, 5}});
        QVERIFY_THROWS_EXCEPTION(Error, (void)inBlocks.project(cone, ignoreProgress));
        QCOMPARE_GT(watching->largestBytes, 0U);
        QCOMPARE_LE(watching->largestBytes, static_cast<std::size_t>(mostBytes));
    }

    void leavesOutPadding() {
        Volume whole = noiseVolume({13, 11, 10}, ScalarType::Int16);
        whole.padding = {0, 20000};
        ComputeContext context({}, {});
        VolumeLoader source({}, whole);
        BlockProjector inBlocks(source, 2400, context);
        CpuBackend cpu;
        for (const ProjectionRequest& request : requestsOfEveryKind(whole)) {
            const Array expected =
                project(cpu, uploadVolume(cpu, whole, ignoreProgress), request, ignoreProgress)->values();
            const Array values = inBlocks.project(request, ignoreProgress);
            for (std::int64_t index = 0; index < values.count(); ++index) {
                QCOMPARE(static_cast<float>(values.valueAt(index)), static_cast<float>(expected.valueAt(index)));
            }
        }
    }
};

QTEST_APPLESS_MAIN(BlockProjectorTest)
#include "BlockProjectorTest.moc"
