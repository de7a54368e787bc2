#include "io/LoadVolume.h"
#include "tests/support/Reference.h"
#include "tests/support/Volumes.h"
#include "tests/ui/support/Program.h"
#include "tests/ui/support/WindowFixture.h"
#include "ui/model/LayerActions.h"
#include "ui/model/ShownLayers.h"
#include "ui/window/Screenshot.h"

#include <QCheckBox>
#include <QClipboard>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QMenu>
#include <QMessageBox>
#include <QProgressDialog>
#include <QPushButton>
#include <QTimer>
#include <QToolButton>

using namespace raysum;
using test::WindowFixture;

namespace {

Volume noise() {
    return test::withSpacing(test::noiseVolume({31, 24, 17}, ScalarType::Int16), {0.7, 1.1, 2});
}

/// Fills in the screenshot dialog, and presses one of its buttons. A path goes into the file dialog that follows.
void takeScreenshot(WindowFixture& fixture, ViewName view, QSize size, bool annotated, const QString& button,
                    const QString& path = {}) {
    test::onNextDialog([=, &fixture](QDialog& dialog) {
        fixture.choose("captureView", static_cast<int>(view));
        dialog.findChild<QDoubleSpinBox*>("captureWidth")->setValue(size.width());
        dialog.findChild<QDoubleSpinBox*>("captureHeight")->setValue(size.height());
        for (QCheckBox* box : dialog.findChildren<QCheckBox*>()) {
            box->setChecked(annotated && box->objectName() != "captureOverImage");
        }
        if (!path.isEmpty()) {
            test::answerFileDialog(path);
        }
        QTest::mouseClick(dialog.findChild<QPushButton*>(button), Qt::LeftButton);
    });
    fixture.press(QKeySequence::Save);
    fixture.settle();
}

/// Uses an entry of File > Export Values.
void exportValues(WindowFixture& fixture, const QString& entry, const QString& path) {
    const QList<QAction*> entries =
        QMenu::menuInAction(fixture.find<QToolButton>("exportValues").defaultAction())->actions();
    const auto found = std::ranges::find(entries, entry, &QAction::text);
    QVERIFY2(found != entries.end(), qPrintable(entry));
    test::answerFileDialog(path);
    (*found)->trigger();
    fixture.settle();
}

void setUpBusyView(WindowFixture& fixture) {
    fixture.choose("mode", static_cast<int>(ProjectionMode::Max));
    fixture.type("angle", "37.3");
    fixture.click("slab");
    fixture.type("angle", "52");
    fixture.type("summedSlices", "4");
    fixture.type("angleCount", "33");
    fixture.choose("colorMap", static_cast<int>(ColorMap::Magma));
    fixture.settle();
    ImageView& slice = fixture.view(ViewName::Slice);
    fixture.click(slice, slice.viewport().toScreen({2, 3}));
    fixture.wheel(slice, slice.viewport().toScreen({9, 9}), 2);
    fixture.settle();
}

} // namespace

class ExportTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { WindowFixture::prepare(); }

