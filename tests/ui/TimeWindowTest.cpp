// The time slider, and movies over time and slices.

#include "tests/support/Volumes.h"
#include "tests/ui/support/Program.h"
#include "tests/ui/support/WindowFixture.h"
#include "ui/display/Formatting.h"

#include <QImageReader>
#include <QLabel>
#include <QPushButton>
#include <QSlider>

using namespace raysum;
using test::WindowFixture;

namespace {

/// 2 x 2 x 4 voxels. Those of x = 0 are 0, and the others `gain` times one more than their z.
Volume stepsOf(int gain) {
    Volume volume = test::constantVolume({2, 2, 4}, ScalarType::UInt16, 0);
    for (int index = 0; std::uint16_t& voxel : volume.voxels.as<std::uint16_t>()) {
        voxel = static_cast<std::uint16_t>(index % 2 * gain * (index / 4 + 1));
        ++index;
    }
    return volume;
}

/// Time point 0 is blank, and 2 is the brightest.
QString writeSteps(const QTemporaryDir& folder) {
    return test::writeSeries(folder, "in.nrrd", {stepsOf(0), stepsOf(1), stepsOf(5), stepsOf(3)});
}

} // namespace

class TimeWindowTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { WindowFixture::prepare(); }

private slots:
    void timeHasOneUnitForASeries_data() {
        QTest::addColumn<std::vector<double>>("timesS");
        QTest::addColumn<QString>("last");
        QTest::newRow("calcium imaging") << std::vector{0.0, 0.0333333, 0.0666667} << "66.67 ms";
        QTest::newRow("seconds stay seconds beyond a minute") << std::vector{0.0, 45.0, 90.0} << "90 s";
        QTest::newRow("minutes") << std::vector{0.0, 75.0, 150.0} << "2.5 min";
        QTest::newRow("an embryo") << std::vector{0.0, 7200.0, 14400.0} << "4 h";
        QTest::newRow("none stated") << std::vector<double>() << "time point 2";
    }

    void timeHasOneUnitForASeries() {
        QFETCH(const std::vector<double>, timesS);
        QTEST(timeText({.timeCount = 3, .timesS = timesS}, 2), "last");
    }

    void sliderAndKeysStepAndKeepTheView() {
        const QTemporaryDir folder;
        WindowFixture fixture(writeSteps(folder));
        fixture.click("alongX");
        QTest::keyClick(&fixture.find("time"), Qt::Key_End);
        fixture.settle();
        QVERIFY(fixture.session.scan().axis == Axis::X);
        QCOMPARE(fixture.displayImage(ImageRole::Projection).result->valueAt(0), 3);
        fixture.press(Qt::Key_Comma);
        QTRY_COMPARE(fixture.find<QSlider>("time").value(), 2);
        fixture.press(Qt::Key_T);
        QVERIFY(fixture.session.isPlayingTime() && !fixture.session.isPlaying());
        QTRY_COMPARE(timeOf(fixture.session), 0);
        fixture.click("playTime");
        QVERIFY(!fixture.session.isPlayingTime());
    }

    void slidersAreThereOnlyWhereNeeded() {
        WindowFixture fixture("phantom:bead:8");
        QVERIFY(!fixture.find("time").isVisible() && !fixture.find("channel").isVisible());
        fixture.session.open("phantom:cells:16");
        fixture.settle();
        QTRY_VERIFY(fixture.find("realTime").isVisible() && !fixture.find("channel").isVisible());
        fixture.session.open(ViewerState{.source = {.path = "phantom:cells:16", .frame = 5}});
        fixture.settle();
        QTRY_VERIFY(fixture.find("channel").isVisible());
        QTRY_COMPARE(fixture.find<QSlider>("channel").value(), 2);
        QTRY_COMPARE(fixture.find<QSlider>("time").value(), 1);
    }

    void movieHasOneWindow_data() {
        QTest::addColumn<QString>("options");
        QTest::addColumn<QList<int>>("grays");
        const QString projection = "--view projection --nearest ";
        QTest::newRow("time: it takes in the brightest, and not the blank")
            << projection + "--over time --axis z" << QList{0, 51, 255, 153};
        QTest::newRow("the same without a cache")
            << projection + "--over time --axis z --cache 0" << QList{0, 51, 255, 153};
        QTest::newRow("a given window stays")
            << projection + "--over time --axis z --window 0:150" << QList{0, 17, 85, 51};
        QTest::newRow("slices") << "--view slice --nearest --over slice --time 1" << QList{64, 128, 191, 255};
        QTest::newRow("a slab follows the slices")
            << projection + "--over slice --time 1 --axis z --slab 0:1" << QList{64, 128, 191, 255};
        QTest::newRow("a slab across them goes through the volume")
            << projection + "--over slice --time 1 --axis z --about y --slab 1:3" << QList{109, 182, 255};
    }

    void movieHasOneWindow() {
        QFETCH(const QString, options);
        QFETCH(const QList<int>, grays);
        const QTemporaryDir folder;
        writeSteps(folder);
        QCOMPARE(test::runLine(folder, "raysum movie in.nrrd --plain --size 20x20 -o f " + options).errors, "");
        const QFileInfoList frames = QDir(folder.filePath("f")).entryInfoList({"*.png"});
        QCOMPARE(frames.size(), grays.size());
        for (qsizetype frame = 0; frame < frames.size(); ++frame) {
            QCOMPARE_LE(std::abs(qGray(QImage(frames[frame].filePath()).pixel(15, 10)) - grays[frame]), 1);
        }
    }

    void movieOverTimeNeedsTimePoints() {
        const QTemporaryDir folder;
        const test::Outcome done = test::runLine(folder, "raysum movie phantom:bead:8 --over time -o a.gif");
        QVERIFY2(done.status == 2 && done.errors.contains("has one"), qPrintable(done.errors));
        QCOMPARE(test::namesIn(folder), QStringList());
    }

    void windowRecordsTimeAndIsLeftAsItWas() {
        const QTemporaryDir folder;
        WindowFixture fixture(writeSteps(folder));
        const ViewerState before = fixture.session.state();
        const QString path = folder.filePath("time.gif");
        test::onNextDialog([&](QDialog& dialog) {
            fixture.choose("captureView", static_cast<int>(ViewName::Volume));
            fixture.choose("captureOver", static_cast<int>(MovieAxis::Time));
            test::answerFileDialog(path);
            dialog.findChild<QPushButton*>("captureSave")->click();
        });
        fixture.press(QKeySequence("Ctrl+M"));
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(path), test::patienceMs);
        QCOMPARE(QImageReader(path).imageCount(), 4);
        fixture.settle();
        QVERIFY(fixture.session.state() == before);
        QCOMPARE(fixture.displayImage(ImageRole::Projection).result->valueAt(1), 0);
    }
};

QTEST_MAIN(TimeWindowTest)
#include "TimeWindowTest.moc"
