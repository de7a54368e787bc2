#include "tests/ui/support/Program.h"
#include "tests/ui/support/WindowFixture.h"
#include "ui/display/CursorProbe.h"

#include <QComboBox>
#include <QLabel>
#include <QSignalSpy>
#include <QToolButton>

using namespace raysum;
using test::WindowFixture;

namespace {

double rmsError(WindowFixture& fixture) {
    fixture.settle();
    return fixture.displayImage(ImageRole::Reconstruction).reconstructionInfo->rmsError;
}

} // namespace

class ScannerTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { WindowFixture::prepare(); }

private slots:
    void markedPointFollowsTheBeam_data() {
        QTest::addColumn<int>("beam");
        QTest::newRow("fan") << static_cast<int>(BeamKind::Fan);
        QTest::newRow("cone") << static_cast<int>(BeamKind::Cone);
    }

    void markedPointFollowsTheBeam() {
        QFETCH(int, beam);
        WindowFixture fixture("phantom:bead:64");
        fixture.choose("beam", beam);
        fixture.type("sourceDistance", "70");
        fixture.type("isocenterY", "36");
        fixture.type("isocenterZ", "20");
        fixture.type("angle", "250");
        fixture.settle();
        fixture.click(fixture.view(ViewName::Slice), fixture.view(ViewName::Slice).viewport().project({16, 8, 0}));

        ImageView& projection = fixture.view(ViewName::Projection);
        const QImage shown = fixture.onScreen(projection);
        const QPointF mark = test::centroidOfColor(shown, shown.rect(), annotationColorsOf(Theme::Dark).point);
        QCOMPARE_GT(valueAt(*projection.displayImage(), projection.viewport().toData(mark)).value(),
                    3.2); // The bead is 4 thick.

        fixture.type("sourceDistance", "10");
        QVERIFY(fixture.find<QLabel>("message").text().contains("source"));
        QCOMPARE(fixture.session.scan().beam.sourceMm, 70);
        fixture.type("sourceDistance", "80");
        QVERIFY(!fixture.find("messageBar").isVisible());
    }

    void xrayLooksLikeFilmAndHoldsStillWhenLocked() {
        WindowFixture fixture("phantom:head:64");
        fixture.choose("mode", static_cast<int>(ProjectionMode::Xray));
        fixture.settle();
        ImageView& view = fixture.view(ViewName::Projection);
        const QImage automatic = view.renderImage({64, 64}, 1, true);
        const int brain = qGray(automatic.pixel(28, 16)); // It lets about 3% through, and would be white.
        QVERIFY2(brain > 80 && brain < 200, qPrintable(QString::number(brain)));
        fixture.click("lock");
        QCOMPARE(view.renderImage({64, 64}, 1, true), automatic);
    }

    void volumeIsRenderedWhileTheSweepPlays() {
        WindowFixture fixture("phantom:head:64");
        fixture.session.setPlaying(true);
        QSignalSpy rendered(&fixture.window.views().view(ViewName::Volume), SIGNAL(volumeRendered()));
        fixture.session.change([](ViewerState& state) { state.views.camera.zoom = 2; });
        QVERIFY(rendered.wait(60000));
    }

    void reconstructionBuildsUpAndEveryArtifactHarmsIt() {
        WindowFixture fixture("phantom:shepp-logan:96");
        fixture.click("reconstruct");
        const double baseline = rmsError(fixture);
        QCOMPARE_LT(baseline, 0.07);
        QVERIFY(fixture.view(ViewName::Reconstruction).isVisible());

        fixture.click("buildUp");
        fixture.type("angle", "60");
        const double third = rmsError(fixture);
        fixture.type("angle", "120");
        QVERIFY(third > rmsError(fixture) && rmsError(fixture) > 1.2 * baseline);
        fixture.type("angle", "60");
        QCOMPARE(rmsError(fixture), third);
        fixture.click("buildUp");

        for (const auto& [id, wrong, right] :
             {std::tuple("angleCount", "20", "180"), {"endAngle", "120", "180"}, {"centerOffset", "2", "0"}}) {
            fixture.type(id, wrong);
            QCOMPARE_GT(rmsError(fixture), 1.1 * baseline);
            fixture.type(id, right);
        }
        fixture.type("photons", "300");
        const double noisy = rmsError(fixture);
        QCOMPARE_GT(noisy, 1.1 * baseline);
        fixture.click("noise");
        fixture.click("dead");
        QCOMPARE_GT(rmsError(fixture), 1.1 * baseline);
        fixture.click("dead");
        fixture.click("noise");
        QCOMPARE(rmsError(fixture), noisy);
    }

    void coneTurnsToASide() {
        const QTemporaryDir folder;
        const QString cone = "raysum project phantom:head:24 --beam cone ";
        QCOMPARE(test::runLine(folder, cone + "--from left -o a.npy; " + cone + "--angle 270 -o b.npy").errors, "");
        QCOMPARE(test::contentsOf(folder.filePath("a.npy")), test::contentsOf(folder.filePath("b.npy")));
        QCOMPARE(test::runLine(folder, cone + "--from superior -o c.npy").status, 2);
    }

    void sideButtonsKeepTheConeAndItsSlab() {
        WindowFixture fixture("phantom:head:32");
        fixture.choose("beam", static_cast<int>(BeamKind::Cone));
        fixture.click("slab");
        fixture.click("fromLeft");
        const ResolvedScan& scan = fixture.session.scan();
        QVERIFY(scan.beam.kind == BeamKind::Cone && scan.depthMm && scan.angleDeg == 270);
        QVERIFY(fixture.find<QToolButton>("fromLeft").isChecked());

        fixture.choose("beam", static_cast<int>(BeamKind::Fan)); // Unlike a cone, it cannot leave its slice.
        fixture.click("fromTop");
        fixture.reveal(fixture.find("beam"));
        QVERIFY(scan.beam.kind == BeamKind::Parallel && fixture.find("beamHint").isVisible());
        QCOMPARE(fixture.find<QComboBox>("beam").currentText(), "Fan");
    }

    void presentationHasLargeLabelsAndStillAnswersTheMouse() {
        WindowFixture fixture("phantom:bead:32");
        fixture.press(Qt::Key_F5);
        QVERIFY(fixture.session.isPlaying() && fixture.window.isFullScreen() && !fixture.find("alongX").isVisible());
        fixture.press(Qt::Key_Space);
        fixture.settle();
        QCOMPARE(fixture.window.views().width(), fixture.window.width());
        ImageView& slice = fixture.view(ViewName::Slice);
        QCOMPARE_GT(slice.presentationScale(), 1.1);
        fixture.click(slice, slice.presentationScale() * slice.viewport().toScreen({24, 20}));
        QCOMPARE_LT(std::abs(fixture.session.state().cursor.point->x - 24), 0.5);
        fixture.press(Qt::Key_Escape);
        fixture.press(Qt::Key_Escape);
        QVERIFY(!fixture.window.isFullScreen() && fixture.find("alongX").isVisible());
    }
};

QTEST_MAIN(ScannerTest)
#include "ScannerTest.moc"
