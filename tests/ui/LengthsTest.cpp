// The units that lengths are shown and typed in, and the spacing that is assumed where a file lacks one.

#include "operations/AssumedSpacing.h"
#include "tests/support/Volumes.h"
#include "tests/ui/support/WindowFixture.h"
#include "ui/display/CursorProbe.h"
#include "ui/model/ScanActions.h"
#include "ui/widgets/Controls.h"

using namespace raysum;
using test::WindowFixture;

class LengthsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    /// A spacing of 0 is unknown.
    QString writeWithSpacing(const Vec3& spacingMm, const Size3& size = {20, 20, 20}) {
        Volume volume = test::constantVolume(size, ScalarType::UInt8, 1);
        for (const Axis axis : allAxes) {
            volume.geometry.setSpacing(axis, spacingMm[axis] > 0 ? std::optional(spacingMm[axis]) : std::nullopt);
        }
        return test::writeVolume(m_folder, "volume.nrrd", volume);
    }

public:
    static void initMain() { WindowFixture::prepare(); }

private slots:
    void voxelSizeIsShownInItsUnit_data() {
        QTest::addColumn<double>("spacingMm");
        QTest::addColumn<QString>("number");
        QTest::addColumn<QString>("unit");
        QTest::newRow("a CT stays in mm") << 0.7 << "0.7" << "mm";
        QTest::newRow("a confocal stack") << 2e-4 << "0.2" << "µm";
        QTest::newRow("a cryo-EM map") << 1.1e-7 << "0.11" << "nm";
    }

    void voxelSizeIsShownInItsUnit() {
        QFETCH(const double, spacingMm);
        QFETCH(const QString, number);
        QFETCH(const QString, unit);
        const WindowFixture fixture(writeWithSpacing({spacingMm, spacingMm, spacingMm}));
        QCOMPARE(fixture.find<QDoubleSpinBox>("spacingZ").text(), number);
        QCOMPARE(fixture.find<QLabel>("spacingUnit").text(), "Voxel, " + unit);
        QCOMPARE(fixture.find<QLabel>("detailSpacing").text(), QString("%1 × %1 × %1 %2").arg(number, unit));
    }

    void typedLength_data() {
        QTest::addColumn<QString>("typed");
        QTest::addColumn<double>("mm");
        QTest::newRow("a bare number is in the unit on show") << "0.3" << 3e-4;
        QTest::newRow("a smaller unit") << "250 nm" << 2.5e-4;
        QTest::newRow("a larger one, with no space") << "1e-2mm" << 0.01;
        QTest::newRow("u for micro") << "1.5 um" << 1.5e-3;
        QTest::newRow("no unit of length changes nothing") << "3 kg" << 2e-4;
    }

    void typedLength() {
        QFETCH(const QString, typed);
        QFETCH(const double, mm);
        WindowFixture fixture(writeWithSpacing({2e-4, 2e-4, 2e-4}));
        fixture.type("spacingZ", typed);
        fixture.settle();
        QVERIFY(fixture.session.volume().spacingMm() == Vec3(2e-4, 2e-4, mm));
    }

    void unitChangesOnlyWhenTypingEnds() {
        WindowFixture fixture(writeWithSpacing({}));
        fixture.type("spacingX", "0.0005");
        fixture.type("spacingZ", "0.002");
        fixture.find("spacingZ").clearFocus();
        QTRY_COMPARE(fixture.find<QLabel>("spacingUnit").text(), "Voxel, µm");
        QCOMPARE(fixture.find<QDoubleSpinBox>("spacingZ").text(), "2");
    }

    void distancesAndSlabsTakeUnits() {
        WindowFixture fixture(writeWithSpacing({1e-3, 1e-3, 1e-3}));
        edit::setBeam(fixture.session, BeamKind::Cone);
        fixture.type("sourceDistance", "0.4 mm");
        QCOMPARE(fixture.session.scan().beam.sourceMm, 0.4);
        QCOMPARE(fixture.find<QDoubleSpinBox>("sourceDistance").text(), "400 µm");
        fixture.click("slab");
        fixture.type("slabThickness", "6000 nm");
        QCOMPARE(fixture.session.scan().depthMm.value_or(Interval()).width(), 0.006);
    }

    void worldPositionIsInTheVolumesUnit() {
        Volume volume = test::constantVolume({20, 20, 20}, ScalarType::UInt8, 1);
        volume.geometry.spacingMm = {5e-4, 5e-4, 5e-4};
        volume.geometry.spacingKnown = {true, true, true};
        volume.geometry.originMm = {0.1, 0.2, 0.3};
        volume.geometry.positionKnown = true;
        WindowFixture fixture("phantom:bead:8");
        fixture.session.setVolume(volume, {});
        fixture.settle();
        QCOMPARE(fixture.find<QLabel>("detailOrigin").text(), "100, 200, 300 µm");
        const QString readout = readoutText(volume, fixture.displayImage(ImageRole::Projection), {3, 4});
        QVERIFY2(readout.contains("(x 101.5, y 202.0 µm)"), qPrintable(readout));
    }

    void unknownSpacingIsAssumed_data() {
        QTest::addColumn<Vec3>("statedMm");
        QTest::addColumn<int>("sliceCount");
        QTest::addColumn<bool>("isSavedView");
        QTest::addColumn<Vec3>("shownMm");
        QTest::newRow("z takes that of x and y") << Vec3(0.25, 0.25, 0) << 5 << false << Vec3(0.25, 0.25, 0.25);
        QTest::newRow("the finer of two") << Vec3(0.5, 0.25, 0) << 5 << false << Vec3(0.5, 0.25, 0.25);
        QTest::newRow("two take that of one") << Vec3(0, 0, 3) << 5 << false << Vec3(3, 3, 3);
        QTest::newRow("none to take") << Vec3() << 5 << false << Vec3(1, 1, 1);
        QTest::newRow("a single slice needs none") << Vec3(0.25, 0.25, 0) << 1 << false << Vec3(0.25, 0.25, 1);
        QTest::newRow("a saved view stays as it was") << Vec3(0.25, 0.25, 0) << 5 << true << Vec3(0.25, 0.25, 1);
    }

    void unknownSpacingIsAssumed() {
        QFETCH(const Vec3, statedMm);
        QFETCH(const int, sliceCount);
        QFETCH(const bool, isSavedView);
        QFETCH(const Vec3, shownMm);
        const std::string path = writeWithSpacing(statedMm, {8, 8, sliceCount}).toStdString();
        test::SessionFixture fixture(ViewerState{.source = {.path = path}, .sessionFile = isSavedView ? "v.json" : ""});
        const Session& session = fixture.session;
        QVERIFY(session.volume().spacingMm() == shownMm);
        const bool isAssumed = shownMm.z != 1;
        QCOMPARE(fixture.takeMessages().filter("is assumed").size(), isAssumed ? 1 : 0);
        QCOMPARE(session.state().source.spacingMm.has_value(), isAssumed);
        const ImageGeometry& stored = session.document().report().stored;
        QVERIFY(withoutAssumedSpacing(session.geometry(), stored, session.state().source) == stored);
    }
};

QTEST_MAIN(LengthsTest)
#include "LengthsTest.moc"
