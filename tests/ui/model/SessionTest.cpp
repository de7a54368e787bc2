// What edits do to the state, the volume and the images.

#include "operations/Project.h"
#include "operations/scan/ValuesCommand.h"
#include "operations/scan/ViewerDefaults.h"
#include "tests/support/Reference.h"
#include "tests/support/Volumes.h"
#include "tests/ui/model/support/FakeGpu.h"
#include "tests/ui/model/support/SessionFixture.h"
#include "tests/ui/model/support/TestFiles.h"
#include "ui/model/ScanActions.h"
#include "ui/model/SourceActions.h"
#include "ui/model/ViewActions.h"
#include "ui/model/VoxelPicking.h"

using namespace raysum;
using test::SessionFixture;

namespace {

/// Three time points of 2 x 2 x 2 voxels.
QByteArray timeSeries(const QByteArray& voxels) {
    return "NRRD0004\ntype: uint8\ndimension: 4\nsizes: 2 2 2 3\nencoding: raw\n\n" + voxels;
}

void goToFrame(Session& session, int frame) {
    session.change([=](ViewerState& state) { state.source.frame = frame; });
}

ViewerState coneThrough(const char* source) {
    return {.source = {.path = source}, .scan = {.beam = {.kind = BeamKind::Cone}}};
}

std::vector<double> valuesOf(const DisplayImage& image) {
    return test::asDoubles(image.result->values());
}

} // namespace

class SessionTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

