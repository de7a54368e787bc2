#include "tests/ui/support/Program.h"
#include "tests/ui/support/WindowFixture.h"
#include "ui/model/DirectionActions.h"

#include <QImageReader>
#include <QProgressDialog>
#include <QPushButton>

using namespace raysum;
using test::WindowFixture;

namespace {

void askForMovie(WindowFixture& fixture, const QString& path) {
    test::onNextDialog([&fixture, path](QDialog& dialog) {
        fixture.choose("captureView", static_cast<int>(ViewName::Projection));
        test::answerFileDialog(path);
        dialog.findChild<QPushButton*>("captureSave")->click();
    });
    fixture.press(QKeySequence("Ctrl+M"));
}

} // namespace

class MovieTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { WindowFixture::prepare(); }

private slots:
    void movieKeepsItsContrastAndSparesItsSource() {
        const QTemporaryDir folder;
        const QString movie = "raysum movie %1 --view projection --plain --size 40x40 --angles 2 --window 0:1e9 -o f";
        QCOMPARE(test::runLine(folder, movie.arg("phantom:bead:16")).errors, "");
        const QString frame = QDir(folder.filePath("f")).entryInfoList({"*.png"}).last().filePath();
        QImage black(40, 40, QImage::Format_RGB32);
        black.fill(Qt::black);
        QCOMPARE(test::meanDifference(QImage(frame).copy(0, 10, 40, 20), black.copy(0, 10, 40, 20)), 0);
        QVERIFY(test::runLine(folder, movie.arg("f")).errors.contains("is the source"));
    }

    void movieHasAFrameForEachAngleOrLeavesNothing() {
        const QTemporaryDir folder;
        WindowFixture fixture("phantom:bead:32");
        fixture.type("angleCount", "5");
        const ViewerState before = fixture.session.state();
        askForMovie(fixture, folder.filePath("sweep.gif"));
        QTRY_VERIFY(QFile::exists(folder.filePath("sweep.gif")));
        QCOMPARE(QImageReader(folder.filePath("sweep.gif")).imageCount(), 5);
        QVERIFY(fixture.session.state() == before && !fixture.session.isPlaying());

        fixture.type("angleCount", "5000");
        fixture.settle();
        QTimer canceller;
        connect(&canceller, &QTimer::timeout, [&] {
            if (auto* dialog = fixture.window.findChild<QProgressDialog*>();
                dialog != nullptr && dialog->value() >= 0) {
                dialog->cancel();
            }
        });
        canceller.start(500);
        askForMovie(fixture, folder.filePath("long.mp4"));
        fixture.settle();
        QCOMPARE(test::namesIn(folder), QStringList{"sweep.gif"});
    }

    void movieKeepsTheZoomOfAnAxis() {
        const QTemporaryDir folder;
        const auto lastFrame = [&](const QString& name, const QString& arguments) {
            const QString movie = "raysum movie phantom:head:16 --view projection --plain --size 40x40 --angles 2 -o ";
            test::runLine(folder, movie + name + ' ' + arguments);
            return QImage(QDir(folder.filePath(name)).entryInfoList({"*.png"}).value(1).filePath());
        };
        const QImage zoomed = lastFrame("a", "--angle 0 --zoom 3,0.5,0.5");
        QCOMPARE(lastFrame("b", "--axis y --zoom 3,0.5,0.5"), zoomed);
        QVERIFY(lastFrame("c", "--axis y") != zoomed);
    }

    void previewOfAViewAlongTheRotationAxisIsOneOfTheSweep() {
        WindowFixture fixture("phantom:head:16");
        const auto preview = [&] {
            QImage shown;
            test::onNextDialog([&](QDialog& dialog) {
                fixture.choose("captureView", static_cast<int>(ViewName::Projection));
                fixture.click("captureTitle");
                const auto* picture = dialog.findChild<QLabel*>("capturePreview");
                if (QTest::qWaitFor([&] { return !picture->pixmap().isNull(); }, test::patienceMs)) {
                    shown = picture->pixmap().toImage();
                }
                dialog.reject();
            });
            fixture.press(QKeySequence("Ctrl+M"));
            fixture.settle();
            return shown;
        };
        fixture.click("alongZ");
        const ViewerState before = fixture.session.state();
        const int stepCount = fixture.window.undoStack().count();
        const QImage fromAlongZ = preview();
        QVERIFY(fixture.session.state() == before && fixture.window.undoStack().count() == stepCount);
        edit::setAngle(fixture.session, 0);
        fixture.settle();
        QCOMPARE_LT(test::meanDifference(fromAlongZ, preview()), 0.5);
    }

    void refusedTurnEndsTheMovie() {
        const QTemporaryDir folder;
        const test::Outcome outcome = test::runLine(
            folder, "raysum movie phantom:head:16 --beam cone --axis y --sum-slices 4 --angles 3 -o a.gif");
        QVERIFY2(outcome.status == 1 && outcome.errors.contains("summed slices"), qPrintable(outcome.errors));
        QVERIFY(!QFile::exists(folder.filePath("a.gif")));
    }
};

QTEST_MAIN(MovieTest)
#include "MovieTest.moc"
