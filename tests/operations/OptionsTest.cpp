#include "core/Error.h"
#include "operations/scan/ResolvedScan.h"
#include "operations/settings/OptionList.h"
#include "tests/support/ParseOptions.h"
#include "tests/support/Volumes.h"

#include <QTest>

using namespace raysum;

namespace {

Volume sampleVolume() {
    return test::withSpacing(test::constantVolume({40, 30, 9}, ScalarType::Int16, 0), {0.5, 1, 2});
}

Options parse(Command command, const QString& text) {
    return test::parseWords(command, text.toStdString());
}

} // namespace

class OptionsTest : public QObject {
    Q_OBJECT

private slots:
    void formattedOptionsParseToTheSame_data() {
        QTest::addColumn<QString>("text");
        QTest::newRow("defaults") << "";
        QTest::newRow("numbers that need all their digits") << "angle=0.30000000000000004 pitch=1e-7 centre=-0.1";
        QTest::newRow("ranges") << "axis=x slab=3:9 range=90:-90 angles=7 window=-1e3:0.5";
        QTest::newRow("no background is not the default background") << "background=none";
        QTest::newRow("each view's look") << "colormap=magma slice-invert sinogram-gamma=0.5 slice-zoom=2,0.25,1";
        QTest::newRow("the exported view's look") << "view=slice window=1:2 log";
        QTest::newRow("source") << "frame=2 series=0 spacing=0.5,1,2.5 as-stored";
    }

    void formattedOptionsParseToTheSame() {
        QFETCH(QString, text);
        const Options options = parse(Command::Screenshot, text);
        const std::vector<OptionText> texts = formatOptions(Command::Screenshot, options);
        QCOMPARE(std::ssize(texts), text.split(' ', Qt::SkipEmptyParts).size());
        QVERIFY(parseOptions(Command::Screenshot, texts) == options);
    }

    void windowGoesToTheExportedView() {
        QVERIFY(parse(Command::Screenshot, "window=1:2 view=slice").sliceDisplay.window == Interval(1, 2));
        QVERIFY(parse(Command::Sinogram, "window=1:2").sinogramDisplay.window == Interval(1, 2));
        QVERIFY(parse(Command::Viewer, "window=1:2").projectionDisplay.window == Interval(1, 2));
    }

    void badValueNamesItsOption_data() {
        QTest::addColumn<QString>("text");
        for (const char* text : {"axis=w", "angle=nan", "angle=1,5", "angle=", "angles=0", "angles=2.5", "slab=5:5",
                                 "slab=-1:3", "slab=0:10", "slice=9", "range=3:3", "pitch=0", "spacing=1,1", "size=0x5",
                                 "size=99999x5", "window=2:1", "plain=yes", "all"}) {
            QTest::newRow(text) << text;
        }
    }

    void badValueNamesItsOption() {
        QFETCH(QString, text);
        try {
            (void)resolveScan(parse(Command::Screenshot, text), sampleVolume());
            QFAIL("accepted");
        } catch (const UsageError& error) {
            QVERIFY2(QString(error.what()).contains("--" + text.section('=', 0, 0)), error.what());
        }
    }

    void defaultsFollowTheVolume() {
        const ResolvedScan scan = resolveScan(parse(Command::Sinogram, "angles=4 range=0:360"), sampleVolume());
        QCOMPARE(scan.anglesDeg, (std::vector<double>{0, 90, 180, 270}));
        QVERIFY(scan.sinogramSlices == IndexRange(4, 5));
        QCOMPARE(scan.detector.pitchMm, 0.5);
        QCOMPARE(scan.detector.columnCount, 74); // hypot(20, 30) / 0.5 is 72.1, and 40 is even.
        QVERIFY(!scan.reduction.background);
    }

    void viewerStartsFromTheFrontWithAirAsBackground() {
        Volume volume = sampleVolume();
        volume.hounsfield = true;
        volume.orientation = {{0, -1, 0}, {0, 0, 1}, {1, 0, 0}};
        const ResolvedScan scan = resolveScan(withViewerDefaults({}, volume), volume);
        QVERIFY(scan.axis == Axis::X && scan.rotationAxis == Axis::Y);
        QCOMPARE(scan.angleDeg, 270);
        QVERIFY(scan.reduction.background == -1000);
        QVERIFY(!resolveScan(withViewerDefaults(parse(Command::Viewer, "background=none"), volume), volume)
                     .reduction.background);
    }

    void viewerKeepsASinogramsSlab_data() {
        QTest::addColumn<int>("end");
        QTest::newRow("odd count") << 7;
        QTest::newRow("even count") << 8;
    }

    void viewerKeepsASinogramsSlab() {
        QFETCH(int, end);
        const Options options = parse(Command::Screenshot, QString("view=sinogram slab=2:%1").arg(end));
        QVERIFY(resolveScan(withViewerDefaults(options, sampleVolume()), sampleVolume()).sinogramSlices ==
                IndexRange(2, end));
    }
};

QTEST_APPLESS_MAIN(OptionsTest)
#include "OptionsTest.moc"
