#include "operations/SlabProjector.h"
#include "core/Error.h"
#include "core/cpu/CpuBackend.h"
#include "io/ImageWriter.h"
#include "io/LoadVolume.h"
#include "tests/support/Volumes.h"

#include <QTemporaryDir>
#include <QTest>

using namespace raysum;

namespace {

std::vector<ProjectionRequest> requestsOfEveryKind() {
    std::vector<ProjectionRequest> requests;
    for (const Axis axis : allAxes) {
        for (const ProjectionMode mode :
             {ProjectionMode::Sum, ProjectionMode::Integral, ProjectionMode::Min, ProjectionMode::Std}) {
            requests.emplace_back(AxisProjectionRequest{axis, {1, 9}, {mode}});
            requests.emplace_back(ViewRequest{axis, 33, {25, 1}, {mode}});
            for (const bool eachSlice : {false, true}) {
                requests.emplace_back(SinogramRequest{axis, {2, 9}, eachSlice, {0, 70}, {25, 1}, {mode}});
            }
        }
        const Reduction xray{ProjectionMode::Xray, -1000, 1e-6};
        const Beam fan{BeamKind::Fan, 90, 60, {1, 2, 3}};
        requests.insert(requests.end(),
                        {AxisProjectionRequest{axis, {1, 9}, xray}, ViewRequest{axis, 33, {25, 1}, xray, {}, fan},
                         SinogramRequest{axis, {2, 9}, false, {0, 70}, {25, 1}, xray, fan}});
    }
    return requests;
}

} // namespace

class SlabProjectorTest : public QObject {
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
        writeImage(options.path, test::noiseVolume({27, 23, 21}, ScalarType::Int16).voxels, {2, 1, 0.5});
        const auto whole = makeCpuProjector(loadVolume(options, ignoreProgress));

        const std::int64_t mostBytes = downsample == 1 ? 2400 : 1300;
        std::size_t largestPart = 0;
        VolumeLoader source(options, ignoreProgress);
        const auto inSlabs =
            makeSlabProjector(source, mostBytes, {[&](const Volume& part, const Progress&) {
                                  largestPart = std::max(largestPart, part.size().z > 1 ? part.voxels.byteCount() : 0);
                                  return makeCpuProjector(part);
                              }},
                              {});
        for (const ProjectionRequest& request : requestsOfEveryKind()) {
            const Array expected = whole->project(request, ignoreProgress)->values();
            const Array values = inSlabs->project(request, ignoreProgress)->values();
            QVERIFY(values.shape() == expected.shape() && values.type() == expected.type());
            for (std::int64_t index = 0; index < values.count(); ++index) {
                QCOMPARE(static_cast<float>(values.valueAt(index)), static_cast<float>(expected.valueAt(index)));
            }
        }
        const ViewRequest cone{.detector = {25, 1}, .beam = {BeamKind::Cone, 90, 60, {}, 5}};
        QVERIFY_THROWS_EXCEPTION(Error, (void)inSlabs->project(cone, ignoreProgress));
        QCOMPARE_LE(largestPart, static_cast<std::size_t>(mostBytes));
    }
};

QTEST_APPLESS_MAIN(SlabProjectorTest)
#include "SlabProjectorTest.moc"
