#include "tests/ui/support/Program.h"
#include "tests/ui/support/Rig.h"
#include "ui/lessons/LessonBar.h"
#include "ui/model/Edits.h"
#include "ui/picture/Readout.h"

#include <QComboBox>
#include <QLabel>
#include <QSignalSpy>
#include <QToolButton>

using namespace raysum;
using test::Rig;

namespace {

double rmsError(Rig& rig) {
    rig.settle();
    return rig.picture(PictureKind::Reconstruction).rebuilt->rmsError;
}

} // namespace

class ScannerTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { Rig::prepare(); }

private slots:
    void markedPointFollowsTheBeam_data() {
        QTest::addColumn<int>("beam");
        QTest::newRow("fan") << static_cast<int>(BeamKind::Fan);
        QTest::newRow("cone") << static_cast<int>(BeamKind::Cone);
    }

    void markedPointFollowsTheBeam() {
        QFETCH(int, beam);
        Rig rig("phantom:bead:64");
        rig.choose("beam", beam);
        rig.type("sourceDistance", "70");
        rig.type("isocentreY", "36");
        rig.type("isocentreZ", "20");
        rig.type("angle", "250");
        rig.settle();
        rig.click(rig.view(ViewName::Slice), rig.view(ViewName::Slice).viewport().project({16, 8, 0}));

        PictureView& projection = rig.view(ViewName::Projection);
        const QImage shown = rig.onScreen(projection);
        const QPointF mark = test::centreOfInk(shown, shown.rect(), inkOf(Theme::Dark).point);
        QCOMPARE_GT(valueAt(*projection.picture(), projection.viewport().toData(mark)).value(),
                    3.2); // The bead is 4 thick.

        rig.type("sourceDistance", "10");
        QVERIFY(rig.find<QLabel>("message").text().contains("source"));
        QCOMPARE(rig.session.setup().beam.sourceMm, 70);
        rig.type("sourceDistance", "80");
        QVERIFY(!rig.find("messageBar").isVisible());

        // Larger voxels would put the source inside the volume, which shows only when that has been read again.
        rig.session.change([](Options& options) { options.source.spacingMm = Vec3{9, 9, 9}; });
        rig.settle();
        QVERIFY(!rig.session.options().source.spacingMm);
        QCOMPARE(rig.session.volume().spacingMm().x, 1);
    }

    void xrayLooksLikeFilmAndHoldsStillWhenLocked() {
        Rig rig("phantom:head:64");
        rig.choose("mode", static_cast<int>(Mode::Xray));
        rig.settle();
        PictureView& view = rig.view(ViewName::Projection);
        const QImage automatic = view.renderImage({64, 64}, 1, true);
        const int brain = qGray(automatic.pixel(28, 16)); // It lets about 3% through, and would be white.
        QVERIFY2(brain > 80 && brain < 200, qPrintable(QString::number(brain)));
        rig.click("lock");
        QCOMPARE(view.renderImage({64, 64}, 1, true), automatic);
    }

    void xrayLeavesNoScaleBehind_data() {
        QTest::addColumn<QString>("control");
        QTest::addColumn<QString>("value");
        QTest::newRow("another quantity") << "slabThickness" << "100";
        QTest::newRow("another grid") << "bin" << "2";
    }

    void xrayLeavesNoScaleBehind() {
        QFETCH(const QString, control);
        QFETCH(const QString, value);
        Rig rig("phantom:head:32");
        rig.choose("mode", static_cast<int>(Mode::Xray));
        rig.click("slab");
        rig.type("window", "0.5");
        const Look& look = rig.session.options().projectionLook;
        QVERIFY(look.window && look.shading.logarithmic);
        rig.type(control, value);
        rig.settle();
        QVERIFY(!look.window && !look.shading.logarithmic);
    }

    void volumeIsRenderedWhileTheSweepPlays() {
        Rig rig("phantom:head:64");
        rig.session.setPlaying(true);
        QSignalSpy rendered(&rig.window.views().view(ViewName::Volume), SIGNAL(volumeRendered()));
        rig.session.change([](Options& options) { options.camera.zoom = 2; });
        QVERIFY(rendered.wait(60000));
    }

    void reconstructionBuildsUpAndEveryFaultHarmsIt() {
        Rig rig("phantom:shepp-logan:96");
        rig.click("reconstruct");
        const double sound = rmsError(rig);
        QCOMPARE_LT(sound, 0.07);
        QVERIFY(rig.view(ViewName::Reconstruction).isVisible());

        rig.click("buildUp");
        rig.type("angle", "60");
        const double third = rmsError(rig);
        rig.type("angle", "120");
        QVERIFY(third > rmsError(rig) && rmsError(rig) > 1.2 * sound);
        rig.type("angle", "60");
        QCOMPARE(rmsError(rig), third);
        rig.click("buildUp");

        for (const auto& [id, faulty, right] :
             {std::tuple("angleCount", "20", "180"), {"endAngle", "120", "180"}, {"centre", "2", "0"}}) {
            rig.type(id, faulty);
            QCOMPARE_GT(rmsError(rig), 1.1 * sound);
            rig.type(id, right);
        }
        rig.type("photons", "300");
        const double noisy = rmsError(rig);
        QCOMPARE_GT(noisy, 1.1 * sound);
        rig.click("noise");
        rig.click("dead");
        QCOMPARE_GT(rmsError(rig), 1.1 * sound);
        rig.click("dead");
        rig.click("noise");
        QCOMPARE(rmsError(rig), noisy);
    }

    void clickerStepsThroughEveryLessonAndResetRestoresOne() {
        Rig rig("phantom:bead:16");
        for (const Lesson& lesson : rig.window.lessons().lessons()) {
            QSignalSpy opened(&rig.session, &Session::volumeChanged);
            rig.press(Qt::Key_PageDown);
            QVERIFY(opened.count() == 1 || opened.wait(60000));
            QTRY_COMPARE(rig.session.isPlaying(), lesson.plays);
            QVERIFY(rig.find<QLabel>("lessonTitle").text().endsWith(lesson.title));
            QVERIFY(!rig.find("messageBar").isVisible());
            rig.session.setPlaying(false);
        }
        rig.choose("beam", 0);
        rig.click("resetLesson");
        QTRY_VERIFY_WITH_TIMEOUT(rig.session.setup().beam.kind == BeamKind::Cone, 60000);
    }

    void spacePausesALessonThatTookAControlAway() {
        Rig rig("phantom:bead:16");
        rig.reveal(rig.find("spacingX"));
        rig.find("spacingX").setFocus();
        rig.window.lessons().start(1);
        QTRY_VERIFY_WITH_TIMEOUT(rig.session.isPlaying(), 60000);
        rig.press(Qt::Key_Space);
        QVERIFY(!rig.session.isPlaying() && rig.find<QLabel>("lessonTitle").text().startsWith("2 "));
    }

    void demoPresentsThoughALessonOpensBeforeTheFirstVolume() {
        Session session(test::bestBackend());
        session.open({.source = {.path = "phantom:bead:16"}, .theme = Theme::Light, .demo = true});
        MainWindow window(session);
        window.lessons().start(0);
        QTRY_VERIFY_WITH_TIMEOUT(session.hasVolume(), 60000);
        QVERIFY(session.options().demo && session.options().presenting && session.options().theme == Theme::Light);
    }

    void coneTurnsToASide() {
        const QTemporaryDir folder;
        const QString cone = "raysum project phantom:head:24 --beam cone ";
        QCOMPARE(test::runLine(folder, cone + "--from left -o a.npy; " + cone + "--angle 270 -o b.npy").errors, "");
        QCOMPARE(test::contentsOf(folder.filePath("a.npy")), test::contentsOf(folder.filePath("b.npy")));
        QCOMPARE(test::runLine(folder, cone + "--from superior -o c.npy").status, 2);
    }

    void sideButtonsKeepTheConeAndItsSlab() {
        Rig rig("phantom:head:32");
        rig.choose("beam", static_cast<int>(BeamKind::Cone));
        rig.click("slab");
        rig.click("fromLeft");
        const Setup& setup = rig.session.setup();
        QVERIFY(setup.beam.kind == BeamKind::Cone && setup.depthMm && setup.angleDeg == 270);
        QVERIFY(rig.find<QToolButton>("fromLeft").isChecked());

        rig.click("fromTop");
        rig.reveal(rig.find("beam"));
        QVERIFY(setup.beam.kind == BeamKind::Parallel && rig.find("beamHint").isVisible());
        QCOMPARE(rig.find<QComboBox>("beam").currentText(), "Cone");
    }

    void sideButtonsLayAConesSlabThroughThePoint() {
        Rig rig({.source = {.path = "phantom:head:32"}, .beam = BeamKind::Cone});
        edit::pickPoint(rig.session, {45, 0, 0});
        rig.click("slab");
        for (const char* side : {"fromRight", "fromLeft", "fromTop", "fromLeft", "alongY", "fromLeft"}) {
            rig.click(side);
            if (const Setup& setup = rig.session.setup(); !setup.axis) {
                QCOMPARE_LT(std::abs(setup.depthMm->middle() * setup.rayDirection.x - 45), 1);
            }
        }
    }

    void viewFromASideOpensAsItWasLeft() {
        Rig rig({.source = {.path = "phantom:head:16"}, .beam = BeamKind::Cone});
        for (const Mode mode : {Mode::Median, Mode::Sum}) {
            rig.choose("mode", static_cast<int>(Mode::Median));
            rig.click("fromRight");
            rig.choose("mode", static_cast<int>(mode));
            const Volume& volume = rig.session.volume();
            QVERIFY(resolve(withViewerDefaults(rig.session.options(), volume), volume).projectionRequest() ==
                    rig.session.setup().projectionRequest());
        }
    }

    void conesContrastHoldsAsItPassesASide() {
        Rig rig({.source = {.path = "phantom:head:32"}, .beam = BeamKind::Cone});
        edit::setSlab(rig.session, Interval{50, 80});
        rig.settle();
        const Interval window = rig.picture(PictureKind::Projection).distribution->autoWindow();
        for (const char* angle : {"45", "90", "180"}) {
            rig.type("angle", angle);
            rig.settle();
            QVERIFY(rig.picture(PictureKind::Projection).distribution->autoWindow() == window);
        }
    }

    void presentationHasLargeLabelsAndStillAnswersTheMouse() {
        Rig rig("phantom:bead:32");
        rig.press(Qt::Key_F5);
        QVERIFY(rig.session.isPlaying() && rig.window.isFullScreen() && !rig.find("alongX").isVisible());
        rig.press(Qt::Key_Space);
        rig.settle();
        QCOMPARE(rig.window.views().width(), rig.window.width());
        PictureView& slice = rig.view(ViewName::Slice);
        rig.click(slice, 1.5 * slice.viewport().toScreen({24, 20}));
        QCOMPARE_LT(std::abs(rig.session.options().point->x - 24), 0.5);
        rig.press(Qt::Key_Escape);
        rig.press(Qt::Key_Escape);
        QVERIFY(!rig.window.isFullScreen() && rig.find("alongX").isVisible());
    }
};

QTEST_MAIN(ScannerTest)
#include "ScannerTest.moc"
