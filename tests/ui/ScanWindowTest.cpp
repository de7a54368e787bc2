#include "io/ImageWriter.h"
#include "tests/ui/support/Program.h"
#include "tests/ui/support/WindowFixture.h"
#include "ui/views/ScanMarks.h"

#include <QClipboard>
#include <QDialogButtonBox>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QTabWidget>

using namespace raysum;
using test::WindowFixture;

class ScanWindowTest : public QObject {
    Q_OBJECT

    /// Through File > Open Projections. Returns whether the dialog showed a preview, and did not ask for angles.
    static bool openProjections(WindowFixture& fixture, const QString& path) {
        bool wasAsExpected = false;
        test::onNextDialog([&](QDialog& dialog) {
            auto* line = dialog.findChild<QLineEdit*>("scanPath");
            QTest::keyClicks(line, path);
            QTest::keyClick(line, Qt::Key_Return);
            const QPushButton* open = dialog.findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Open);
            wasAsExpected =
                QTest::qWaitFor([&] { return !dialog.findChild<QLabel*>("scanPreview")->pixmap().isNull(); },
                                test::patienceMs) &&
                open->isEnabled() && !dialog.findChild<QWidget*>("scanEndAngle")->isVisible();
            dialog.accept();
        });
        fixture.press(QKeySequence("Ctrl+Shift+P"));
        fixture.settle();
        return wasAsExpected;
    }

public:
    static void initMain() { WindowFixture::prepare(); }

