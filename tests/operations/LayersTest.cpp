#include "core/Error.h"
#include "operations/layers/LayerAppearance.h"
#include "operations/layers/OpenOverlay.h"
#include "operations/layers/PickedLabels.h"
#include "tests/operations/ParseOptions.h"
#include "tests/support/Volumes.h"

#include <QTest>

using namespace raysum;
using namespace raysum::test;

namespace {

constexpr PerAxis<bool> allKnown{true, true, true};

/// Its centre is at (19, 39, 58.5).
constexpr ImageGeometry placedBase{{10, 20, 20}, {2, 2, 3}, {10, 20, 30}, identityOrientation, allKnown, true};

/// Its x runs backwards.
constexpr ImageGeometry placedOverlay{{4, 5, 6}, {5, 4, 6}, {26, 24, 36}, {{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                      allKnown,  true};

ImageGeometry opened(const ImageGeometry& stored, const SourceSettings& source) {
    return openedGeometry(stored, source).binned({source.bin, source.bin, source.bin});
}

OverlayPlacement placed(const ImageGeometry& overlay, const ImageGeometry& base, const SourceSettings& source = {}) {
    return placeOverlay("pet", overlay, opened(base, source), source, {.stored = base});
}

std::vector<Rgb> colorsOf(const QString& words, const FrameAxes& axes) {
    std::vector<Rgb> colors;
    colors.reserve(axes.channelCount);
    for (int channel = 0; channel < axes.channelCount; ++channel) {
        colors.push_back(channelAppearance(parseState(words).layers, axes, channel).colors.tint.value_or(0) &
                         0xFFFFFFU);
    }
    return colors;
}

ValueSample sampleWithWindow(const Interval& window) {
    ValueSample sample({});
    sample.setAutoWindow(window);
    return sample;
}

ProjectionRequest alongZ(ProjectionMode mode) {
    return AxisProjectionRequest{Axis::Z, {0, 1}, {mode}};
}

} // namespace

class LayersTest : public QObject {
    Q_OBJECT

private slots:
    void overlayStaysOnItsVoxelsOfTheBase_data() {
        QTest::addColumn<ImageGeometry>("base");
        QTest::addColumn<ImageGeometry>("overlay");
        QTest::addColumn<QString>("words");
        QTest::addColumn<Vec3>("expected"); // The opened base's index of the overlay's voxel (1, 2, 3).
        const ImageGeometry bare{.size = placedBase.size};
        QTest::newRow("as the files say") << placedBase << placedOverlay << "" << Vec3{5.5, 6, 8};
        QTest::newRow("a crop") << placedBase << placedOverlay << "crop=2:9,1:20,7:12" << Vec3{3.5, 5, 1};
        QTest::newRow("another spacing") << placedBase << placedOverlay << "spacing=1,7,0.5" << Vec3{5.5, 6, 8};
        QTest::newRow("blocks of four") << placedBase << placedOverlay << "downsample=2 bin=2" << Vec3{1, 1.125, 1.625};
        QTest::newRow("unplaced, of the same size") << placedBase << bare << "" << Vec3{1, 2, 3};
        QTest::newRow("blocks of no known spacing") << bare << bare << "downsample=2" << Vec3{0.25, 0.75, 1.25};
        QTest::newRow("unplaced, about one centre")
            << placedBase << ImageGeometry{.size = {3, 3, 3}, .spacingMm = {4, 4, 6}, .spacingKnown = allKnown} << ""
            << Vec3{4.5, 11.5, 13.5};
    }

    void overlayStaysOnItsVoxelsOfTheBase() {
        QFETCH(const ImageGeometry, base);
        QFETCH(const ImageGeometry, overlay);
        QFETCH(const QString, words);
        QFETCH(const Vec3, expected);
        const SourceSettings source = parseState(words).source;
        const OverlayPlacement placement = placed(overlay, base, source);
        const Vec3 index = opened(base, source).worldToIndex(placement.geometry.indexToWorld({1, 2, 3}));
        QCOMPARE_LT(length(index - expected), 1e-9);
        QCOMPARE(placement.warnings.size(), overlay.size.x == 3 ? 1U : 0U);
    }

    void overlayThatMissesItsBaseSaysSo() {
        ImageGeometry elsewhere = placedBase;
        elsewhere.originMm.z += 500;
        QCOMPARE(placed(elsewhere, placedBase).warnings,
                 std::vector<std::string>{
                     "the overlay pet: it does not overlap the volume in the world: their centres are 500 mm apart"});
        QCOMPARE(placed(placedOverlay, placedBase, parseState("crop=0:10,0:20,18:20").source).warnings.size(), 1U);
    }

    void overlayWithNothingToGoByIsRefused() {
        QVERIFY_THROWS_EXCEPTION(Error, placed({.size = {3, 3, 3}}, placedBase));
    }

    void colorsComeFromTheStyleTheFileOrThePalette() {
        using Colors = std::vector<Rgb>;
        QCOMPARE(colorsOf("", {2}), (Colors{0x00FF00, 0xFF00FF}));
        QCOMPARE(colorsOf("", {3}), (Colors{0x00FFFF, 0xFF00FF, 0xFFFF00}));
        const FrameAxes oneStated{.channelCount = 3, .channels = {{}, {"GFP", 0xFF00FFFF}, {}}};
        QCOMPARE(colorsOf("", oneStated), (Colors{0xFF00FF, 0x00FFFF, 0xFFFF00}));
        QCOMPARE(colorsOf("colors=auto,#123456", oneStated), (Colors{0xFF00FF, 0x123456, 0xFFFF00}));
        const FrameAxes allWhite{.channelCount = 2, .channels = {{"", 0xFFFFFFFF}, {"", 0xFFFFFFFF}}};
        QCOMPARE(colorsOf("", allWhite), (Colors{0x00FF00, 0xFF00FF}));
    }

    void windowOfAChannel_data() {
        QTest::addColumn<bool>("isColor");
        QTest::addColumn<QString>("words");
        QTest::addColumn<Interval>("expected");
        QTest::newRow("its own automatic one") << false << "" << Interval{10, 20};
        QTest::newRow("one for all") << false << "window=1:2" << Interval{1, 2};
        QTest::newRow("its own before that") << false << "window=1:2 channel-windows=auto,3:4" << Interval{3, 4};
        QTest::newRow("a colour file's sums share one, from 0") << true << "" << Interval{0, 900};
        QTest::newRow("its bytes are shown as they are") << true << "mode=max" << Interval{0, 255};
    }

    void windowOfAChannel() {
        QFETCH(const bool, isColor);
        QFETCH(const QString, words);
        QFETCH(const Interval, expected);
        const ViewerState state = parseState(words);
        const VolumeInfo bytes;
        const ValueSample wide = sampleWithWindow({5, 900});
        const ValueSample narrow = sampleWithWindow({10, 20});
        const std::vector<LayerValues> values{
            {&wide, alongZ(state.scan.mode), &bytes}, {&narrow, alongZ(state.scan.mode), &bytes}, {}};
        QVERIFY(
            channelColorMapping(state.layers, {3, 1, isColor}, 1, ViewName::Projection, state.views.projection, values)
                .window == expected);
    }

    void overlaysWindowServesTheSliceOnlyOnTheVoxelsScale() {
        const VolumeInfo pet;
        const ValueSample sample = sampleWithWindow({0, 100});
        const auto inSlice = [&](ProjectionMode mode) {
            return overlayColorMapping({.mode = mode, .projectionWindow = Interval{2, 6}}, 0, ViewName::Slice,
                                       {&sample, alongZ(ProjectionMode::Max), &pet})
                .window;
        };
        QVERIFY(inSlice(ProjectionMode::Max) == Interval(2, 6));
        QVERIFY(inSlice(ProjectionMode::Sum).low > 0 && inSlice(ProjectionMode::Sum).high == 100);
    }

    void pickedLabelsNarrowAMask() {
        const Volume labels = makeVolume({6, 1, 1}, ScalarType::UInt16, [](const Size3& at) { return at.x / 2 * 300; });
        const Volume odd =
            makeVolume({6, 1, 1}, ScalarType::Int8, [](const Size3& at) { return at.x % 2 == 1 ? 1 : -1; });
        const auto maskOf = [&](const Selection& selection, const std::vector<std::int64_t>& picked) {
            const auto mask = withPickedLabels(selection, labels, picked).mask;
            return std::vector<int>(mask->voxels.as<std::uint8_t>().begin(), mask->voxels.as<std::uint8_t>().end());
        };
        QCOMPARE(maskOf({}, {600, 0}), (std::vector{1, 1, 0, 0, 1, 1}));
        QCOMPARE(maskOf({.mask = std::make_shared<Volume>(odd)}, {600, 300}), (std::vector{0, 0, 0, 1, 0, 1}));
        QVERIFY(!withPickedLabels({}, labels, {}).mask);
    }
};

QTEST_APPLESS_MAIN(LayersTest)
#include "LayersTest.moc"