private slots:
    void copiedCommandGivesTheExportedValues() {
        const QTemporaryDir folder;
        WindowFixture fixture(test::writeVolume(folder, "it's $a \"scan\".nrrd", noise()));
        const auto check = [&](const QString& target) {
            const QTemporaryDir elsewhere;
            fixture.click(target);
            fixture.window.views().setFocus();
            fixture.enterPath(QKeySequence("Ctrl+E"), elsewhere.filePath("exported"));
            fixture.press(QKeySequence("Ctrl+Shift+C"));
            fixture.settle();
            const QString line = QApplication::clipboard()->text();
            const test::Outcome outcome = test::runLine(elsewhere, line + " -o again.npy");
            QVERIFY2(outcome.status == 0, qPrintable(line + '\n' + outcome.errors));
            const QByteArray exported = test::contentsOf(elsewhere.filePath("exported.npy"));
            QVERIFY2(exported.size() > 1000 && exported == test::contentsOf(elsewhere.filePath("again.npy")),
                     qPrintable(line));
        };
        fixture.click("background");
        fixture.click("slab");
        for (int round = 0; round < 2; ++round) {
            for (const char* target : {"ofProjection", "ofSinogram", "ofSlice"}) {
                check(target);
            }
            fixture.click("slab");
            setUpBusyView(fixture);
        }
    }

    void exportedSinogramsKeepTheirAngles() {
        const QTemporaryDir folder;
        QCOMPARE(test::runLine(folder, "raysum sinogram phantom:bead:16 --all --angle-list 5,50,70 -o in.nrrd").errors,
                 "");
        WindowFixture fixture(ViewerState{.source = {.path = folder.filePath("in.nrrd").toStdString()}});
        exportValues(fixture, "&Volume…", folder.filePath("out.nrrd"));
        const LoadReport report =
            loadVolume({.path = folder.filePath("out.nrrd").toStdString()}, ignoreProgress).report;
        QCOMPARE(report.sinogram.value_or(SinogramMetadata()).anglesDeg, (std::vector<double>{5, 50, 70}));
    }

    void exportedCropOfAnUnplacedVolumeKeepsItsOffset() {
        const QTemporaryDir folder;
        WindowFixture fixture(ViewerState{.source = {.path = test::writeVolume(folder, "in.npy", noise()).toStdString(),
                                                     .spacingMm = Vec3{1, 2, 3},
                                                     .crop = Box{{2, 8}, {3, 6}, {1, 4}}}});
        exportValues(fixture, "&Volume…", folder.filePath("out.nrrd"));
        const Volume out = loadVolume({.path = folder.filePath("out.nrrd").toStdString()}, ignoreProgress).volume;
        QVERIFY(out.geometry.positionKnown && out.geometry.originMm == Vec3(2, 6, 3));
    }

    void exportedOverlayDoesNotSaveAReconstruction() {
        const QTemporaryDir folder;
        WindowFixture fixture(ViewerState{.source = {.path = "phantom:bead:16"}, .measured = {.isProjections = true}});
        fixture.click("reconstructVolume");
        fixture.settle();
        edit::addOverlay(fixture.session,
                         test::writeVolume(folder, "added.nrrd", fixture.session.volume()).toStdString());
        fixture.settle();
        QCOMPARE(fixture.session.selectedLayer().id.kind, LayerKind::Overlay);
        exportValues(fixture, "&Volume…", folder.filePath("out.nrrd"));
        QVERIFY(QFile::exists(folder.filePath("out.nrrd")) && fixture.session.hasUnsavedVolume());
    }

    void exportedVolumesLieWhereTheirSourceDoes() {
        const QTemporaryDir folder;
        Volume volume = test::withSpacing(
            test::makeVolume({8, 6, 4}, ScalarType::Int16,
                             [](const Size3& at) { return static_cast<double>(at.x + 10 * at.y + 100 * at.z); }),
            {0.5, 1, 2});
        volume.geometry.direction.x = {-1, 0, 0};
        volume.geometry.originMm = {10, 20, 30};
        volume.geometry.positionKnown = volume.geometry.relatesToPatient = true;
        const SourceSettings source{.path = test::writeVolume(folder, "placed.nrrd", volume).toStdString(),
                                    .crop = Box{{2, 8}, {0, 6}, {1, 4}}};
        WindowFixture fixture(ViewerState{.source = source, .scan = {.direction = AlongAxis{Axis::Z}}});
        const auto exported = [&](const QString& entry, const QString& name) {
            exportValues(fixture, entry, folder.filePath(name)); // It gets the first format that is offered.
            const QFileInfo file = QDir(folder.path()).entryInfoList({name + ".*"}).value(0);
            return loadVolume({.path = file.filePath().toStdString()}, ignoreProgress).volume;
        };

        const Volume cropped = exported("&Volume…", "volume");
        QVERIFY(cropped.size() == Size3(6, 6, 3) && cropped.type == ScalarType::Int16);
        QVERIFY(cropped.geometry.originMm == Vec3(9, 20, 32) && cropped.spacingMm() == Vec3(0.5, 1, 2));
        QVERIFY(cropped.geometry.direction == volume.geometry.direction);
        QCOMPARE(test::asDoubles(cropped.voxels), test::asDoubles(fixture.session.volume().voxels));

        const Volume projection = exported("Projection as Vo&lume…", "projection");
        QVERIFY(projection.size() == Size3(6, 6, 1));
        QVERIFY(projection.geometry.originMm == Vec3(9, 20, 34) && projection.spacingMm() == Vec3(0.5, 1, 6));
        QVERIFY(projection.geometry.direction == volume.geometry.direction);
        QCOMPARE(projection.voxels.valueAt(7), 113 + 213 + 313);
    }

    void screenshotCarriesTheCommandThatMakesItAgain_data() {
        QTest::addColumn<int>("view");
        QTest::newRow("projection") << static_cast<int>(ViewName::Projection);
        QTest::newRow("slice") << static_cast<int>(ViewName::Slice);
    }

    void screenshotCarriesTheCommandThatMakesItAgain() {
        QFETCH(int, view);
        const QTemporaryDir folder;
        WindowFixture fixture(test::writeVolume(folder, "two  spaces.nrrd", noise()));
        setUpBusyView(fixture);
        takeScreenshot(fixture, static_cast<ViewName>(view), {701, 433}, true, "captureSave",
                       folder.filePath("slab-0.5mm"));
        const QImage saved(folder.filePath("slab-0.5mm.png"));
        QCOMPARE(saved.size(), QSize(701, 433));

        const QString line = test::pngText(folder.filePath("slab-0.5mm.png"), "raysum-command");
        QVERIFY2(line.startsWith("raysum screenshot 'two  spaces.nrrd' ") && !line.contains('/'), qPrintable(line));
        QCOMPARE(test::runLine(folder, line + " -o again.png").status, 0);
        QCOMPARE(test::meanDifference(saved, QImage(folder.filePath("again.png"))), 0);
    }

    void screenshotGoesToEachFormatAndTheClipboard() {
        const QTemporaryDir folder;
        WindowFixture fixture("phantom:head:32");
        takeScreenshot(fixture, ViewName::Window, {269, 101}, false, "captureCopy");
        const QImage copied = QApplication::clipboard()->image();
        QCOMPARE(copied.size(), QSize(269, 101));
        for (const auto& [name, start, tolerance] :
             {std::tuple("a.TIF", "II", 0.0), std::tuple("a.jpg", "\xff\xd8", 3.0)}) {
            takeScreenshot(fixture, ViewName::Window, {269, 101}, false, "captureSave", folder.filePath(name));
            QVERIFY(test::contentsOf(folder.filePath(name)).startsWith(start));
            QCOMPARE_LE(test::meanDifference(copied, QImage(folder.filePath(name))), tolerance);
        }
    }

    void screenshotShowsWhatTheScreenDoes() {
        WindowFixture fixture("phantom:head:48");
        takeScreenshot(fixture, ViewName::Window, fixture.window.size(), true, "captureCopy");
        QCOMPARE_LT(test::meanDifference(QApplication::clipboard()->image(), fixture.onScreen(fixture.window)), 1);
    }

    void screenshotMakesRoomForATextThatHasJustGrown() {
        WindowFixture fixture("phantom:bead:8");
        const CaptureSettings capture{.size = PixelSize{fixture.window.width(), fixture.window.height()}};
        const auto draw = [&] { return drawFigure(fixture.window, {capture}).image; };
        (void)draw();
        auto& device = fixture.find<QLabel>("device");
        device.setText(device.text().repeated(2));
        const QImage atOnce = draw();
        fixture.settle();
        QCoreApplication::processEvents();
        QCOMPARE(atOnce, draw());
    }

    void screenKeepsUpWithADrag() {
        WindowFixture fixture("phantom:head:48");
        ImageView& projection = fixture.view(ViewName::Projection);
        const QPointF center = QRectF(projection.rect()).center();
        for (const double pixels : {40, 70}) {
            fixture.drag(projection, center, center + QPointF(pixels, 0));
            fixture.settle();
        }
        QCOMPARE(fixture.find<QDoubleSpinBox>("angle").value(), -44); // 0.4 degrees a pixel, towards RAO.
        for (const ViewName name : {ViewName::Projection, ViewName::Sinogram, ViewName::Slice}) {
            View& view = fixture.window.views().view(name);
            QCOMPARE_LT(test::meanDifference(fixture.onScreen(view), view.renderImage(view.size(), 1, false)), 0.05);
        }
    }

    void tilesLeaveNoSeams_data() {
        QTest::addColumn<int>("view");
        QTest::addColumn<int>("side");
        QTest::addColumn<double>("tolerance");
        QTest::newRow("an image") << static_cast<int>(ViewName::Slice) << 700 << 0.2;
        QTest::newRow("a volume, whose rays start at random") << static_cast<int>(ViewName::Volume) << 256 << 2.0;
    }

    /// The small screenshot is one tile, and its pixels have the centres of every third one of the large.
    void tilesLeaveNoSeams() {
        QFETCH(int, view);
        QFETCH(int, side);
        QFETCH(double, tolerance);
        const WindowFixture fixture("phantom:head:32");
        View& shown = fixture.window.views().view(static_cast<ViewName>(view));
        std::vector<double> steps;
        const QImage whole = shown.renderImage({side, side}, 1, true);
        const QImage tiled =
            shown.renderImage({3 * side, 3 * side}, 3, true, [&](double done) { steps.push_back(done); })
                .scaled(side, side);
        QVERIFY(steps.size() >= 9 && std::ranges::is_sorted(steps) && qFuzzyCompare(steps.back(), 1));
        QVERIFY(whole.pixel(side / 2, side / 2) != whole.pixel(0, 0));
        for (int index = 0; index < side; ++index) {
            for (const QRect& line : {QRect(index, 0, 1, side), QRect(0, index, side, 1)}) {
                QCOMPARE_LT(test::meanDifference(whole.copy(line), tiled.copy(line)), tolerance);
            }
        }
    }

    void largeScreenshotCanBeCancelled() {
        WindowFixture fixture("phantom:head:32");
        const QSize before = fixture.view(ViewName::Slice).size();
        QSize meanwhile;
        QTimer watch;
        watch.callOnTimeout([&] {
            if (auto* dialog = qobject_cast<QProgressDialog*>(QApplication::activeModalWidget())) {
                meanwhile = fixture.view(ViewName::Slice).size();
                QTest::mouseClick(dialog->findChild<QPushButton*>(), Qt::LeftButton);
            }
        });
        watch.start(10);
        QApplication::clipboard()->setText("as it was");
        takeScreenshot(fixture, ViewName::Window, {12000, 8000}, true, "captureCopy");
        QCOMPARE(meanwhile, before);
        QCOMPARE(QApplication::clipboard()->text(), "as it was");
        QVERIFY(QApplication::activeModalWidget() == nullptr);
    }

    void narrowScreenshotIsDrawnWithoutComplaint() {
        const QTemporaryDir folder;
        const test::Outcome outcome =
            test::runLine(folder, "raysum screenshot phantom:bead:16 --size 50x3000 -o a.png");
        QCOMPARE(outcome.errors, "");
        QCOMPARE(QImage(folder.filePath("a.png")).size(), QSize(50, 3000));
    }

    void savedViewComesBackAndAsksForAMovedSource() {
        const QTemporaryDir folder;
        const QString source = test::writeVolume(folder, "<b>scan.nrrd", noise());
        WindowFixture fixture(source);
        setUpBusyView(fixture);
        ViewerState saved = fixture.session.state();
        const QString path = folder.filePath("view.json");
        saved.scan.slice = fixture.session.scan().slice; // Opening names the slice that the point lies in.
        saved.sessionFile = path.toStdString();
        // The slab began at another angle, from which its automatic contrast comes.
        saved.views[ViewName::Projection].window =
            shownLayers(fixture.session, ViewName::Projection).front().colorMapping.window;
        fixture.enterPath(QKeySequence("Ctrl+Shift+S"), path);
        fixture.session.open("phantom:bead:16");
        fixture.settle();
        fixture.enterPath(QKeySequence::Open, path);
        fixture.settle();
        QVERIFY(fixture.session.state() == saved);

        const QString moved = folder.filePath("moved.nrrd");
        QVERIFY(QFile::rename(source, moved));
        test::onNextDialog([&](QDialog& dialog) {
            auto& question = dynamic_cast<QMessageBox&>(dialog);
            QVERIFY(question.text().contains("<b>scan.nrrd") && question.textFormat() == Qt::PlainText);
            test::answerFileDialog(moved);
            QTest::mouseClick(question.defaultButton(), Qt::LeftButton);
        });
        fixture.window.openController().open(path);
        saved.source.path = moved.toStdString();
        QTRY_VERIFY(fixture.session.state() == saved);
    }
};

QTEST_MAIN(ExportTest)
#include "ExportTest.moc"
