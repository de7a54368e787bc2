// The real window meets a failing GPU, a reset of OpenGL, a full disk and changing files, and goes on.

#include "core/Error.h"
#include "tests/support/Reference.h"
#include "tests/support/Volumes.h"
#include "tests/ui/faults/FakeGpu.h"
#include "tests/ui/faults/GraphicsReset.h"
#include "tests/ui/support/Permissions.h"
#include "tests/ui/support/Program.h"
#include "tests/ui/support/Rig.h"
#include "ui/window/SettingsFile.h"

#include <QFileDialog>
#include <QLineEdit>
#include <QPushButton>

#include <sys/resource.h>

#include <csignal>

using namespace raysum;
using test::Rig;

namespace {

constexpr int patienceMs = 60000;

/// A window that shows one flat view is quick to draw in software.
Options oneViewOf(const QString& source) {
    return {.source = {.path = source.toStdString()}, .maximised = ViewName::Slice};
}

Options reconstructing() {
    Options options = oneViewOf("phantom:head:24");
    options.reconstructs = true;
    options.maximised = ViewName::Projection;
    return options;
}

/// What the message bar says, which it then forgets.
QString takeMessages(Rig& rig) {
    rig.settle();
    const QString text = rig.find<QLabel>("message").text();
    rig.find<QToolButton>("dismiss").click();
    return text;
}

double shownAngle(const Rig& rig) {
    const Picture* picture = rig.session.pictures().picture(PictureKind::Projection);
    const auto* view = picture != nullptr ? std::get_if<ViewRequest>(&picture->request) : nullptr;
    return view != nullptr ? view->angleDeg : -1;
}

void verifyPicturesMatchControls(Rig& rig) {
    rig.settle();
    const Setup& setup = rig.session.setup();
    for (const auto& [kind, request] :
         {std::pair<PictureKind, Request>(PictureKind::Projection, setup.projectionRequest()),
          {PictureKind::Sinogram, setup.sinogramRequest()},
          {PictureKind::Slice, setup.sliceRequest()}}) {
        QCOMPARE_LE(test::errorOfPeak(test::asDoubles(rig.picture(kind).result->values()),
                                      test::referenceValues(rig.session.volume(), request)),
                    1e-4);
    }
}

void hoverOver(const Rig& rig, ViewName name) {
    const QPointF centre = rig.view(name).viewport().area().center();
    rig.hover(rig.view(name), centre + QPointF(3, 3));
    rig.hover(rig.view(name), centre);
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
QString exportTo(Rig& rig, const QString& path) {
    QString said;
    const QObject listener;
    QObject::connect(&rig.session, &Session::reported, &listener, [&](Severity, const QString& text) { said = text; });
    rig.window.views().setFocus(); // A number box keeps Ctrl+E for itself.
    if (path.endsWith(".csv")) {
        replaceInNextDialog(path);
        rig.click("exportTable");
    } else if (path.endsWith(".npy") || path.endsWith(".json")) {
        replaceInNextDialog(path);
        rig.press(QKeySequence(path.endsWith(".npy") ? "Ctrl+E" : "Ctrl+Shift+S"));
    } else {
        test::onNextDialog([path](QDialog& dialog) {
            dialog.findChild<QComboBox*>("shotView")->setCurrentIndex(static_cast<int>(ViewName::Slice));
            dialog.findChild<QDoubleSpinBox*>("shotWidth")->setValue(200);
            dialog.findChild<QDoubleSpinBox*>("shotHeight")->setValue(100);
            replaceInNextDialog(path);
            QTest::mouseClick(dialog.findChild<QPushButton*>("shotSave"), Qt::LeftButton);
        });
        rig.press(QKeySequence(path.endsWith(".mp4") ? "Ctrl+M" : "Ctrl+S"));
    }
    (void)QTest::qWaitFor([&] { return !said.isEmpty(); }, patienceMs);
    rig.settle();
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

QStringList namesIn(const QTemporaryDir& folder) {
    return QDir(folder.path()).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
}

} // namespace

class WindowFaultsTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { Rig::prepare(); }

private slots:
    void cpuTakesOverASweep_data() {
        QTest::addColumn<bool>("lost");
        QTest::newRow("a launch fails") << false;
        QTest::newRow("the device is lost") << true;
    }

    void cpuTakesOverASweep() {
        QFETCH(const bool, lost);
        test::FakeGpu gpu;
        Rig rig(reconstructing(), gpu.choice(true));
        rig.click("play");
        QTRY_VERIFY(shownAngle(rig) > 0);
        (lost ? gpu.lost : gpu.failsNextLaunch) = true;
        QTRY_VERIFY(rig.picture(PictureKind::Projection).backend == Backend::Cpu);
        const double angleDeg = shownAngle(rig);
        QTRY_VERIFY(shownAngle(rig) != angleDeg);
        rig.click("play");

        const QString messages = takeMessages(rig);
        QVERIFY2(messages.startsWith("Warning: going on with the CPU: The GPU failed") && !messages.contains('\n'),
                 qPrintable(messages));
        for (const PictureKind kind : allPictureKinds) {
            QVERIFY(rig.picture(kind).backend == Backend::Cpu);
        }
        verifyPicturesMatchControls(rig);
        QCOMPARE_LE(gpu.refusedJobs.load(), 1);
    }

    void resultsOnALostDeviceAreMadeAgainWhenNeeded_data() {
        QTest::addColumn<QString>("need");
        for (const char* need : {"readout", "export", "figures"}) {
            QTest::newRow(need) << need;
        }
    }

    void resultsOnALostDeviceAreMadeAgainWhenNeeded() {
        QFETCH(const QString, need);
        const QTemporaryDir folder;
        test::FakeGpu gpu;
        Rig rig(oneViewOf(test::writeVolume(folder, "a.nrrd", test::constantVolume({8, 6, 4}, ValueType::UInt8, 3))),
                gpu.choice(true));
        gpu.lost = true;
        if (need == "readout") {
            hoverOver(rig, ViewName::Slice);
            QTRY_VERIFY(rig.picture(PictureKind::Slice).backend == Backend::Cpu);
            rig.settle(); // The warning has moved the views.
            hoverOver(rig, ViewName::Slice);
            QTRY_VERIFY(rig.find<QLabel>("readout").text().endsWith(": 3"));
        } else if (need == "export") {
            exportTo(rig, folder.filePath("a.npy"));
            const Array values = rig.picture(PictureKind::Projection).result->values();
            QVERIFY(test::contentsOf(folder.filePath("a.npy"))
                        .endsWith(QByteArrayView(values.bytes(), values.byteCount())));
        } else {
            rig.reveal(rig.find("sum"));
            QTRY_COMPARE(rig.find<QLabel>("sum").text(), "576");
        }
        QVERIFY(takeMessages(rig).startsWith("Warning: going on with the CPU"));
        verifyPicturesMatchControls(rig);
    }

    void cudaAloneStopsTheSweepAndSaysWhy() {
        const QTemporaryDir folder;
        test::FakeGpu gpu;
        Rig rig(reconstructing(), gpu.choice(false));
        for (std::atomic<bool>* fault : {&gpu.failsNextLaunch, &gpu.lost}) {
            rig.type("angle", "1");
            rig.type("angle", "2");
            verifyPicturesMatchControls(rig);
            rig.click("play");
            QTRY_VERIFY(shownAngle(rig) > 2);
            *fault = true;
            QTRY_VERIFY(!rig.session.isPlaying());
            QVERIFY(takeMessages(rig).startsWith("Error: The GPU failed"));
        }
        rig.type("angle", "3");
        QVERIFY(takeMessages(rig).startsWith("Error: The GPU failed"));
        QVERIFY(rig.session.pictures().picture(PictureKind::Projection) == nullptr);
        const int refused = gpu.refusedJobs;
        QTest::qWait(300);
        QCOMPARE(gpu.refusedJobs.load(), refused);

        // The first where the export is what finds the other pictures lost.
        const QString said = exportTo(rig, folder.filePath("a.npy"));
        QVERIFY2(said.startsWith("The GPU failed") || said.startsWith("Nothing was exported"), qPrintable(said));
        QVERIFY(exportTo(rig, folder.filePath("a.json")).startsWith("Saved"));
        QCOMPARE(namesIn(folder), {"a.json"});
    }

    void picturesComeBackAfterAGraphicsReset() {
        Rig rig("phantom:head:24");
        if (!test::resetsCanBeFaked()) {
            QSKIP("this OpenGL does not report resets through GLX");
        }
        const QImage before = rig.onScreen(rig.window.views());
        test::resetGraphics();
        rig.window.update();
        QTest::qWait(100);
        QTRY_COMPARE_LT(test::meanDifference(rig.onScreen(rig.window.views()), before), 0.01);

        // The 3D view draws in a context of its own, which was lost too.
        View& volume = rig.window.views().view(ViewName::Volume);
        const QImage front = rig.onScreen(volume);
        rig.drag(volume, {100, 100}, {300, 100});
        QCOMPARE(takeMessages(rig), "");
        QCOMPARE_GT(test::meanDifference(rig.onScreen(volume), front), 1);
        rig.type("angle", "30");
        rig.settle();
        View& projection = rig.view(ViewName::Projection);
        QCOMPARE_LT(test::meanDifference(rig.onScreen(projection), projection.renderImage(projection.size(), 1, false)),
                    0.05);
    }

    void viewsMoveToAnotherWindowsContext() {
        Rig rig("phantom:head:24");
        QWidget& slice = rig.view(ViewName::Slice);
        const QImage before = rig.onScreen(slice);
        QLayout& home = *slice.parentWidget()->layout();
        QWidget other;
        other.setGeometry(QRect({1350, 10}, slice.size()));
        slice.setParent(&other);
        slice.move(0, 0);
        other.show();
        const auto looksAsBefore = [&] { return test::meanDifference(rig.onScreen(slice), before) < 0.01; };
        const bool drawnThere = QTest::qWaitFor(looksAsBefore, patienceMs);
        home.addWidget(&slice);
        slice.show();
        QVERIFY(QTest::qWaitFor(looksAsBefore, patienceMs) && drawnThere);
    }

    void exportOutlivesAResetOrNamesIt() {
        const Rig rig(oneViewOf("phantom:head:24"));
        if (!test::resetsCanBeFaked()) {
            QSKIP("this OpenGL does not report resets through GLX");
        }
        const auto draw = [&](const Progress& progress) {
            return rig.view(ViewName::Slice).renderImage({1100, 200}, 1, true, progress);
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
        Rig rig(oneViewOf("phantom:bead:16"));
        rig.type("angleCount", "2");
        const Options options = rig.session.options();
        const QStringList names{"a.csv", "a.json", "a.mp4", "a.npy", "a.png"};
        for (const QString& name : names) {
            const QString path = folder.filePath(name);
            test::writeFile(path, "earlier");
            auto full = std::optional(fillDisk());
            exportTo(rig, path);
            full.reset();
            QCOMPARE(takeMessages(rig), "Error: cannot write " + path + ": File too large");
            QCOMPARE(test::contentsOf(path), "earlier");
        }
        QCOMPARE(namesIn(folder), names);
        QVERIFY(rig.session.options() == options);

        bool bound = false;
        rig.session.runFileJob(
            {}, [&](const Progress&) { return [&bound, now = test::heedPermissions()] { bound = now; }; });
        rig.settle();
        const QString path = folder.filePath("a.npy");
        if (bound) {
            QFile::setPermissions(folder.path(), QFile::ReadOwner | QFile::ExeOwner);
            const QString said = exportTo(rig, path);
            QFile::setPermissions(folder.path(), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
            QCOMPARE(said, "cannot write " + path + ": Permission denied");
        }
        QCOMPARE(exportTo(rig, path), "Saved " + path);
    }

    void volumeOutlivesItsFileAndNeverMixesWithAnotherVersion() {
        const QTemporaryDir folder;
        const QString path = folder.filePath("a.nrrd");
        const QByteArray header = "NRRD0004\ntype: uint8\ndimension: 4\nsizes: 2 2 2 3\nencoding: raw\n\n";
        test::writeFile(path, header + "AAAAAAAABBBBBBBBCCCCCCCC");
        Rig rig(oneViewOf(path));
        rig.type("frame", "1");
        QCOMPARE(takeMessages(rig), "");
        for (const QString change : {"changed", "been moved or deleted"}) {
            change == "changed" ? test::writeFile(path, header + QByteArray(24, 'x')) : (void)QFile::remove(path);
            rig.type("frame", "2");
            QCOMPARE(takeMessages(rig), "Error: a.nrrd has " + change + " since it was opened; open it again");
            QCOMPARE(rig.session.options().source.frame, 1);
            rig.click(change == "changed" ? "alongX" : "alongY");
            rig.settle();
            QCOMPARE(rig.picture(PictureKind::Projection).result->valueAt(0), 2 * 'B');
        }
        test::writeFile(path, header + QByteArray(24, 'x'));
        rig.window.opener().open(path);
        rig.settle();
        rig.type("frame", "2");
        QCOMPARE(takeMessages(rig), "");
        QCOMPARE(rig.session.volume().voxels.valueAt(0), 'x');
    }

    void damagedViewChangesNothing() {
        const QTemporaryDir folder;
        Rig rig(oneViewOf("phantom:bead:16"));
        const QString path = folder.filePath("a.json");
        exportTo(rig, path);
        rig.type("angle", "12");
        const Options options = rig.session.options();
        QVERIFY(QFile::resize(path, QFileInfo(path).size() / 2));
        rig.enterPath(QKeySequence::Open, path);
        QVERIFY(takeMessages(rig).contains("a.json: it is not valid JSON"));
        QVERIFY(rig.session.options() == options);
    }

    void damagedSettingsKeepWhatCanBeRead() {
        const QTemporaryDir folder;
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, folder.path());
        const QString path = folder.filePath("raysum/raysum.ini");
        QByteArray everyByte(256, '\0');
        std::iota(everyByte.begin(), everyByte.end(), '\0');
        const Preferences saved{Theme::Light, {"/größe, \"a\".nii", "/b\n.nii"}, "/scans", everyByte, everyByte};
        savePreferences(saved);
        QVERIFY(!repairSettings());

        const QByteArray damaged = test::contentsOf(path) + "[Gen\n" + QByteArray(99, '\0') + "\xff\xfe=";
        test::writeFile(path, damaged);
        QVERIFY(repairSettings().value_or("").contains("raysum.ini is damaged"));
        QCOMPARE(test::contentsOf(path + ".damaged"), damaged);
        QVERIFY(!repairSettings() && loadPreferences() == saved);

        // Sizes that make no sense give the usual layout.
        Session session(test::bestBackend());
        QCOMPARE(MainWindow(session, saved).size(), MainWindow(session).size());

        const QByteArray repaired = test::contentsOf(path);
        auto full = std::optional(fillDisk());
        QVERIFY_THROWS_EXCEPTION(Error, savePreferences({}));
        full.reset();
        QCOMPARE(test::contentsOf(path), repaired);
    }
};

QTEST_MAIN(WindowFaultsTest)
#include "WindowFaultsTest.moc"