private slots:
    void clickOnOpenTakesTheFieldThatIsBeingTyped() {
        const QTemporaryDir folder;
        QCOMPARE(test::runLine(folder, "raysum sinogram phantom:bead:32 -o row.npy").errors, "");
        WindowFixture fixture("phantom:bead:16");
        test::onNextDialog([&](QDialog& dialog) {
            auto* line = dialog.findChild<QLineEdit*>("scanPath");
            QTest::keyClicks(line, folder.filePath("row.npy"));
            QTest::keyClick(line, Qt::Key_Return);
            QTRY_VERIFY(!dialog.findChild<QLabel*>("scanPreview")->pixmap().isNull());
            auto* pitch = dialog.findChild<QAbstractSpinBox*>("scanPixel");
            pitch->selectAll();
            QTest::keyClicks(pitch, "0.35");
            pitch->interpretText(); // As when it loses the focus.
            dialog.findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Open)->click();
        });
        fixture.press(QKeySequence("Ctrl+Shift+P"));
        fixture.settle();
        QCOMPARE(fixture.session.scan().detector.pitchMm, 0.35);
    }

    void volumeThatOpensBehindASaveDialogIsNotSavedInItsPlace() {
        const QTemporaryDir folder;
        WindowFixture fixture("phantom:bead:16");
        test::onNextDialog([&](QDialog& dialog) {
            fixture.session.open("phantom:bead:8");
            QTRY_COMPARE(fixture.session.volume().size().x, 8);
            auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
            name->setText(folder.filePath("view.json"));
            QTest::keyClick(name, Qt::Key_Return);
        });
        fixture.press(QKeySequence("Ctrl+Shift+S"));
        fixture.settle();
        QVERIFY(test::namesIn(folder).isEmpty() && fixture.find("messageBar").isVisible());
    }

    void quittingAsksAboutAVolumeThatIsInNoFile_data() {
        QTest::addColumn<QString>("exported");
        QTest::addColumn<bool>("asks");
        QTest::newRow("not exported") << "" << true;
        QTest::newRow("exported") << "volume.nrrd" << false;
        QTest::newRow("the export failed") << "missing/volume.nrrd" << true;
    }

    void quittingAsksAboutAVolumeThatIsInNoFile() {
        QFETCH(const QString, exported);
        QFETCH(const bool, asks);
        const QTemporaryDir folder;
        WindowFixture fixture(ViewerState{.source = {.path = "phantom:bead:16"}, .measured = {.isProjections = true}});
        fixture.click("reconstructVolume");
        fixture.settle();
        if (!exported.isEmpty()) {
            const std::string path = folder.filePath(exported).toStdString();
            fixture.session.saveVolume(path, [path, volume = fixture.session.volume()](const Progress& progress) {
                writeImage(path, volume.voxels, {volume.geometry}, progress);
            });
            fixture.settle();
        }
        const auto answer = [](QMessageBox::StandardButton button) {
            test::onNextDialog(
                [button](QDialog& dialog) { dynamic_cast<QMessageBox&>(dialog).button(button)->click(); });
        };
        if (asks) {
            answer(QMessageBox::Cancel);
            QVERIFY(!fixture.window.close());
            answer(QMessageBox::Discard);
        }
        QVERIFY(fixture.window.close());
    }

    void fromProjectionsToAVolumeAndBack() {
        const QTemporaryDir folder;
        QCOMPARE(test::runLine(folder, "raysum sinogram phantom:head:32 --projections --all -o scan.nrrd").errors, "");
        WindowFixture fixture("phantom:bead:16");
        const Session& session = fixture.session;
        const auto& pages = *fixture.window.findChild<QTabWidget*>();
        QVERIFY(fixture.window.findChild<QWidget*>("axisColumn") == nullptr);
        QVERIFY(openProjections(fixture, folder.filePath("scan.nrrd")));
        QVERIFY(session.showsScan() && pages.count() == 1 && fixture.find("histogram").isVisible());

        ImageView& projection = fixture.view(ViewName::Projection);
        const double axis = session.scan().detector.axisColumn();
        const QPointF onAxis = axisLine(session, projection.viewport()).center();
        const QPointF twoColumns = projection.viewport().toScreen({2, 0}) - projection.viewport().toScreen({0, 0});
        fixture.drag(projection, onAxis, onAxis + twoColumns);
        QCOMPARE_LT(std::abs(session.scan().detector.axisColumn() - axis - 2), 0.25);
        QCOMPARE(session.scan().angleDeg, 0);
        fixture.drag(projection, onAxis - QPointF(60, 0), onAxis - QPointF(10, -40));
        QCOMPARE(session.scan().angleDeg, 20);
        fixture.click("findAxis");
        fixture.settle();
        QCOMPARE_LT(std::abs(session.scan().detector.axisColumn() - axis), 0.1);

        ImageView& sinogram = fixture.view(ViewName::Sinogram);
        fixture.click(sinogram, sinogram.viewport().toScreen({30.3, 50}));
        QCOMPARE_LT(std::abs(session.scan().detector.columnAt(*session.state().cursor.rayMm) - 30), 0.01);

        fixture.press(Qt::Key_Z);
        QVERIFY(!session.scan().axis && !fixture.find("messageBar").isVisible());
        fixture.click("ofSlice");
        fixture.press(QKeySequence("Ctrl+Shift+C"));
        QVERIFY(QApplication::clipboard()->text().contains("--slices 16:17"));
        fixture.enterPath(QKeySequence("Ctrl+E"), folder.filePath("slice.npy"));
        fixture.settle();
        QCOMPARE(test::runLine(folder, QApplication::clipboard()->text()).errors, "");
        const auto byteCount =
            static_cast<qsizetype>(fixture.displayImage(ImageRole::Slice).result->values().byteCount());
        QCOMPARE(test::contentsOf(folder.filePath("slice.npy")).right(byteCount),
                 test::contentsOf(folder.filePath("scan-slice.npy")).right(byteCount));

        fixture.click("reconstructVolume");
        fixture.settle();
        QVERIFY(!session.showsScan() && pages.count() == 4 && fixture.find("histogram").isVisible());
        fixture.press(QKeySequence("Ctrl+Shift+S"));
        QVERIFY(fixture.find<QLabel>("message").text().contains("in no file"));
        fixture.press(QKeySequence("Ctrl+B"));
        fixture.settle();
        QVERIFY(session.showsScan() && fixture.find("axisColumn").isVisible());
    }
};

QTEST_MAIN(ScanWindowTest)
#include "ScanWindowTest.moc"
