#include "core/Error.h"
#include "io/ImageWriter.h"
#include "io/LoadVolume.h"
#include "operations/Project.h"
#include "operations/Reconstruct.h"
#include "operations/scan/ScanCommands.h"
#include "operations/settings/SessionFile.h"
#include "tests/operations/ParseOptions.h"
#include "tests/support/Reference.h"
#include "tests/ui/model/support/FakeGpu.h"
#include "tests/ui/model/support/SessionFixture.h"
#include "tests/ui/model/support/TestFiles.h"
#include "ui/model/DirectionActions.h"
#include "ui/model/MeasuredActions.h"
#include "ui/model/ScanActions.h"
#include "ui/model/SourceActions.h"

using namespace raysum;
using test::SessionFixture;

namespace {

constexpr std::int64_t viewCount = 90;
constexpr std::int64_t rowCount = 5;
constexpr std::int64_t columnCount = 64;
constexpr double trueAxis = 34.5;

/// The transmission of a rod of radius 9, which lies 8 along x from the axis and attenuates 0.01 * (row + 1) a pixel.
Array rodScan() {
    Array scan({viewCount, rowCount, columnCount}, ScalarType::Float32);
    for (std::int64_t index = 0; float& value : scan.as<float>()) {
        const auto [line, column] = std::div(index++, columnCount);
        const auto [view, row] = std::div(line, rowCount);
        const double off = static_cast<double>(column) - trueAxis - 8 * rotation(2.0 * static_cast<double>(view)).cos;
        value = static_cast<float>(
            std::exp(-0.01 * static_cast<double>(row + 1) * 2 * std::sqrt(std::max(0.0, 81 - off * off))));
    }
    return scan;
}

ViewerState stateOf(const QString& source, const QString& options) {
    ViewerState state = test::parseState(
        QString(options).replace(QRegularExpression(" (?!--)"), "=").remove("--").remove(QRegularExpression("=$")));
    state.source.path = source.toStdString();
    return state;
}

std::vector<double> valuesOf(SessionFixture& fixture, ImageRole role) {
    return test::asDoubles(fixture.image(role).result->values());
}

} // namespace

class ScanSessionTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    QString m_rod = m_folder.filePath("rod.npy");

    [[nodiscard]] ViewerState rodState(const QString& options = {}) const {
        return stateOf(m_rod, "--projections --signal transmission --range 0:180 " + options);
    }

    /// What the copied command of a view writes.
    [[nodiscard]] std::vector<double> valuesOfCommand(const Session& session, ViewName view) const {
        const std::string path = m_folder.filePath("copied.npy").toStdString();
        const CommandInvocation copied =
            scanValuesCommand({.state = session.state(), .output = {path}}, session.scan(), view);
        const auto parsed = [&]<typename Settings>(Settings settings) {
            settings.source.path = copied.source;
            const OptionList list = optionsOf(copied.command, settings);
            list.apply(copied.options);
            list.requireEffect(copied.options);
            return settings;
        };
        if (view == ViewName::Slice) {
            writeReconstruction(parsed(ReconstructSettings()), {});
        } else {
            writeProjection(copied.command, parsed(ProjectSettings()), {});
        }
        return test::asDoubles(loadVolume({.path = path}, ignoreProgress).volume.voxels);
    }

