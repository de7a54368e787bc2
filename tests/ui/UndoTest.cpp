#include "operations/settings/SessionFile.h"
#include "tests/support/Volumes.h"
#include "tests/ui/support/RandomUser.h"
#include "ui/lessons/LessonBar.h"
#include "ui/model/LayerActions.h"
#include "ui/model/SourceActions.h"

#include <QDoubleSpinBox>
#include <QLabel>
#include <QSemaphore>
#include <QSlider>
#include <QTabBar>

using namespace raysum;
using test::WindowFixture;

namespace {

void pressUndo(WindowFixture& fixture) {
    fixture.press(QKeySequence::Undo);
    fixture.settle();
}

void pressRedo(WindowFixture& fixture) {
    fixture.press(QKeySequence("Ctrl+Shift+Z"));
    fixture.settle();
}

/// A lesson starts to play once its volume has opened, so one pause is not enough.
bool comesToRest(Session& session) {
    return QTest::qWaitFor(
        [&] {
            session.runWhenUpToDate([] {}); // Pauses, and asks again for what was cancelled.
            QTest::qWait(50);
            return session.isSettled() && !session.isPlaying();
        },
        test::patienceMs);
}

/// A state with something in it that opening a source would reset or fill in.
void setUpWork(WindowFixture& fixture) {
    fixture.session.change([](ViewerState& state) {
        state.cursor.point = Vec3{20, 21, 16};
        state.selection.box = Box{{4, 28}, {6, 30}, {0, 32}};
        state.views.slice.window = {0, 900};
        state.views.rulers[ViewName::Slice] = {Ruler{{{1, 2}, {30, 9}}}};
    });
    fixture.click("ofSlice");
}

} // namespace

class UndoTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    [[nodiscard]] QByteArray savedView(const Session& session) const {
        saveSession(m_folder.filePath("view.json").toStdString(), session.state());
        return test::contentsOf(m_folder.filePath("view.json"));
    }

public:
    static void initMain() { WindowFixture::prepare(); }