private slots:
    void modesGiveTheirValuesAndTheMedianStaysOnAnAxis() {
        SessionFixture fixture(test::writeVolume(m_folder, "squares.nrrd",
                                                 test::makeVolume({6, 6, 3}, ScalarType::Int16, [](const Size3& at) {
                                                     return static_cast<double>(at.z * at.z * 3);
                                                 })));
        for (const auto& [mode, value] : {std::pair(ProjectionMode::Mean, 5.0),
                                          {ProjectionMode::Max, 12.0},
                                          {ProjectionMode::Min, 0.0},
                                          {ProjectionMode::Std, std::sqrt(39.0)},
                                          {ProjectionMode::Median, 3.0}}) {
            edit::setMode(fixture.session, mode);
            QCOMPARE(fixture.image().result->valueAt(0), value);
        }
        edit::turnTo(fixture.session, 80);
        QVERIFY(fixture.session.state().scan.mode == ProjectionMode::Mean);
        edit::setMode(fixture.session, ProjectionMode::Median);
        QVERIFY(fixture.session.scan().axis == Axis::X);
        QCOMPARE(fixture.takeMessages(), QStringList());
    }

    void xrayLeavesNoLogarithmicScaleBehind_data() {
        QTest::addColumn<bool>("bins");
        QTest::newRow("another quantity") << false;
        QTest::newRow("another grid") << true;
    }

    void xrayLeavesNoLogarithmicScaleBehind() {
        QFETCH(const bool, bins);
        SessionFixture fixture("phantom:head:32");
        edit::setMode(fixture.session, ProjectionMode::Xray);
        edit::setSlab(fixture.session, Interval{-10, 10});
        edit::setWindow(fixture.session, ViewName::Projection, {0.2, 0.7});
        const DisplaySettings& display = fixture.session.state().views.projection;
        QVERIFY(display.window && display.colors.logOfValues);
        bins ? edit::bin(fixture.session, 2) : edit::setSlab(fixture.session, Interval{-50, 50});
        fixture.settle();
        QVERIFY(!display.window && display.colors == ColorMapping());
    }

    void conesSlabPassesThroughThePointFromEverySide() {
        SessionFixture fixture(coneThrough("phantom:head:32"));
        Session& session = fixture.session;
        edit::pickPoint(session, {45, 0, 0});
        edit::setSlab(session, Interval{-10, 10});
        const auto offsetFromSideMm = [&](AnatomicalDirection side) {
            edit::lookFrom(session, side);
            return std::abs(session.scan().depthMm.value().middle() * session.scan().rayDirection.x - 45);
        };
        QCOMPARE_LT(offsetFromSideMm(AnatomicalDirection::Right), 1);
        QCOMPARE_LT(offsetFromSideMm(AnatomicalDirection::Left), 1);
        edit::lookFrom(session, AnatomicalDirection::Superior);
        QCOMPARE_LT(offsetFromSideMm(AnatomicalDirection::Left), 1);
        edit::lookAlong(session, Axis::Y);
        QCOMPARE_LT(offsetFromSideMm(AnatomicalDirection::Left), 1);
    }

    void viewFromASideOpensAsItWasLeft() {
        SessionFixture fixture(coneThrough("phantom:head:16"));
        Session& session = fixture.session;
        for (const ProjectionMode mode : {ProjectionMode::Median, ProjectionMode::Sum}) {
            edit::setMode(session, ProjectionMode::Median);
            edit::lookFrom(session, AnatomicalDirection::Right);
            edit::setMode(session, mode);
            const ViewerState reopened = withViewerDefaults(session.state(), session.volume());
            QVERIFY(resolveScan(reopened.scan, session.volume()).projectionRequest() ==
                    session.scan().projectionRequest());
        }
    }

    void conesContrastHoldsAsItPassesASide() {
        SessionFixture fixture(coneThrough("phantom:head:32"));
        edit::setSlab(fixture.session, Interval{50, 80});
        const Interval window = fixture.image().valueSample->autoWindow();
        for (const double angleDeg : {45, 90, 180}) {
            edit::turnTo(fixture.session, angleDeg);
            QVERIFY(fixture.image().valueSample->autoWindow() == window);
        }
    }

    void voxelSizeThatPutsTheSourceInsideIsRefused() {
        SessionFixture fixture(coneThrough("phantom:bead:32"));
        fixture.session.change([](ViewerState& state) { state.scan.beam.sourceDistanceMm = 70; });
        fixture.session.change([](ViewerState& state) { state.source.spacingMm = Vec3{9, 9, 9}; });
        QVERIFY(fixture.takeMessages().join(' ').contains("source"));
        QVERIFY(!fixture.session.state().source.spacingMm);
        QCOMPARE(fixture.session.volume().spacingMm().x, 1);
    }

    void typedVoxelSizeNeitherReadsNorUploadsAgain_data() {
        QTest::addColumn<SourceSettings>("source");
        const Box crop{{2, 11}, {1, 9}, {1, 7}};
        QTest::newRow("whole") << SourceSettings();
        QTest::newRow("cropped and downsampled") << SourceSettings{.crop = crop, .downsample = 2};
        QTest::newRow("cropped and binned") << SourceSettings{.crop = crop, .bin = 3};
    }

    void typedVoxelSizeNeitherReadsNorUploadsAgain() {
        QFETCH(SourceSettings, source);
        Volume volume = test::withSpacing(test::noiseVolume({12, 10, 8}, ScalarType::UInt8), {1, 1, 2});
        volume.geometry.originMm = {-30, 20, 7};
        volume.geometry.positionKnown = volume.geometry.relatesToPatient = true;
        const QString path = test::writeVolume(m_folder, "placed.nrrd", volume);
        source.path = path.toStdString();
        ViewerState state{.source = source, .scan = {.direction = Orbit{30}, .mode = ProjectionMode::Integral}};
        test::FakeGpu gpu;
        SessionFixture typed(state, gpu.choice());
        const std::vector<double> before = valuesOf(typed.image());

        state.source.spacingMm = Vec3{0.25, 0.75, 3};
        test::FakeGpu otherGpu;
        SessionFixture opened(state, otherGpu.choice());
        QVERIFY(QFile::remove(path));
        typed.session.change([&](ViewerState& edited) { edited.source = state.source; });
        QCOMPARE(typed.takeMessages(), QStringList());
        QCOMPARE(gpu.uploadCount.load(), 1);
        QVERIFY(typed.session.geometry() == opened.session.geometry());
        QVERIFY(valuesOf(typed.image()) != before);
        for (const ImageRole role : {ImageRole::Projection, ImageRole::Sinogram}) {
            QCOMPARE(valuesOf(typed.image(role)), valuesOf(opened.image(role)));
        }
    }

    void lineProfileGetsItsValuesOnTheHost_data() {
        QTest::addColumn<ViewName>("view");
        QTest::newRow("projection") << ViewName::Projection;
        QTest::newRow("slice") << ViewName::Slice;
        QTest::newRow("sinogram") << ViewName::Sinogram;
        QTest::newRow("reconstruction") << ViewName::Reconstruction;
    }

    void lineProfileGetsItsValuesOnTheHost() {
        QFETCH(const ViewName, view);
        test::FakeGpu gpu;
        SessionFixture fixture({.source = {.path = "phantom:bead:16"}, .reconstruction = {.isShown = true}},
                               gpu.choice());
        const std::vector<double> values = valuesOf(fixture.image(imageRoleOf(view)));
        edit::changeDisplay(fixture.session, view, [](DisplaySettings& display) { display.line = {1, 1, 14, 9}; });
        QVERIFY(fixture.image(imageRoleOf(view)).result->memory() == MemorySpace::Host);
        QCOMPARE(valuesOf(fixture.image(imageRoleOf(view))), values);
    }

    void binningKeepsTheMask() {
        const Size3 size{8, 4, 4};
        SessionFixture fixture(
            test::writeVolume(m_folder, "threes.nrrd", test::constantVolume(size, ScalarType::UInt8, 3)));
        const QString mask = test::writeVolume(
            m_folder, "left.nrrd",
            test::makeVolume(size, ScalarType::UInt8, [](const Size3& at) { return at.x < 4 ? 1 : 0; }));
        fixture.session.change([&](ViewerState& state) { state.selection.maskPath = mask.toStdString(); });
        fixture.settle();
        edit::bin(fixture.session, 2);
        QCOMPARE(valuesOf(fixture.image()), (std::vector<double>{6, 6, 0, 0, 6, 6, 0, 0}));
        edit::bin(fixture.session, 1);
        QCOMPARE(fixture.image().result->valueAt(3), 12);
        QCOMPARE(fixture.image().result->valueAt(4), 0);
        QCOMPARE(fixture.takeMessages(), QStringList());
    }

    void clickPicksNoVoxelThatTheSelectionHides_data() {
        QTest::addColumn<SelectionSettings>("selection");
        QTest::addColumn<int>("slice");
        const QString mask = test::writeVolume(
            m_folder, "top.nrrd",
            test::makeVolume({3, 3, 8}, ScalarType::UInt8, [](const Size3& at) { return at.z >= 5 ? 1 : 0; }));
        QTest::newRow("no selection") << SelectionSettings() << 0;
        QTest::newRow("a threshold") << SelectionSettings{.below = 65} << 2;
        QTest::newRow("a mask") << SelectionSettings{.maskPath = mask.toStdString()} << 5;
        QTest::newRow("a tint hides nothing") << SelectionSettings{.below = 65, .tintOnly = true} << 0;
        QTest::newRow("an empty ray keeps the slice") << SelectionSettings{.above = 200} << 4;
    }

    void clickPicksNoVoxelThatTheSelectionHides() {
        QFETCH(const SelectionSettings, selection);
        QFETCH(const int, slice);
        const QString path = test::writeVolume(m_folder, "falling.nrrd",
                                               test::makeVolume({3, 3, 8}, ScalarType::UInt8, [](const Size3& at) {
                                                   return static_cast<double>(80 - 10 * at.z);
                                               }));
        SessionFixture fixture({.source = {.path = path.toStdString()}, .selection = selection});
        edit::pickExtremeVoxel(fixture.session, std::get<AxisProjectionRequest>(fixture.image().request), {});
        QCOMPARE(fixture.session.scan().slice, slice);
    }

    void editThatRunsOutOfMemoryIsReported() {
        SessionFixture fixture("phantom:bead:16");
        const ViewerState before = fixture.session.state();
        fixture.session.change([](ViewerState& state) {
            state.scan.mode = ProjectionMode::Max;
            throw std::bad_alloc();
        });
        QCOMPARE(fixture.takeMessages(), {"Error: This needs more memory than is free"});
        QVERIFY(fixture.session.state() == before);
    }

    void timePointsOfAnXrayShareOneScale_data() {
        QTest::addColumn<ProjectionMode>("modeBetween");
        QTest::newRow("from one to the next") << ProjectionMode::Xray;
        QTest::newRow("with a sum in between") << ProjectionMode::Sum;
    }

    void timePointsOfAnXrayShareOneScale() {
        QFETCH(const ProjectionMode, modeBetween);
        const QString path = m_folder.filePath("rising.nrrd");
        test::writeFile(path, timeSeries(QByteArray(8, 10) + QByteArray(8, 20) + QByteArray(8, 30)));
        SessionFixture fixture(path);
        edit::setMode(fixture.session, ProjectionMode::Xray);
        const double first = fixture.image().result->valueAt(0);
        QVERIFY(first > 0.01 && first < 0.99);
        for (const int frame : {1, 2}) { // Beer-Lambert's law.
            edit::setMode(fixture.session, modeBetween);
            goToFrame(fixture.session, frame);
            fixture.settle();
            edit::setMode(fixture.session, ProjectionMode::Xray);
            QCOMPARE(fixture.image().result->valueAt(0), std::pow(first, frame + 1));
        }

        const ViewerSettings window{.state = fixture.session.state(),
                                    .output = {m_folder.filePath("again.nrrd").toStdString()}};
        const CommandInvocation copied = valuesCommand(window, fixture.session.scan(), ViewName::Projection);
        ProjectSettings command{.source = {.path = copied.source}};
        optionsOf(copied.command, command).apply(copied.options);
        writeProjection(copied.command, command, {});
        QCOMPARE(test::asDoubles(loadVolume({.path = window.output.path}, ignoreProgress).volume.voxels),
                 valuesOf(fixture.image()));
    }

    void stateNamesTheFrameThatOvertookABinning() {
        const QString path = m_folder.filePath("binned.nrrd");
        test::writeFile(path, timeSeries("AAAAAAAABBBBBBBBCCCCCCCC"));
        SessionFixture fixture(path);
        fixture.session.change([](ViewerState& state) { state.source.bin = 2; });
        QTest::qSleep(200); // The read ends, but its result is not delivered yet.
        goToFrame(fixture.session, 1);
        fixture.settle();
        QCOMPARE(fixture.session.volume().voxels.valueAt(0), 8 * 'B');
        QCOMPARE(fixture.session.state().source.frame, 1);
    }

    void volumeOutlivesItsFileAndNeverMixesWithAnotherVersion() {
        const QString path = m_folder.filePath("a.nrrd");
        const QByteArray otherVersion = timeSeries(QByteArray(24, 'x'));
        test::writeFile(path, timeSeries("AAAAAAAABBBBBBBBCCCCCCCC"));
        SessionFixture fixture(path);
        goToFrame(fixture.session, 1);
        QCOMPARE(fixture.takeMessages(), QStringList());
        for (const QString change : {"changed", "been moved or deleted"}) {
            change == "changed" ? test::writeFile(path, otherVersion) : (void)QFile::remove(path);
            goToFrame(fixture.session, 2);
            QCOMPARE(fixture.takeMessages(), {"Error: a.nrrd has " + change + " since it was opened; open it again"});
            QCOMPARE(fixture.session.state().source.frame, 1);
            edit::lookAlong(fixture.session, change == "changed" ? Axis::X : Axis::Y);
            QCOMPARE(fixture.image().result->valueAt(0), 2 * 'B');
        }
        test::writeFile(path, otherVersion);
        fixture.session.open(path);
        fixture.settle();
        goToFrame(fixture.session, 2);
        QCOMPARE(fixture.takeMessages(), QStringList());
        QCOMPARE(fixture.session.volume().voxels.valueAt(0), 'x');
    }
};

QTEST_GUILESS_MAIN(SessionTest)
#include "SessionTest.moc"
