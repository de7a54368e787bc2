#include "core/compute/HostImage.h"
#include "operations/display/LookupTable.h"
#include "operations/display/ShownLayer.h"
#include "tests/support/Volumes.h"

#include <QImage>
#include <QTest>

#include <cmath>

using namespace raysum;

namespace {

using Layers = std::vector<ShownLayer>;

ImagePtr imageOf(int width, int height, const std::function<double(const Size3&)>& valueAt) {
    return std::make_shared<HostImage>(
        test::makeVolume({width, height, 1}, ScalarType::Float32, valueAt).voxels.reshaped({height, width}));
}

ImagePtr onePixel(double value) {
    return imageOf(1, 1, [=](const Size3&) { return value; });
}

/// With a window from 0 to 100.
ShownLayer layerOf(Blending blending, double value, const ColorMapping& colors = {}, double opacity = 1) {
    return {.blending = blending, .opacity = opacity, .values = onePixel(value), .colorMapping = {{0, 100}, colors}};
}

ShownLayer depthCoded(double value, double depth, bool inverted = false) {
    ShownLayer layer = layerOf(Blending::Opaque, value, {.colorMap = ColorMap::Viridis, .inverted = inverted});
    layer.depthCoding = DepthCoding{.depths = onePixel(depth), .range = {10, 70}};
    return layer;
}

ShownLayer labelArea(double label) {
    ShownLayer layer = layerOf(Blending::LabelAreas, label, {}, 0.4);
    layer.segments = {{2, "", qRgb(255, 0, 0)}, {70000, "", qRgb(0, 0, 255)}};
    return layer;
}

} // namespace

class CompositeTest : public QObject {
    Q_OBJECT

private slots:
    void blendsLayers_data() {
        QTest::addColumn<Layers>("layers");
        QTest::addColumn<QColor>("expected");
        using enum Blending;
        const ColorMapping green{.tint = qRgb(0, 255, 0)};
        const ColorMapping magenta{.tint = qRgb(255, 0, 255)};
        const ColorMapping cyan{.tint = qRgb(0, 255, 255)};
        const ColorMapping viridis{.colorMap = ColorMap::Viridis};
        const ColorMapping hot{.colorMap = ColorMap::Hot};
        const ShownLayer gray = layerOf(Opaque, 40);
        const auto row = [](const char* name, const Layers& layers, const QColor& expected) {
            QTest::newRow(name) << layers << expected;
        };
        row("no layer is black", {}, {0, 0, 0});
        row("channels add", {layerOf(Additive, 20, green), layerOf(Additive, 60, magenta)}, {153, 51, 153});
        row("their sum is clipped", {layerOf(Additive, 80, green), layerOf(Additive, 60, cyan)}, {0, 255, 153});
        row("opacity dims a channel", {layerOf(Additive, 100, green, 0.2)}, {0, 51, 0});
        row("a missing channel adds nothing", {layerOf(Additive, NAN, green), layerOf(Additive, 20, cyan)},
            {0, 51, 51});
        row("an overlay is clear at its low end", {gray, layerOf(Translucent, 0, viridis)}, {102, 102, 102});
        row("and where it is missing", {gray, layerOf(Translucent, NAN, viridis)}, {102, 102, 102});
        row("it mixes by its opacity", {gray, layerOf(Translucent, 75, hot, 0.5)}, {179, 179, 51});
        row("colours from black fade in", {gray, layerOf(Translucent, 10, green)}, {51, 64, 51});
        row("others do not", {gray, layerOf(Translucent, 100.0 / 32, viridis)}, {0x47, 0x0d, 0x60});
        row("the first depth is red", {depthCoded(100, 10)}, {255, 40, 40});
        row("the maximum gives the brightness", {depthCoded(20, 40)}, {8, 51, 8});
        row("inverted, hues lie on white", {depthCoded(20, 40, true)}, {212, 255, 212});
        row("a label's area has its colour", {gray, labelArea(70000)}, {61, 61, 163});
        row("label 0 is clear", {gray, labelArea(0)}, {102, 102, 102});
        row("so is one that is not listed", {gray, labelArea(3)}, {102, 102, 102});
    }

    void blendsLayers() {
        QFETCH(Layers, layers);
        QFETCH(QColor, expected);
        const QColor color = composite(layers, {.columns = {.count = 1}, .rows = {.count = 1}}).pixelColor(0, 0);
        QVERIFY2(std::max({std::abs(color.red() - expected.red()), std::abs(color.green() - expected.green()),
                           std::abs(color.blue() - expected.blue())}) <= 1,
                 qPrintable(color.name()));
    }

    void depthHuesAreEquallyBright() {
        const LookupTable hues = LookupTable::depthHues();
        for (const Rgb hue : std::span(hues.data(), LookupTable::size)) {
            QCOMPARE(QColor(hue).value(), 255);
        }
    }

    void outlinesStayOnePixelWide_data() {
        QTest::addColumn<bool>("turned");
        QTest::addColumn<QRect>("area");
        QTest::newRow("stretched threefold") << false << QRect(1, 3, 4, 6);
        QTest::newRow("and transposed and flipped") << true << QRect(6, 1, 6, 4);
    }

    void outlinesStayOnePixelWide() {
        QFETCH(bool, turned);
        QFETCH(QRect, area);
        const ShownLayer labels{
            .blending = Blending::LabelOutlines,
            .values = imageOf(8, 5,
                              [](const Size3& at) {
                                  return QRect(1, 1, 4, 2).contains(static_cast<int>(at.x), static_cast<int>(at.y)) ? 7
                                                                                                                    : 0;
                              }),
            .segments = {{7, "", qRgb(0, 255, 0)}}};
        const QImage image = composite(
            {&labels, 1},
            {.columns = {.count = 8}, .rows = {.count = 5, .stepMm = 3}, .transposed = turned, .flippedX = turned});
        QCOMPARE(image.size(), turned ? QSize(15, 8) : QSize(8, 15));
        for (int y = 0; y < image.height(); ++y) {
            for (int x = 0; x < image.width(); ++x) {
                const bool onOutline = area.contains(x, y) && !area.adjusted(1, 1, -1, -1).contains(x, y);
                QCOMPARE(image.pixel(x, y), qRgb(0, onOutline ? 255 : 0, 0));
            }
        }
    }
};

QTEST_GUILESS_MAIN(CompositeTest)
#include "CompositeTest.moc"
