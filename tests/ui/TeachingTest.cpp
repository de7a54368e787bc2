#include "operations/settings/SessionFile.h"
#include "tests/ui/support/Program.h"
#include "tests/ui/support/WindowFixture.h"
#include "ui/display/LayerReadout.h"
#include "ui/lessons/LessonBar.h"
#include "ui/model/DrawingActions.h"
#include "ui/model/ShownLayers.h"

#include <QLabel>
#include <QSignalSpy>
#include <QToolButton>

using namespace raysum;
using test::WindowFixture;

namespace {

void dragInSlice(WindowFixture& fixture, const QPointF& from, const QPointF& to) {
    ImageView& slice = fixture.view(ViewName::Slice);
    fixture.drag(slice, slice.viewport().toScreen(from), slice.viewport().toScreen(to));
    fixture.settle();
}

double valueIn(const WindowFixture& fixture, ImageRole role, std::int64_t column, std::int64_t row) {
    const DisplayImage& image = fixture.displayImage(role);
    return image.result->valueAt(row * image.layout.columns.count + column);
}

Interval windowOf(const Session& session, ViewName view) {
    return shownLayers(session, view).front().colorMapping.window;
}

void pressEachChoice(WindowFixture& fixture, const Lesson& lesson) {
    QList<QToolButton*> buttons = fixture.window.findChildren<QToolButton*>("lessonChoice");
    for (const LessonControl& control : lesson.controls) {
        const QList<QToolButton*> own = buttons.first(std::ssize(control.choices));
        buttons.remove(0, own.size());
        QTRY_COMPARE(std::ranges::count_if(own, &QToolButton::isChecked), 1);
        for (QToolButton* button : own) {
            QVERIFY(button->visibleRegion().boundingRect() == button->rect());
            fixture.click(*button, QRectF(button->rect()).center());
            QTRY_VERIFY2(button->isChecked(), qPrintable(button->accessibleName()));
            QCOMPARE(std::ranges::count_if(own, &QToolButton::isChecked), 1);
        }
    }
}

} // namespace

class TeachingTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { WindowFixture::prepare(); }

