#include "operations/settings/LayerOptions.h"
#include "core/Error.h"
#include "operations/scan/ValuesCommand.h"
#include "operations/settings/SessionFile.h"
#include "tests/operations/ParseOptions.h"
#include "tests/support/Volumes.h"

#include <QDir>
#include <QTemporaryDir>
#include <QTest>

using namespace raysum;
using namespace raysum::test;

namespace {

LayerStyle styleWithEverything(double seed) {
    return {.hidden = true,
            .color = 0xFF010203 + static_cast<Rgb>(seed),
            .opacity = 1 / (seed + 3),
            .mode = ProjectionMode::Mean,
            .projectionWindow = Interval{-seed, 0.1},
            .sliceWindow = Interval{seed, 1e9},
            .sinogramWindow = Interval{-5, seed}};
}

ViewerState stateWithEverything(const QString& folder) {
    ViewerState state{.source = {.path = "phantom:cells", .time = 3}};
    state.views.projection.window = {0, 7};
    state.views.slice.colors.tint = 0xFF00FF00;
    LayerSettings& layers = state.layers;
    layers = {.allChannels = true,
              .channels = {styleWithEverything(1), {}, {.colorMap = ColorMap::Hot}, {}},
              .baseHidden = true,
              .labels = {(folder + "/labels.nrrd").toStdString(), {7, 2, 70000}, true, true, 0.25}};
    for (std::size_t index = 0; index < mostOverlays; ++index) {
        layers.overlays.push_back({QString("%1/over, %2.nrrd").arg(folder).arg(index).toStdString(),
                                   index == 1 ? LayerStyle() : styleWithEverything(static_cast<double>(index))});
    }
    return state;
}

} // namespace

class LayerOptionsTest : public QObject {
    Q_OBJECT

private slots:
    void everyFieldSurvivesASavedView() {
        const QTemporaryDir folder;
        ViewerState state = stateWithEverything(folder.path());
        state.sessionFile = folder.filePath("v.json").toStdString();
        saveSession(state.sessionFile, state);
        QVERIFY(loadSession(state.sessionFile) == state);
    }

    void layersAreFoundWhenTheyMoveWithTheView() {
        const QTemporaryDir folder;
        QVERIFY(QDir(folder.path()).mkdir("old"));
        const ViewerState state = stateWithEverything(folder.filePath("old"));
        for (const std::string& path : {state.layers.labels.path, state.layers.overlays[4].path}) {
            QVERIFY(QFile(QString::fromStdString(path)).open(QIODevice::WriteOnly));
        }
        saveSession(folder.filePath("old/v.json").toStdString(), state);
        QVERIFY(QDir(folder.path()).rename("old", "new"));
        const LayerSettings layers = loadSession(folder.filePath("new/v.json").toStdString()).layers;
        QCOMPARE(layers.labels.path, folder.filePath("new/labels.nrrd").toStdString());
        QCOMPARE(layers.overlays.at(4).path, folder.filePath("new/over, 4.nrrd").toStdString());
    }

    void optionsAreWrittenAsTheyWereTyped_data() {
        QTest::addColumn<QString>("words");
        for (const char* words :
             {"channel=2 time=5", "channel=all window=0:9", "channel=all window=0:9,auto,-1:1 colors=blue,#00ff01,hot",
              "channel=all view=slice window=1:2,3:4 sinogram-window=5:6,7:8",
              "channel=all channel-modes=auto,max hide-channels=0",
              "view=slice overlay=a overlay-window=1:2 overlay-colormap=cyan overlay2=b overlay2-mode=xray",
              "labels=a label=2,300 fill-labels"}) {
            QTest::newRow(words) << words;
        }
    }

    void optionsAreWrittenAsTheyWereTyped() {
        QFETCH(const QString, words);
        QVERIFY(std::ranges::is_permutation(
            formatOptions(Command::Screenshot, parse<ViewerSettings>(Command::Screenshot, words)), optionTexts(words)));
    }

