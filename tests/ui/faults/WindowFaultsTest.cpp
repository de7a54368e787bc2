// The real window meets a failing GPU, a reset of OpenGL, a full disk and damaged files, and goes on.

#include "core/Error.h"
#include "tests/support/Volumes.h"
#include "tests/ui/faults/GraphicsReset.h"
#include "tests/ui/model/support/FakeGpu.h"
#include "tests/ui/support/Permissions.h"
#include "tests/ui/support/WindowFixture.h"

#include <QFileDialog>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>

#include <sys/resource.h>

#include <csignal>

using namespace raysum;
using test::patienceMs;
using test::WindowFixture;

namespace {

/// A window that shows one flat view is quick to draw in software.
ViewerState oneViewOf(const QString& source) {
    return {.source = {.path = source.toStdString()}, .views = {.maximized = ViewName::Slice}};
}

ViewerState reconstructing() {
    ViewerState state = oneViewOf("phantom:head:24");
    state.reconstruction.isShown = true;
    state.views.maximized = ViewName::Projection;
    return state;
}

/// What the message bar says, which it then forgets.
QString takeMessages(WindowFixture& fixture) {
    fixture.settle();
    const QString text = fixture.find<QLabel>("message").text();
    fixture.find<QToolButton>("dismiss").click();
    return text;
}

void verifyImagesMatchControls(WindowFixture& fixture) {
    fixture.settle();
    QCOMPARE_LE(test::errorOfImages(fixture.session), 1e-5);
}

void hoverOver(const WindowFixture& fixture, ViewName name) {
    const QPointF center = fixture.view(name).viewport().area().center();
    fixture.hover(fixture.view(name), center + QPointF(3, 3));
    fixture.hover(fixture.view(name), center);
}

void replaceInNextDialog(const QString& path) {
    test::onNextDialog([path](QDialog& dialog) {
        dynamic_cast<QFileDialog&>(dialog).setOption(QFileDialog::DontConfirmOverwrite);
        auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
        name->setText(path);
        QTest::keyClick(name, Qt::Key_Return);
    });
}

/// Saves what the extension stands for, as a user would, and returns what the window has to say of it.
QString exportTo(WindowFixture& fixture, const QString& path) {
    QString said;
    const QObject listener;
    QObject::connect(&fixture.session, &Session::reported, &listener,
                     [&](Severity, const QString& text) { said = text; });
    fixture.window.views().setFocus(); // A number box keeps Ctrl+E for itself.
    if (path.endsWith(".csv")) {
        replaceInNextDialog(path);
        fixture.click("exportTable");
    } else if (path.endsWith(".npy") || path.endsWith(".json")) {
        replaceInNextDialog(path);
        fixture.press(QKeySequence(path.endsWith(".npy") ? "Ctrl+E" : "Ctrl+Shift+S"));
    } else {
        test::onNextDialog([path](QDialog& dialog) {
            dialog.findChild<QComboBox*>("captureView")->setCurrentIndex(static_cast<int>(ViewName::Slice));
            dialog.findChild<QDoubleSpinBox*>("captureWidth")->setValue(200);
            dialog.findChild<QDoubleSpinBox*>("captureHeight")->setValue(100);
            replaceInNextDialog(path);
            QTest::mouseClick(dialog.findChild<QPushButton*>("captureSave"), Qt::LeftButton);
        });
        fixture.press(QKeySequence(path.endsWith(".mp4") ? "Ctrl+M" : "Ctrl+S"));
    }
    (void)QTest::qWaitFor([&] { return !said.isEmpty(); }, patienceMs);
    fixture.settle();
    return said;
}

/// Until the guard ends, no file grows beyond a few bytes.
auto fillDisk() {
    (void)std::signal(SIGXFSZ, SIG_IGN);
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit full{20, usual.rlim_max};
    setrlimit(RLIMIT_FSIZE, &full);
    return qScopeGuard([usual] { setrlimit(RLIMIT_FSIZE, &usual); });
}

} // namespace

class WindowFaultsTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { WindowFixture::prepare(); }