private slots:
    void initTestCase() { writeImage(m_rod.toStdString(), rodScan(), {}); }

    void viewsShowTheRod() {
        SessionFixture fixture(rodState("--angle 41.5"));
        QCOMPARE(fixture.takeMessages(), QStringList());
        QCOMPARE_LT(std::abs(*fixture.session.state().measured.axisColumn - trueAxis), 0.1);
        QCOMPARE_LT(std::abs(valuesOf(fixture, ImageRole::Slice)[32 * columnCount + 40] - 0.03), 0.001);
        QCOMPARE(test::shownAngleDeg(fixture.session), 42);
        QCOMPARE_LT(std::abs(std::ranges::max(valuesOf(fixture, ImageRole::Projection)) - 0.05 * 18), 0.002);
        QVERIFY(fixture.session.document().renderVolume());

        fixture.session.change([](ViewerState& state) { state.stage = ScanStage::Raw; });
        edit::goToSlice(fixture.session, 4);
        QCOMPARE(valuesOf(fixture, ImageRole::Sinogram)[7 * columnCount + 40],
                 rodScan().valueAt((7 * rowCount + 4) * columnCount + 40));
        QCOMPARE_LT(std::abs(valuesOf(fixture, ImageRole::Slice)[32 * columnCount + 40] - 0.05), 0.002);

        edit::setAngle(fixture.session, 200);
        QCOMPARE(fixture.session.scan().angleDeg, 178);
    }

    void copiedCommandsGiveTheSameValues_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("options");
        const QString head = "phantom:head:24";
        const QString rod = "--signal transmission --range 0:180 ";
        const QString cone = "--beam cone --source-distance 300 --detector-distance 100 --pitch 1 ";
        QTest::newRow("a phantom with stripes") << head << "--stripes 3 --rings auto --centre 1.5 --filter hann";
        QTest::newRow("a fan") << head << "--beam fan --angles 60";
        QTest::newRow("a cone, far from its middle") << head << "--beam cone --angles 40 --slice 15";
        QTest::newRow("a tilted axis") << m_rod << rod + "--axis-tilt 2 --rings auto --slice 1";
        QTest::newRow("an axis across") << m_rod << rod + "--about x --axis-column 2 --slice 40";
        QTest::newRow("SIRT") << m_rod << rod + "--method sirt --iterations 4 --non-negative";
        QTest::newRow("SIRT of a cone's row") << m_rod << rod + cone + "--method sirt --iterations 3";
    }

    void copiedCommandsGiveTheSameValues() {
        QFETCH(QString, source);
        QFETCH(QString, options);
        SessionFixture fixture(stateOf(source, "--projections " + options));
        (void)fixture.image(ImageRole::Slice);
        edit::setAxisColumn(fixture.session, fixture.session.scan().detector.axisColumn() + 0.3);
        QCOMPARE(valuesOf(fixture, ImageRole::Slice), valuesOfCommand(fixture.session, ViewName::Slice));
        QCOMPARE(valuesOf(fixture, ImageRole::Sinogram), valuesOfCommand(fixture.session, ViewName::Sinogram));
    }

    void anotherAxisMakesOnlyTheSlice() {
        test::FakeGpu gpu;
        SessionFixture fixture(rodState("--rings auto --ray 5"), gpu.choice());
        Session& session = fixture.session;
        const double stripe = session.scan().detector.columnAt(5);
        QList<ImageRole> made;
        connect(&session.images(), &ImageScheduler::changed, this, [&](ImageRole role) { made << role; });
        edit::setAxisColumn(session, 30);
        QCOMPARE(fixture.image(ImageRole::Sinogram).layout.columns.indexAtCenter, 30);
        QVERIFY(!made.isEmpty() && made.count(ImageRole::Slice) == made.size());
        QCOMPARE(session.scan().detector.columnAt(*session.state().cursor.rayMm), stripe);
        QVERIFY(!gpu.ranOnGuiThread);

        SessionFixture fresh(session.state());
        QCOMPARE(fixture.image(ImageRole::Slice).valueSample->autoWindow(),
                 fresh.image(ImageRole::Slice).valueSample->autoWindow());

        gpu.lost = true;
        edit::findAxis(session);
        QCOMPARE_LT(std::abs(valuesOf(fixture, ImageRole::Slice)[32 * columnCount + 40] - 0.03), 0.002);
        QCOMPARE_LT(std::abs(session.scan().detector.axisColumn() - trueAxis), 0.1);
    }

    void sirtShowsItsIterations() {
        SessionFixture fixture(rodState());
        const auto iterate = [&](int count) {
            fixture.session.change(
                [=](ViewerState& state) { state.reconstruction.method = {ReconstructionMethod::Sirt, count}; });
        };
        const auto shownCount = [&] {
            const auto& info = fixture.session.images().displayImage(ImageRole::Slice)->reconstructionInfo;
            return info ? info->iterationCount : 0;
        };
        iterate(1'000'000);
        QTRY_VERIFY_WITH_TIMEOUT(shownCount() > 0, test::patienceMs);
        const int first = shownCount();
        QTRY_VERIFY_WITH_TIMEOUT(shownCount() > first, test::patienceMs);
        QVERIFY(!fixture.session.isSettled());
        iterate(2);
        fixture.settle();
        QCOMPARE(shownCount(), 2);
    }

    void emptyScanOpensWithTheAxisInTheMiddle() {
        Array zeros({viewCount, rowCount, columnCount}, ScalarType::Float32);
        std::ranges::fill(zeros.as<float>(), 0);
        writeImage(m_folder.filePath("empty.npy").toStdString(), zeros, {});
        SessionFixture fixture(stateOf(m_folder.filePath("empty.npy"), "--projections --range 0:180"));
        QCOMPARE(fixture.session.state().measured.axisColumn, 31.5);
        QVERIFY(fixture.takeMessages().join(' ').contains("axis cannot be found"));
    }

    void settingsOfAVolumeAreRefused_data() {
        QTest::addColumn<QString>("options");
        for (const char* options : {"--axis z", "--elevation 10", "--mode max", "--depth 0:3", "--above 1",
                                    "--overlay phantom:bead", "--difference", "--spacing 2,2,2"}) {
            QTest::newRow(options) << options;
        }
    }

    void settingsOfAVolumeAreRefused() {
        QFETCH(QString, options);
        QVERIFY_THROWS_EXCEPTION(UsageError, SessionFixture(rodState(options)));
        SessionFixture fixture(rodState("--axis-column 34"));
        const ViewerState before = fixture.session.state();
        fixture.session.change([&](ViewerState& state) { state = rodState("--axis-column 34 " + options); });
        QVERIFY(fixture.session.validationError().contains("is for a volume"));
        QVERIFY(fixture.session.state() == before);
    }

    void savedViewKeepsTheKindOfItsSource() {
        const QString series = m_folder.filePath("series.mrc");
        writeImage(series.toStdString(), rodScan(), {});
        QByteArray angles;
        for (int view = 0; view < viewCount; ++view) {
            angles += QByteArray::number(2 * view) + '\n';
        }
        test::writeFile(m_folder.filePath("series.tlt"), angles);
        const std::string path = m_folder.filePath("view.json").toStdString();

        SessionFixture scan(stateOf(series, "--signal transmission --rings auto --axis-tilt 1 --stage raw"));
        saveSession(path, scan.session.state());
        SessionFixture again(loadSession(path));
        QVERIFY(again.session.state().measured == scan.session.state().measured);
        QCOMPARE(valuesOf(again, ImageRole::Slice), valuesOf(scan, ImageRole::Slice));
        QCOMPARE(valuesOf(again, ImageRole::Sinogram), valuesOf(scan, ImageRole::Sinogram));

        saveSession(path, {.source = {.path = series.toStdString()}});
        const SessionFixture older(loadSession(path));
        QVERIFY(!older.session.showsScan() && older.session.state().asVolume);

        edit::openScanAsVolume(scan.session);
        scan.settle();
        QCOMPARE(scan.session.volume().size(), Size3(columnCount, rowCount, viewCount));
        QVERIFY_THROWS_EXCEPTION(UsageError, SessionFixture(stateOf(m_rod, "--rings auto")));
    }

    void wholeVolumeOpensAndLeadsBack() {
        test::FakeGpu gpu;
        gpu.uploadsWhileReading = true;
        SessionFixture fixture(rodState("--filter hann"), gpu.choice());
        Session& session = fixture.session;
        const ViewerState ofScan = session.state();
        edit::reconstructScan(session);
        session.cancel();
        fixture.settle();
        QVERIFY(session.showsScan());

        edit::reconstructScan(session);
        fixture.settle();
        QVERIFY(!session.showsScan() && session.reconstructedFrom());
        for (std::int64_t slice = 0; slice < rowCount; ++slice) {
            const double value = session.volume().voxels.valueAt((slice * columnCount + 32) * columnCount + 40);
            QCOMPARE_LT(std::abs(value / (0.01 * static_cast<double>(slice + 1)) - 1), 0.03);
        }
        QCOMPARE_LT(test::errorOfImages(session), 1e-4);
        QCOMPARE(gpu.uploadCount, 0);
        edit::bin(session, 2);
        QVERIFY(session.validationError().contains("in no file"));

        const SessionSnapshot ofVolume = session.snapshot();
        const Array voxels = session.volume().voxels;
        edit::returnToScan(session);
        fixture.settle();
        QVERIFY(session.showsScan() && session.state() == ofScan);

        session.restore(ofVolume);
        fixture.settle();
        QVERIFY(session.snapshot() == ofVolume);
        QVERIFY(std::ranges::equal(session.volume().voxels.as<float>(), voxels.as<float>()));
    }

    void simulatedSliceComesFromTheBeamThatIsSet_data() {
        QTest::addColumn<QString>("options");
        QTest::newRow("a fan") << "--beam fan --range 0:360";
        QTest::newRow("a fan's short scan, off centre") << "--beam fan --range 0:250 --isocentre 20,28,3";
        QTest::newRow("a cone, above its isocentre") << "--beam cone --range 0:360 --isocentre 26,22,20";
        QTest::newRow("a cone about x") << "--beam cone --range 0:360 --about x --isocentre 20,26,22";
        QTest::newRow("SIRT") << "--method sirt --iterations 100";
        QTest::newRow("SIRT of a fan") << "--beam fan --range 0:360 --method sirt --iterations 100";
    }

    void simulatedSliceComesFromTheBeamThatIsSet() {
        QFETCH(QString, options);
        // A ball, whose sections differ from slice to slice.
        Array ball({48, 48, 48}, ScalarType::Float32);
        for (std::int64_t index = 0; float& value : ball.as<float>()) {
            const auto [line, x] = std::div(index++, std::int64_t{48});
            const auto [z, y] = std::div(line, std::int64_t{48});
            const Vec3 off = toVec3({x, y, z}) - Vec3{22, 27, 22};
            value = static_cast<float>(100 * std::exp(-dot(off, off) / 50));
        }
        SessionFixture fixture(
            stateOf(test::writeVolume(m_folder, "ball.nrrd", Volume(ball)), "--reconstruct --slice 26 " + options));
        QCOMPARE_LT(
            test::errorOfPeak(valuesOf(fixture, ImageRole::Reconstruction), valuesOf(fixture, ImageRole::Slice)), 0.04);
        QCOMPARE(fixture.image(ImageRole::Reconstruction).reconstructionInfo->beam,
                 fixture.session.state().scan.beam.kind);
    }
};

QTEST_GUILESS_MAIN(ScanSessionTest)
#include "ScanSessionTest.moc"
#include <QRegularExpression>
