#include "core/Error.h"
#include "operations/scan/ValuesCommand.h"
#include "operations/scan/ViewerDefaults.h"
#include "operations/settings/SessionFile.h"
#include "tests/operations/ParseOptions.h"
#include "tests/support/Volumes.h"

#include <QTest>

using namespace raysum;
using namespace raysum::test;

namespace {

Volume sampleVolume() {
    return withSpacing(constantVolume({40, 30, 9}, ScalarType::Int16, 0), {0.5, 1, 2});
}

ViewerSettings screenshot(const QString& words) {
    return parse<ViewerSettings>(Command::Screenshot, words);
}

ResolvedScan shown(const QString& words, const Volume& volume = sampleVolume()) {
    const ViewerSettings settings = screenshot(words);
    return resolveScan(withViewerDefaults(settings.state, volume, settings.capture.view).scan, volume);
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
        QTest::newRow("an axis with the marked row's angle") << "axis=z angle=30 slab=1:3";
        QTest::newRow("a side") << "from=left slab=1:3 mode=median";
        QTest::newRow("an orbit with the sinogram's slab") << "angle=3 depth=-1:2 slab=1:3 angle-list=1,5";
        QTest::newRow("an X-ray's scale") << "mode=xray xray-scale=-3,0.125";
        QTest::newRow("no background is not the default background") << "background=none";
        QTest::newRow("each view's display") << "colormap=magma slice-invert sinogram-gamma=0.5 slice-zoom=2,0.25,1";
        QTest::newRow("the exported view's display") << "view=slice window=1:2 log";
        QTest::newRow("source") << "frame=2 series=0 spacing=0.5,1,2.5 as-stored remove-table";
    }

    void formattedOptionsParseToTheSame() {
        QFETCH(QString, text);
        const ViewerSettings settings = screenshot(text);
        const std::vector<OptionText> texts = formatOptions(Command::Screenshot, settings);
        QVERIFY(std::ranges::is_permutation(texts, optionTexts(text), {}, &OptionText::name, &OptionText::name));
        QVERIFY(parse<ViewerSettings>(Command::Screenshot, texts).state == settings.state);
    }

    void windowGoesToTheExportedView() {
        QVERIFY(screenshot("window=1:2 view=slice").state.views.slice.window == Interval(1, 2));
        QVERIFY(parseState("window=1:2").views.projection.window == Interval(1, 2));
    }

    void badValueNamesItsOption_data() {
        QTest::addColumn<QString>("text");
        for (const char* text :
             {"axis=w",       "angle=nan",  "angle=1,5", "angle=",    "angles=0",       "angles=2.5",      "slab=5:5",
              "slab=-1:3",    "slab=0:10",  "slice=9",   "range=3:3", "pitch=0",        "spacing=1,1",     "size=0x5",
              "size=99999x5", "window=2:1", "plain=yes", "all",       "xray-scale=0,0", "box=0:41,0:1,0:1"}) {
            QTest::newRow(text) << text;
        }
    }

    void badValueNamesItsOption() {
        QFETCH(QString, text);
        try {
            (void)shown(text);
            QFAIL("accepted");
        } catch (const UsageError& error) {
            QVERIFY2(QString(error.what()).contains("--" + text.section('=', 0, 0)), error.what());
        }
    }

    void defaultsFollowTheVolume() {
        const ResolvedScan scan =
            resolveScan(parse<ProjectSettings>(Command::Sinogram, "angles=4 range=0:360").scan, sampleVolume());
        QCOMPARE(scan.anglesDeg, (std::vector<double>{0, 90, 180, 270}));
        QVERIFY(scan.sinogramSlices == IndexRange(4, 5));
        QCOMPARE(scan.detector.pitchMm, 0.5);
        QCOMPARE(scan.detector.columnCount, 74); // hypot(20, 30) / 0.5 is 72.1, and 40 is even.
        QVERIFY(!scan.reduction.background);
    }