private slots:
    void everyLessonFitsALowScreenAndItsControlsWork() {
        WindowFixture fixture("phantom:bead:16");
        fixture.session.setAppearance({.presenting = true});
        fixture.window.setWindowState(Qt::WindowNoState);
        fixture.window.resize(1280, 720);
        for (const Lesson& lesson : fixture.window.lessons().lessons()) {
            QSignalSpy opened(&fixture.session, &Session::volumeChanged);
            if (lesson.state.lesson == 0) {
                fixture.window.lessons().start(0);
            } else {
                fixture.press(Qt::Key_PageDown);
            }
            QVERIFY(opened.count() == 1 || opened.wait(60000));
            QCoreApplication::processEvents();
            QCOMPARE(fixture.session.isPlaying(), lesson.plays);
            fixture.session.setPlaying(false);
            fixture.settle();
            QVERIFY(fixture.find<QLabel>("lessonTitle").text().endsWith(lesson.title));
            QCOMPARE(fixture.window.size(), QSize(1280, 720));
            QCOMPARE(fixture.session.state().views.sweepSeconds, 6);
            for (const ViewName name : shownViews(fixture.session.state())) {
                const ImageView& view = fixture.view(name);
                QVERIFY2(view.viewport().imageRect().height() * view.presentationScale() >= 350,
                         qPrintable(lesson.title));
            }
            QVERIFY(lesson.controls.size() == 2 || lesson.controls.size() == 3);
            pressEachChoice(fixture, lesson);
            QVERIFY(!fixture.find("messageBar").isVisible());
        }
        const ViewerState tried = fixture.session.state();
        fixture.click("resetLesson");
        QTRY_VERIFY_WITH_TIMEOUT(fixture.session.state().measured.rings != tried.measured.rings, 60000);
    }

    void spacePausesALessonThatTookAControlAway() {
        WindowFixture fixture("phantom:bead:16");
        fixture.reveal(fixture.find("spacingX"));
        fixture.find("spacingX").setFocus();
        fixture.window.lessons().start(1);
        QTRY_VERIFY_WITH_TIMEOUT(fixture.session.isPlaying(), 60000);
        fixture.press(Qt::Key_Space);
        QVERIFY(!fixture.session.isPlaying() && fixture.find<QLabel>("lessonTitle").text().startsWith("2 "));
    }

    void demoPresentsThoughALessonOpensBeforeTheFirstVolume() {
        Session session(test::bestBackend(), {}, {.theme = Theme::Light, .demo = true});
        session.open("phantom:bead:16");
        MainWindow window(session);
        window.lessons().start(0);
        QTRY_VERIFY_WITH_TIMEOUT(session.hasVolume(), 60000);
        QVERIFY(session.appearance() == Appearance(Theme::Light, true, true));
    }

    void beadOfTheFirstLessonMovesWithThePoint() {
        WindowFixture fixture("phantom:blank:16");
        fixture.press(Qt::Key_D);
        fixture.window.lessons().start(0);
        QTRY_VERIFY_WITH_TIMEOUT(fixture.session.isPlaying(), 60000);
        fixture.session.setPlaying(false);
        fixture.settle();
        dragInSlice(fixture, {60, 60}, {30, 40});
        QCOMPARE(valueIn(fixture, ImageRole::Slice, 30, 40), 1);
        QCOMPARE(valueIn(fixture, ImageRole::Slice, 95, 79), 0);
        QCOMPARE_LT(length(*fixture.session.state().cursor.point - Vec3{30, 40, 0}), 1);
    }

    void paintAndEraserReachTheReconstructionAndCanBeUndone() {
        WindowFixture fixture("phantom:bead:128");
        fixture.press(Qt::Key_D);
        fixture.settle();
        QVERIFY(fixture.session.volume().size() == Size3(128, 128, 1));
        const double white = windowOf(fixture.session, ViewName::Slice).high;
        dragInSlice(fixture, {20, 30}, {70, 30});
        fixture.press(Qt::SHIFT | Qt::Key_D);
        dragInSlice(fixture, {60, 10}, {60, 50});
        QCOMPARE_LT(std::abs(valueIn(fixture, ImageRole::Reconstruction, 40, 30) / white - 1), 0.15);
        QCOMPARE_LT(std::abs(valueIn(fixture, ImageRole::Reconstruction, 60, 30) / white), 0.15);

        const QTemporaryDir folder;
        saveSession(folder.filePath("drawn.json").toStdString(), fixture.session.state());
        const WindowFixture reopened(loadSession(folder.filePath("drawn.json").toStdString()));
        QVERIFY(std::ranges::equal(reopened.session.volume().voxels.as<float>(),
                                   fixture.session.volume().voxels.as<float>()));

        fixture.window.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&fixture.window));
        for (const double expected : {white, 0.0}) {
            fixture.press(QKeySequence::Undo);
            fixture.settle();
            QCOMPARE(static_cast<float>(valueIn(fixture, ImageRole::Slice, 60, 30)), static_cast<float>(expected));
        }
        fixture.press(QKeySequence::Undo);
        fixture.settle();
        QVERIFY(fixture.session.volume().size() == Size3(128, 128, 128) && fixture.session.tool() == Tool::Pick);
    }

    void discIsPlacedAndThenDragged() {
        WindowFixture fixture("phantom:blank:64");
        edit::startDrawing(fixture.session, Tool::Disc);
        fixture.settle();
        dragInSlice(fixture, {10, 10}, {20, 20});
        dragInSlice(fixture, {22, 20}, {45, 45});
        QCOMPARE(fixture.session.state().source.drawing.size(), 1);
        QCOMPARE(valueIn(fixture, ImageRole::Slice, 45, 45), 0.5);
        QCOMPARE(valueIn(fixture, ImageRole::Slice, 20, 20), 0);
    }

    void drawingIsInTheSelectedChannelAlone() {
        WindowFixture fixture(ViewerState{.source = {.path = "phantom:cells:32"}, .layers = {.allChannels = true}});
        fixture.session.selectLayer({.index = 1});
        fixture.settle();
        const double value = valueIn(fixture, ImageRole::Slice, 16, 16);
        fixture.press(Qt::Key_D);
        fixture.settle();
        QVERIFY(fixture.session.document().channelCount() == 1 && fixture.session.state().source.channel == 1);
        QCOMPARE(valueIn(fixture, ImageRole::Slice, 16, 16), value);
    }

    void commandsDrawToo() {
        const QTemporaryDir folder;
        const QString drawn = "raysum stats phantom:blank:32 --json --draw ";
        QCOMPARE(test::runLine(folder, drawn + "4,100,16,16").json()["mean"].toDouble(), 4);
        QCOMPARE(test::runLine(folder, drawn + "4,0,16,16").status, 2);
        QVERIFY(test::runLine(folder, "raysum info phantom:bead:8 --draw 1,1,1,1").errors.contains("one slice"));
    }

    void reconstructionSharesTheWindowOfTheSlice() {
        ViewerState state{.source = {.path = "phantom:shepp-logan:32"}, .reconstruction = {.isShown = true}};
        state.views.slice.window = Interval{0.1, 0.4};
        WindowFixture fixture(state);
        QVERIFY(windowOf(fixture.session, ViewName::Reconstruction) == Interval(0.1, 0.4));
        fixture.click("difference");
        fixture.settle();
        QCOMPARE_LT(windowOf(fixture.session, ViewName::Reconstruction).low, 0);
    }

    void dragInTheSpectrumTurnsTheRaysAcrossItsLine() {
        WindowFixture fixture("phantom:bead:32");
        fixture.click("fourier");
        fixture.settle();
        ImageView& fourier = fixture.view(ViewName::Fourier);
        fixture.click(fourier, fourier.viewport().toScreen({26, 21}));
        const Vec3 rays = fixture.session.scan().rayDirection;
        QCOMPARE_LT(std::abs(dot(rays, normalized({10, 5, 0}))), 0.03);
        QCOMPARE(layersReadoutText(fixture.session, ViewName::Fourier, {16, 16}),
                 "x 0.000, y 0.000 cycles a voxel: 0.0 dB");
        QVERIFY(layersReadoutText(fixture.session, ViewName::Fourier, {32, 8}).startsWith("x 0.500, y -0.250"));
    }
};

QTEST_MAIN(TeachingTest)
#include "TeachingTest.moc"