private slots:
    void randomRunIsUndoneAndRedone() {
        const int seed = std::max(1, qEnvironmentVariableIntValue("RAYSUM_MONKEY_SEED"));
        const QStringList sources{
            "phantom:head:24", "phantom:bead:17", "phantom:cells:16", m_folder.filePath("gone.nii"),
            test::writeVolume(m_folder, "noise.nrrd", test::noiseVolume({31, 17, 9}, ScalarType::Int16))};
        WindowFixture fixture(sources.first());
        Session& session = fixture.session;
        QUndoStack& stack = fixture.window.undoStack();
        const QByteArray first = savedView(session);
        test::RandomUser user(fixture, seed, sources, m_folder);
        for (int action = 0; action < 150; ++action) {
            user.act();
        }
        QVERIFY(comesToRest(session));
        stack.setIndex(stack.count()); // The run may have ended with Undo.
        QVERIFY(comesToRest(session));
        const QByteArray last = savedView(session);
        const ViewerState lastState = session.state();
        QCOMPARE_GT(stack.count(), 20);

        // Back with each source read, and forwards without waiting for any.
        while (stack.canUndo()) {
            stack.undo();
            QVERIFY(QTest::qWaitFor([&] { return !session.document().isReading(); }, test::patienceMs));
        }
        QVERIFY(comesToRest(session));
        QCOMPARE(savedView(session), first);
        stack.setIndex(stack.count());
        QVERIFY(comesToRest(session));
        QCOMPARE(savedView(session), last);
        QVERIFY(session.state() == lastState);
    }

    void gestureIsOneStep() {
        WindowFixture fixture("phantom:head:32");
        ImageView& slice = fixture.view(ViewName::Slice);
        const QPointF middle = slice.viewport().area().center();
        auto& slider = fixture.find<QSlider>("slice");
        const std::vector<std::function<void()>> gestures{
            [&] { fixture.drag(slice, middle, middle + QPointF(40, 20), Qt::RightButton); },
            [&] { fixture.drag(slice, middle, middle + QPointF(-30, 20), Qt::RightButton); },
            [&] { fixture.drag(slider, QRectF(slider.rect()).center(), {20, 5}); },
            [&] {
                for (int notch = 0; notch < 4; ++notch) {
                    fixture.wheel(slice, middle, 1);
                }
            },
            [&] { fixture.wheel(slice, middle + QPointF(60, 0), 1); },
            [&] { fixture.click("lock"); },
            [&] { fixture.click("auto"); },
            [&] { fixture.press(Qt::Key_Right); },
            [&] { fixture.type("angleCount", "24"); }, // The box keeps the focus, and must pass Undo on.
            [&] { fixture.type("spacingX", "3"); }};
        std::vector states{fixture.session.state()};
        for (const auto& gesture : gestures) {
            gesture();
            fixture.settle();
            states.push_back(fixture.session.state());
            QCOMPARE(fixture.window.undoStack().count(), std::ssize(states) - 1);
        }
        for (std::size_t index = gestures.size(); index > 0; --index) {
            pressUndo(fixture);
            QVERIFY2(fixture.session.state() == states[index - 1], qPrintable(QString::number(index)));
        }
        QCOMPARE(fixture.find<QDoubleSpinBox>("angleCount").value(), 180);
        QCOMPARE_LE(test::errorOfImages(fixture.session), 1e-5);
    }

    void windowThatAnEditDroppedComesBack() {
        WindowFixture fixture("phantom:bead:16");
        fixture.type("level", "7");
        const ViewerState before = fixture.session.state();
        fixture.choose("mode", static_cast<int>(ProjectionMode::Max));
        QVERIFY(before.views.projection.window && !fixture.session.state().views.projection.window);
        pressUndo(fixture);
        QVERIFY(fixture.session.state() == before);
    }

    void playingIsOneStep() {
        WindowFixture fixture("phantom:bead:16");
        const ViewerState before = fixture.session.state();
        fixture.press(Qt::Key_Space);
        for (int frame = 0; frame < 3; ++frame) {
            const double angleDeg = fixture.session.scan().angleDeg;
            QTRY_VERIFY_WITH_TIMEOUT(fixture.session.scan().angleDeg != angleDeg, test::patienceMs);
            fixture.press(Qt::Key_Tab);
        }
        QCOMPARE(fixture.window.undoStack().count(), 1);
        pressUndo(fixture);
        QVERIFY(!fixture.session.isPlaying() && fixture.session.state() == before);
    }

    void anotherVolumeIsUndone_data() {
        QTest::addColumn<QString>("action");
        QTest::addColumn<int>("width");
        QTest::addColumn<bool>("waits");
        for (const auto& [action, width] : {std::pair("crop", 24), {"bin", 16}, {"open", 20}}) {
            QTest::addRow("%s", action) << QString(action) << width << true;
            QTest::addRow("%s, while it is read", action) << QString(action) << width << false;
        }
    }

    void anotherVolumeIsUndone() {
        QFETCH(const QString, action);
        QFETCH(const int, width);
        QFETCH(const bool, waits);
        WindowFixture fixture("phantom:head:32");
        Session& session = fixture.session;
        setUpWork(fixture);
        const ViewerState before = session.state();
        const auto gate = std::make_shared<QSemaphore>(waits ? 1 : 0); // Holds the reading thread up.
        session.document().runFileJob({}, [gate](const Progress&) {
            gate->acquire();
            return [] {};
        });
        if (action == "crop") {
            edit::cropToBox(session);
        } else if (action == "bin") {
            edit::bin(session, 2);
        } else {
            session.open("phantom:bead:20");
        }
        if (waits) {
            fixture.settle();
        }
        const bool wasReading = session.document().isReading();
        fixture.press(QKeySequence::Undo);
        gate->release();
        fixture.settle();
        QCOMPARE(wasReading, !waits);
        QVERIFY(session.state() == before);
        QCOMPARE(session.volume().size().x, 32);
        QCOMPARE_LE(test::errorOfImages(session), 1e-5);
        pressRedo(fixture);
        QCOMPARE(session.volume().size().x, width);
    }

    void failedOpeningIsNoStepAndAMissingFileLosesNone() {
        const QString path = test::writeVolume(m_folder, "a.nrrd", test::noiseVolume({8, 7, 6}, ScalarType::UInt8));
        WindowFixture fixture(path);
        fixture.session.open(m_folder.filePath("gone.nii"));
        fixture.settle();
        QCOMPARE(fixture.window.undoStack().count(), 0);

        const ViewerState before = fixture.session.state();
        fixture.session.open("phantom:bead:16");
        fixture.settle();
        QVERIFY(QFile::rename(path, path + ".away"));
        pressUndo(fixture);
        QVERIFY(fixture.find<QLabel>("message").text().contains("a.nrrd"));
        QVERIFY(QFile::rename(path + ".away", path));
        pressRedo(fixture);
        pressUndo(fixture);
        QVERIFY(fixture.session.state() == before);
    }

    void layerIsUndone() {
        const Volume volume = test::noiseVolume({8, 7, 6}, ScalarType::UInt8);
        WindowFixture fixture(test::writeVolume(m_folder, "base.nrrd", volume));
        edit::addOverlay(fixture.session, test::writeVolume(m_folder, "over.nrrd", volume).toStdString());
        fixture.settle();
        pressUndo(fixture);
        QCOMPARE(fixture.session.document().layers().size(), 1U);
        pressRedo(fixture);
        QCOMPARE(fixture.session.document().layers().size(), 2U);
    }

    void lessonsGiveTheWorkBack() {
        WindowFixture fixture("phantom:head:32");
        Session& session = fixture.session;
        const QWidget& bar = fixture.window.lessons();
        setUpWork(fixture);
        const ViewerState work = session.state();
        fixture.press(Qt::Key_PageDown);
        fixture.settle();
        QVERIFY(session.state() == work && !bar.isVisible());

        fixture.window.lessons().start(0);
        QTRY_VERIFY_WITH_TIMEOUT(session.isPlaying(), test::patienceMs);
        pressUndo(fixture);
        QVERIFY(session.state() == work && !bar.isVisible());

        pressRedo(fixture);
        QVERIFY(session.state().lesson == 0 && bar.isVisible());
        fixture.press(Qt::Key_PageDown);
        QTRY_VERIFY_WITH_TIMEOUT(session.state().lesson == 1, test::patienceMs);
        fixture.click("endLesson");
        fixture.settle();
        QVERIFY(session.state() == work && !bar.isVisible());

        pressUndo(fixture);
        QVERIFY(bar.isVisible() && fixture.find<QLabel>("lessonTitle").text().startsWith("2 "));
    }

    void tabbingChangesNothing() {
        // Numbers with more digits than their boxes show.
        ViewerState state{.source = {.path = "phantom:head:32"},
                          .scan = {.direction = Orbit{33.3333, Interval{-7.123456789, 21.98765432}}}};
        state.scan.beam.kind = BeamKind::Cone;
        state.views.projection.colors.gamma = 1.23456;
        WindowFixture fixture(state);
        const ViewerState before = fixture.session.state();
        auto& pages = fixture.find<QTabBar>("pages");
        for (int page = 0; page < pages.count(); ++page) {
            pages.setCurrentIndex(page);
            pages.setFocus();
            int presses = 0;
            do {
                fixture.press(Qt::Key_Tab);
                QVERIFY2(fixture.session.state() == before, qPrintable(QApplication::focusWidget()->objectName()));
            } while (!pages.hasFocus() && ++presses < 200);
        }
        QCOMPARE(fixture.window.undoStack().count(), 0);
    }
};

QTEST_MAIN(UndoTest)
#include "UndoTest.moc"