    void viewerStartsFromTheFrontWithAirAsBackground() {
        Volume volume = sampleVolume();
        volume.hounsfield = true;
        volume.geometry.direction = {{0, -1, 0}, {0, 0, 1}, {1, 0, 0}};
        volume.geometry.relatesToPatient = true;
        const ResolvedScan scan = shown("", volume);
        QVERIFY(scan.axis == Axis::X && scan.rotationAxis == Axis::Y);
        QCOMPARE(scan.angleDeg, 270);
        QVERIFY(scan.reduction.background == -1000);
        QVERIFY(!shown("background=none", volume).reduction.background);
    }

    void slabBelongsToTheAxisOrElseToTheSinogram() {
        QVERIFY(shown("view=sinogram slab=2:7").sinogramSlices == IndexRange(2, 7));
        QVERIFY(shown("angle=5 slab=2:8").sinogramSlices == IndexRange(2, 8));
        QVERIFY(shown("slab=2:8").axis == Axis::Z && shown("slab=2:8").slab == IndexRange(2, 8));
        const ResolvedScan across = shown("axis=x slab=20:30");
        QVERIFY(across.slab == IndexRange(20, 30) && across.sinogramSlices == IndexRange(4, 5));
    }

    void optionsOverrideASavedState_data() {
        QTest::addColumn<QString>("saved");
        QTest::addColumn<QString>("given");
        QTest::addColumn<QString>("expected");
        QTest::newRow("an angle ends an axis") << "axis=x slab=1:3 mode=median" << "angle=7" << "angle=7 mode=mean";
        QTest::newRow("an axis ends a depth") << "angle=7 depth=1:2" << "axis=y" << "axis=y angle=7";
        QTest::newRow("a side ends an axis") << "axis=x slab=1:3" << "from=left" << "from=left";
        QTest::newRow("a count ends a list") << "angle-list=1,2" << "angles=5" << "angles=5";
        QTest::newRow("a mode frees the window")
            << "window=1:2 slice-window=3:4" << "mode=max" << "mode=max slice-window=3:4";
        QTest::newRow("a flag can be turned off") << "invert" << "invert=off" << "";
    }

    void optionsOverrideASavedState() {
        QFETCH(const QString, saved);
        QFETCH(const QString, given);
        QFETCH(const QString, expected);
        ViewerSettings settings{parseState(saved)};
        dropOverridden(settings.state, optionTexts(given));
        optionsOf(Command::Viewer, settings).apply(optionTexts(given));
        QVERIFY(settings.state == parseState(expected));
    }

    void copiedCommandGivesTheSameRequest_data() {
        QTest::addColumn<QString>("words");
        for (const char* words :
             {"angle=20 beam=cone rows=9 source-distance=80 slice=4 isocentre=9,8,4 mode=xray units=hu mu-water=0.03",
              "axis=z slab=2:6 mode=median beam=fan source-distance=80 bins=31",
              "axis=y background=5 sum-slices=3 about=x", "depth=-2:3 mode=max background=5 angle-list=3,9 centre=1.5",
              "mode=xray xray-scale=2,0.5 angle=1"}) {
            QTest::newRow(words) << words;
        }
    }

    void copiedCommandGivesTheSameRequest() {
        QFETCH(const QString, words);
        const Volume volume = sampleVolume();
        const ViewerSettings settings{withViewerDefaults(parseState(words), volume)};
        const ResolvedScan scan = resolveScan(settings.state.scan, volume);
        const auto typed = [&](ViewName view) {
            const CommandInvocation invocation = valuesCommand(settings, scan, view);
            auto command = parse<ProjectSettings>(invocation.command, invocation.options);
            optionsOf(invocation.command, command).requireEffect(invocation.options);
            return resolveScan(command.scan, volume);
        };
        QVERIFY(typed(ViewName::Projection).projectionRequest() == scan.projectionRequest());
        QVERIFY(typed(ViewName::Sinogram).sinogramRequest() == scan.sinogramRequest());
        QVERIFY(typed(ViewName::Slice).projectionRequest() == ProjectionRequest(scan.sliceRequest()));
    }
};

QTEST_APPLESS_MAIN(OptionsTest)
#include "OptionsTest.moc"