    void listOfWindowsGoesToTheViewThatIsWritten() {
        const LayerSettings layers = parse<ProjectSettings>(Command::Sinogram, "window=auto,3:4").layers;
        QVERIFY(layers.allChannels);
        QVERIFY(layers.channels == (std::vector<LayerStyle>{{}, {.sinogramWindow = Interval{3, 4}}}));
    }

    void oneColorTintsOneChannel() {
        const ViewerState state = parseState("channel=1 colors=magenta");
        QVERIFY(!state.layers.allChannels && state.views.slice.colors.tint == 0xFFFF00FF);
    }

    void optionsOverrideASavedState_data() {
        QTest::addColumn<QString>("saved");
        QTest::addColumn<QString>("given");
        QTest::addColumn<QString>("expected");
        QTest::newRow("one window for all") << "window=1:2,3:4" << "window=0:9" << "channel=all window=0:9";
        QTest::newRow("a frame ends channels and time") << "channel=all time=2" << "frame=1" << "frame=1";
        QTest::newRow("a mode is for all, and frees their windows")
            << "window=1:2,3:4 channel-modes=min,max" << "mode=mean" << "channel=all mode=mean";
        QTest::newRow("an overlay's mode frees its window")
            << "overlay=a overlay-window=1:2" << "overlay-mode=sum" << "overlay=a overlay-mode=sum";
        QTest::newRow("a colour map ends a tint") << "colors=red" << "colormap=bone"
                                                  << "colormap=bone slice-tint=red sinogram-tint=red";
    }

    void optionsOverrideASavedState() {
        QFETCH(const QString, saved);
        QFETCH(const QString, given);
        QFETCH(const QString, expected);
        ViewerSettings settings{parseState(saved)};
        dropOverridden(settings.state, optionTexts(given));
        optionsOf(Command::Viewer, settings).apply(optionTexts(given));
        QVERIFY(std::ranges::is_permutation(formatOptions(Command::Viewer, settings), optionTexts(expected)));
    }

    void badOptionIsNamed_data() {
        QTest::addColumn<QString>("words");
        for (const char* words :
             {"channel=-1", "time=every", "colors=red,", "colors=#12345", "colors=#-12345", "colors=red,blue channel=1",
              "window=1:2,4:3", "overlay-window=0:1", "overlay3=c overlay=a", "overlay-opacity=1.5 overlay=a",
              "overlay-mode=median overlay=a", "label=1", "label=1.5 labels=a", "layer=overlay", "layer=labels",
              "layer=overlay2 overlay=a", "hide-channels=99999999"}) {
            QTest::newRow(words) << words;
        }
    }

    void badOptionIsNamed() {
        QFETCH(const QString, words);
        try {
            (void)parse<ProjectSettings>(Command::Project, words);
            QFAIL("accepted");
        } catch (const UsageError& error) {
            QVERIFY2(QString(error.what()).startsWith("--" + words.section('=', 0, 0) + ' '), error.what());
        }
    }

    void copiedCommandHasWhatBearsOnTheValues() {
        const ViewerSettings settings{parseState("axis=z colors=red,blue channel-modes=auto,max overlay=a overlay2=b "
                                                 "overlay2-mode=mean overlay2-opacity=1 labels=c label=4 fill-labels")};
        const ResolvedScan scan = resolveScan(settings.state.scan, constantVolume({3, 3, 3}, ScalarType::UInt8, 0));
        const auto gives = [&](const SavedLayer& layer, const QString& words) {
            return std::ranges::is_permutation(valuesCommand(settings, scan, ViewName::Projection, layer).options,
                                               optionTexts(words));
        };
        QVERIFY(gives({}, "axis=z channel=all channel-modes=auto,max labels=c label=4"));
        QVERIFY(gives({SavedLayer::Kind::Overlay, 1}, "axis=z overlay=b overlay-mode=mean layer=overlay"));
    }
};

QTEST_APPLESS_MAIN(LayerOptionsTest)
#include "LayerOptionsTest.moc"