private slots:
    void resultsOnALostDeviceAreMadeAgainWhenNeeded_data() {
        QTest::addColumn<QString>("need");
        for (const char* need : {"readout", "export", "statistics"}) {
            QTest::newRow(need) << need;
        }
    }

    void resultsOnALostDeviceAreMadeAgainWhenNeeded() {
        QFETCH(const QString, need);
        const QTemporaryDir folder;
        test::FakeGpu gpu;
        WindowFixture fixture(
            oneViewOf(test::writeVolume(folder, "a.nrrd", test::constantVolume({8, 6, 4}, ScalarType::UInt8, 3))),
            gpu.choice(true));
        gpu.lost = true;
        if (need == "readout") {
            hoverOver(fixture, ViewName::Slice);
            QTRY_VERIFY(fixture.displayImage(ImageRole::Slice).backend == BackendKind::Cpu);
            fixture.settle(); // The warning has moved the views.
            hoverOver(fixture, ViewName::Slice);
            QTRY_VERIFY(fixture.find<QLabel>("readout").text().endsWith(": 3"));
        } else if (need == "export") {
            exportTo(fixture, folder.filePath("a.npy"));
            const Array values = fixture.displayImage(ImageRole::Projection).result->values();
            QVERIFY(test::contentsOf(folder.filePath("a.npy"))
                        .endsWith(QByteArrayView(values.bytes(), values.byteCount())));
        } else {
            fixture.reveal(fixture.find("sum"));
            QTRY_COMPARE(fixture.find<QLabel>("sum").text(), "576");
        }
        QVERIFY(takeMessages(fixture).startsWith("Warning: going on with the CPU"));
        verifyImagesMatchControls(fixture);
    }

    void cudaAloneStopsTheSweepAndSaysWhy() {
        const QTemporaryDir folder;
        test::FakeGpu gpu;
        WindowFixture fixture(reconstructing(), gpu.choice(false));
        for (std::atomic<bool>* failure : {&gpu.failsNextLaunch, &gpu.lost}) {
            fixture.type("angle", "1");
            fixture.type("angle", "2");
            verifyImagesMatchControls(fixture);
            fixture.click("play");
            QTRY_VERIFY(test::shownAngleDeg(fixture.session) > 2);
            *failure = true;
            QTRY_VERIFY(!fixture.session.isPlaying());
            QVERIFY(takeMessages(fixture).startsWith("Error: The GPU failed"));
        }
        fixture.type("angle", "3");
        QVERIFY(takeMessages(fixture).startsWith("Error: The GPU failed"));
        QVERIFY(fixture.session.images().displayImage(ImageRole::Projection) == nullptr);
        const int refused = gpu.failedLaunchCount;
        QTest::qWait(300);
        QCOMPARE(gpu.failedLaunchCount.load(), refused);

        // The first where the export is what finds the other images lost.
        const QString said = exportTo(fixture, folder.filePath("a.npy"));
        QVERIFY2(said.startsWith("The GPU failed") || said.startsWith("Nothing was exported"), qPrintable(said));
        QVERIFY(exportTo(fixture, folder.filePath("a.json")).startsWith("Saved"));
        QCOMPARE(test::namesIn(folder), {"a.json"});
    }

    void imagesComeBackAfterAGraphicsReset() {
        WindowFixture fixture("phantom:head:24");
        if (!test::resetsCanBeFaked()) {
            QSKIP("this OpenGL does not report resets through GLX");
        }
        const QImage before = fixture.onScreen(fixture.window.views());
        test::resetGraphics();
        fixture.window.update();
        QTest::qWait(100);
        QTRY_COMPARE_LT(test::meanDifference(fixture.onScreen(fixture.window.views()), before), 0.01);

        // The 3D view draws in a context of its own, which was lost too.
        View& volume = fixture.window.views().view(ViewName::Volume);
        const QImage front = fixture.onScreen(volume);
        fixture.drag(volume, {100, 100}, {300, 100});
        QCOMPARE(takeMessages(fixture), "");
        QCOMPARE_GT(test::meanDifference(fixture.onScreen(volume), front), 1);
        fixture.type("angle", "30");
        fixture.settle();
        View& projection = fixture.view(ViewName::Projection);
        QCOMPARE_LT(
            test::meanDifference(fixture.onScreen(projection), projection.renderImage(projection.size(), 1, false)),
            0.05);
    }

    void viewsMoveToAnotherWindowsContext() {
        WindowFixture fixture("phantom:head:24");
        QWidget& slice = fixture.view(ViewName::Slice);
        const QImage before = fixture.onScreen(slice);
        QLayout& home = *slice.parentWidget()->layout();
        QWidget other;
        other.setGeometry(QRect({1350, 10}, slice.size()));
        slice.setParent(&other);
        slice.move(0, 0);
        other.show();
        const auto looksAsBefore = [&] { return test::meanDifference(fixture.onScreen(slice), before) < 0.01; };
        const bool drawnThere = QTest::qWaitFor(looksAsBefore, patienceMs);
        home.addWidget(&slice);
        slice.show();
        QVERIFY(QTest::qWaitFor(looksAsBefore, patienceMs) && drawnThere);
    }

    void exportOutlivesAResetOrNamesIt() {
        const WindowFixture fixture(oneViewOf("phantom:head:24"));
        if (!test::resetsCanBeFaked()) {
            QSKIP("this OpenGL does not report resets through GLX");
        }
        const auto draw = [&](const Progress& progress) {
            return fixture.view(ViewName::Slice).renderImage({1100, 200}, 1, true, progress);
        };
        const QImage expected = draw(ignoreProgress);
        QCOMPARE(draw([](double) { test::resetGraphics(); }), expected);

        test::keepResetting(true);
        const auto recover = qScopeGuard([] { test::keepResetting(false); });
        QVERIFY_THROWS_EXCEPTION(Error, draw(ignoreProgress));
        test::keepResetting(false);
        QCOMPARE(draw(ignoreProgress), expected);
    }

    void failedExportKeepsTheEarlierFileAndTheSession() {
        const QTemporaryDir folder;
        WindowFixture fixture(oneViewOf("phantom:bead:16"));
        fixture.type("angleCount", "2");
        const ViewerState state = fixture.session.state();
        const QStringList names{"a.csv", "a.json", "a.mp4", "a.npy", "a.png"};
        for (const QString& name : names) {
            const QString path = folder.filePath(name);
            test::writeFile(path, "earlier");
            auto full = std::optional(fillDisk());
            exportTo(fixture, path);
            full.reset();
            QCOMPARE(takeMessages(fixture), "Error: cannot write " + path + ": File too large");
            QCOMPARE(test::contentsOf(path), "earlier");
        }
        QCOMPARE(test::namesIn(folder), names);
        QVERIFY(fixture.session.state() == state);

        // On the thread that writes, since each has capabilities of its own.
        bool bound = false;
        fixture.session.save(folder.filePath("unwritten").toStdString(),
                             [&](const Progress&) { bound = test::heedPermissions(); });
        fixture.settle();
        const QString path = folder.filePath("a.npy");
        if (bound) {
            QFile::setPermissions(folder.path(), QFile::ReadOwner | QFile::ExeOwner);
            const QString said = exportTo(fixture, path);
            QFile::setPermissions(folder.path(), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
            QCOMPARE(said, "cannot write " + path + ": Permission denied");
        }
        QCOMPARE(exportTo(fixture, path), "Saved " + path);
    }

    void damagedViewChangesNothing() {
        const QTemporaryDir folder;
        WindowFixture fixture(oneViewOf("phantom:bead:16"));
        const QString path = folder.filePath("a.json");
        exportTo(fixture, path);
        fixture.type("angle", "12");
        const ViewerState state = fixture.session.state();
        QVERIFY(QFile::resize(path, QFileInfo(path).size() / 2));
        fixture.enterPath(QKeySequence::Open, path);
        QVERIFY(takeMessages(fixture).contains("a.json: it is not valid JSON"));
        QVERIFY(fixture.session.state() == state);
    }

    void damagedSettingsGiveTheDefaults() {
        const QTemporaryDir folder;
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, folder.path());
        const QString path = folder.filePath("raysum/raysum.ini");
        QByteArray everyByte(256, '\0');
        std::iota(everyByte.begin(), everyByte.end(), '\0');
        const Preferences saved{Theme::Light, {"/größe, \"a\".nii", "/b\n.nii"}, "/scans", everyByte, everyByte};
        savePreferences(saved);
        QVERIFY(loadPreferences() == saved);

        test::writeFile(path, "[Gen\n" + QByteArray(99, '\0') + "\xff\xfe=");
        QVERIFY(loadPreferences() == Preferences());
        savePreferences(saved);
        QVERIFY(loadPreferences() == saved);

        // Sizes that make no sense give the usual layout.
        Session session(test::bestBackend());
        QCOMPARE(MainWindow(session, saved).size(), MainWindow(session).size());

        const QByteArray earlier = test::contentsOf(path);
        auto full = std::optional(fillDisk());
        QVERIFY_THROWS_EXCEPTION(Error, savePreferences({}));
        full.reset();
        QCOMPARE(test::contentsOf(path), earlier);
    }
};

QTEST_MAIN(WindowFaultsTest)
#include "WindowFaultsTest.moc"
