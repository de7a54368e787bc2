#include "core/compute/HostImage.h"
#include "tests/support/Volumes.h"
#include "tests/ui/support/WindowFixture.h"
#include "ui/views/Legend.h"
#include "ui/views/scene/VolumeRendering.h"

#include <QBitmap>

#include <cmath>

using namespace raysum;

namespace {

using Layers = std::vector<ShownLayer>;
using Pattern = std::function<double(int x, int y)>;

constexpr QSize resultSize(40, 24);
constexpr QRgb red = 0xffff0000;
constexpr QRgb green = 0xff00ff00;

ShownLayer layerOf(Blending blending, const Pattern& pattern, const ColorMapping& colors = {}, double opacity = 1) {
    const Volume slice =
        test::makeVolume({resultSize.width(), resultSize.height(), 1}, ScalarType::Float32,
                         [&](const Size3& at) { return pattern(static_cast<int>(at.x), static_cast<int>(at.y)); });
    const auto values = std::make_shared<HostImage>(slice.voxels.reshaped({resultSize.height(), resultSize.width()}));
    return {.name = "layer",
            .blending = blending,
            .opacity = opacity,
            .values = values,
            .pixels = values->pixels(MemorySpace::Host, DisplayImage::longestSide),
            .colorMapping = {{10, 90}, colors}};
}

/// From 0 to 100, and another for each seed.
Pattern stripes(int seed) {
    return [seed](int x, int y) { return (x * (3 + seed) + y * (7 + 2 * seed)) % 101; };
}

Pattern withHoles(const Pattern& pattern, int period) {
    return [=](int x, int y) { return (x + 2 * y) % period == 0 ? NAN : pattern(x, y); };
}

ShownLayer depthCoded(const ColorMapping& colors) {
    ShownLayer layer = layerOf(Blending::Opaque, stripes(0), colors);
    const ShownLayer depths = layerOf(Blending::Opaque, stripes(5));
    layer.depthCoding = DepthCoding{depths.values, depths.pixels, {20, 80}, {0, 6}};
    return layer;
}

/// Blocks that touch each other and the border. Every third label is listed, up to more than a texture's row holds.
ShownLayer labelBlocks(Blending blending, double opacity) {
    ShownLayer layer =
        layerOf(blending, [](int x, int y) { return (x / 5 + y / 6 * 8) % 7 * 2500 * (x < 30 ? 3 : 1); }, {}, opacity);
    for (int label = 3; label <= 45000; label += 3) {
        layer.segments.push_back({label, "", qRgb(label % 251, label % 241, label % 239)});
    }
    return layer;
}

QImage drawn(const Layers& layers, const ImagePlane& layout, QSize size, bool nearest) {
    OffscreenRenderer renderer([] { QFAIL("pixels on the host need no interop"); });
    return renderer.capture(
        {.background = Qt::black, .layers = layers, .textureToView = uprightTransform(layout), .nearest = nearest},
        size, ignoreProgress);
}

int largestDifference(QRgb a, QRgb b) {
    return std::max({std::abs(qRed(a) - qRed(b)), std::abs(qGreen(a) - qGreen(b)), std::abs(qBlue(a) - qBlue(b))});
}

/// A cube of 32 voxels of 1 mm, with `value` in a box.
ShownVolume blockVolume(Blending blending, const Box& box, double value, QRgb color) {
    const auto volume =
        std::make_shared<Volume>(test::makeVolume({32, 32, 32}, ScalarType::UInt8, [&](const Size3& at) {
            return std::ranges::all_of(
                       allAxes, [&](Axis axis) { return at[axis] >= box[axis].begin && at[axis] < box[axis].end; })
                       ? value
                       : 0;
        }));
    return {.blending = blending,
            .volume = volume,
            .renderVolume = std::make_shared<RenderVolume>(makeRenderVolume(*volume, ignoreProgress)),
            .colorMapping = {{0, 200}, {.tint = color}}};
}

/// Seen along z, with x to the right and y down, at one pixel a millimetre.
VolumeLayers sceneOf(const std::vector<ShownVolume>& volumes) {
    VolumeLayers layers;
    for (const ShownVolume& volume : volumes) {
        layers.add(volume, {.size = {32, 32, 32}},
                   {.forward = {0, 0, 1}, .up = {0, -1, 0}, .heightMm = 96, .size = {96, 96}});
    }
    return layers;
}

} // namespace

class LayerRenderingTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { test::WindowFixture::prepare(); }

private slots:
    void shaderDrawsTheComposite_data() {
        QTest::addColumn<Layers>("layers");
        QTest::addColumn<bool>("nearest");
        using enum Blending;
        const ShownLayer gray = layerOf(Opaque, stripes(0));
        Layers many;
        for (int channel = 0; channel < 20; ++channel) {
            many.push_back(layerOf(Additive, stripes(channel), {.tint = 0xff000000 | (0x1fU << (channel % 3 * 8))}));
        }
        const auto row = [](const char* name, const Layers& layers, bool nearest = false) {
            QTest::newRow(name) << layers << nearest;
        };
        row("one volume", {layerOf(Opaque, stripes(0), {.colorMap = ColorMap::Hot, .logOfValues = true})});
        row("channels that are clipped at white", {layerOf(Additive, stripes(0), {.tint = 0xff00ffff}),
                                                   layerOf(Additive, stripes(1), {.gamma = 2, .tint = green}, 0.7),
                                                   layerOf(Additive, stripes(2), {.colorMap = ColorMap::Magma})});
        row("more channels than texture units", many);
        row("missing values",
            {layerOf(Additive, withHoles(stripes(0), 3), {.tint = red}),
             layerOf(Translucent, withHoles(stripes(1), 4), {.tint = green})},
            true);
        row("an overlay that fades in", {gray, layerOf(Translucent, stripes(1), {.colorMap = ColorMap::Hot}, 0.6)});
        row("one that does not", {gray, layerOf(Translucent, stripes(1), {.colorMap = ColorMap::Viridis}, 0.5)});
        row("an overlay on its own", {layerOf(Translucent, stripes(1), {.colorMap = ColorMap::Viridis}, 0.5)});
        row("depth as hue", {depthCoded({})});
        row("on white, and not interpolated", {depthCoded({.inverted = true})}, true);
        row("labels' areas", {gray, labelBlocks(LabelAreas, 0.4)});
        row("their outlines", {gray, labelBlocks(LabelOutlines, 1)});
        row("labels on their own", {labelBlocks(LabelOutlines, 0.5)});
    }

    void shaderDrawsTheComposite() {
        QFETCH(Layers, layers);
        QFETCH(bool, nearest);
        for (const bool turned : {false, true}) {
            const ImagePlane layout{.columns = {.count = resultSize.width()},
                                    .rows = {.count = resultSize.height()},
                                    .transposed = turned,
                                    .flippedY = turned};
            const QImage expected = composite(layers, layout);
            const QImage image = drawn(layers, layout, expected.size(), nearest);
            for (int y = 0; y < image.height(); ++y) {
                for (int x = 0; x < image.width(); ++x) {
                    QCOMPARE_LE(largestDifference(image.pixel(x, y), expected.pixel(x, y)), 2);
                }
            }
        }
    }

    void plainViewIsTheCompositeAlone() {
        test::WindowFixture fixture(ViewerState{.source = {.path = "phantom:cells:32"},
                                                .scan = {.direction = AlongAxis{Axis::Z}},
                                                .layers = {.allChannels = true}});
        for (const ViewName name : {ViewName::Projection, ViewName::Slice, ViewName::Sinogram}) {
            ImageView& view = fixture.view(name);
            const Layers layers = shownLayers(fixture.session, name);
            QCOMPARE(layers.size(), 3);
            const QImage expected = composite(layers, view.displayImage()->layout);
            QCOMPARE_LT(test::meanDifference(view.renderImage(expected.size(), 1, true), expected), 0.5);
        }
    }

    void outlinesKeepTheirWidth_data() {
        QTest::addColumn<int>("zoom");
        QTest::newRow("a little enlarged") << 3;
        QTest::newRow("across the tiles of a large picture") << 40;
    }

    void outlinesKeepTheirWidth() {
        QFETCH(int, zoom);
        const QRect area(4, 3, 16, 9);
        ShownLayer labels = layerOf(Blending::LabelOutlines, [&](int x, int y) { return area.contains(x, y) ? 5 : 0; });
        labels.segments = {{5, "", green}};
        const QImage image = drawn({labels}, {}, resultSize * zoom, false);
        const QRect outer(area.topLeft() * zoom, area.size() * zoom);
        QImage expected(image.size(), image.format());
        expected.fill(Qt::black);
        QPainter painter(&expected);
        painter.fillRect(outer, green);
        painter.fillRect(outer.adjusted(1, 1, -1, -1), Qt::black);
        painter.end();
        QCOMPARE(image, expected);
    }

    void legendLeavesMostOfTheView_data() {
        QTest::addColumn<Layers>("layers");
        using enum Blending;
        ShownLayer named = layerOf(Additive, stripes(0), {.tint = red});
        named.name = std::string(300, 'W');
        const ShownLayer overlay = layerOf(Translucent, stripes(1), {.colorMap = ColorMap::Hot});
        QTest::newRow("forty channels with long names") << Layers(40, named);
        QTest::newRow("five overlays") << Layers{
            layerOf(Opaque, stripes(0)), overlay, overlay, overlay, overlay, overlay};
        QTest::newRow("depths and thousands of labels") << Layers{depthCoded({}), labelBlocks(LabelOutlines, 1)};
    }

    void legendLeavesMostOfTheView() {
        QFETCH(Layers, layers);
        const Legend legend(layers, 500);
        QCOMPARE_LE(legend.width(), 250);
        QImage image(600, 400, QImage::Format_ARGB32_Premultiplied);
        image.fill(0);
        QPainter painter(&image);
        LookupTableCache tables;
        legend.draw(AnnotationPainter(painter, annotationColorsOf(Theme::Dark)), {0, 30, 500 - legend.width(), 300},
                    {std::vector(layers.size(), QString("Value"))}, tables);
        painter.end();
        const QRect margin(500 - qCeil(legend.width()), 0, qCeil(legend.width()), 358);
        const QRect inked = QRegion(QBitmap::fromImage(image.createAlphaMask())).boundingRect();
        QVERIFY(!inked.isEmpty() && margin.contains(inked));
    }

    void channelsAddInTheVolumeView() {
        std::vector channels{blockVolume(Blending::Additive, {{2, 22}, {4, 28}, {2, 12}}, 100, red),
                             blockVolume(Blending::Additive, {{10, 30}, {4, 28}, {20, 30}}, 200, green)};
        OffscreenRenderer renderer([] {});
        const VolumeRendering first = renderVolumes(renderer, sceneOf(channels), {}, {});
        QCOMPARE_LE(largestDifference(first.image.pixel(32 + 6, 48), qRgb(128, 0, 0)), 3);
        QCOMPARE_LE(largestDifference(first.image.pixel(32 + 16, 48), qRgb(128, 255, 0)), 3);
        QCOMPARE_LE(largestDifference(first.image.pixel(32 + 26, 48), qRgb(0, 255, 0)), 3);
        QCOMPARE(first.image.pixel(10, 48), 0);

        channels.front().colorMapping = {{0, 400}, {.tint = qRgb(0, 0, 255)}};
        QVERIFY(!needsRayCast(sceneOf(channels), first));
        const QImage recolored = renderVolumes(renderer, sceneOf(channels), first, {}).image;
        QCOMPARE_LE(largestDifference(recolored.pixel(32 + 16, 48), qRgb(0, 255, 64)), 3);
    }

    void volumeViewPlacesLayers_data() {
        QTest::addColumn<Vec3>("originMm");
        QTest::addColumn<Orientation>("direction");
        QTest::addColumn<QPointF>("centerMm");
        // The block's centre is at the index (23.5, 7.5).
        QTest::newRow("moved, and far along the rays") << Vec3{9, -5, 900} << identityOrientation << QPointF(32.5, 2.5);
        QTest::newRow("turned") << Vec3{20, 0, 0} << Orientation{{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}
                                << QPointF(12.5, 23.5);
        QTest::newRow("mirrored") << Vec3{31, 0, 0} << Orientation{{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
                                  << QPointF(7.5, 7.5);
    }

    void volumeViewPlacesLayers() {
        QFETCH(Vec3, originMm);
        QFETCH(Orientation, direction);
        QFETCH(QPointF, centerMm);
        ShownVolume overlay = blockVolume(Blending::Translucent, {{18, 30}, {2, 14}, {4, 28}}, 200, green);
        overlay.colorMapping.window = {50, 100};
        Volume placed = *overlay.volume;
        placed.geometry.originMm = originMm;
        placed.geometry.direction = direction;
        overlay.volume = std::make_shared<Volume>(placed);
        OffscreenRenderer renderer([] {});
        const QImage image = renderVolumes(renderer, sceneOf({overlay}), {}, {}).image;
        const QPointF offset = test::centroidOfColor(image, image.rect(), green) - centerMm - QPointF(32.5, 32.5);
        QCOMPARE_LT(offset.manhattanLength(), 1.6);
    }

    void volumeViewShowsLabels() {
        ShownVolume labels = blockVolume(Blending::LabelAreas, {{0, 12}, {16, 32}, {0, 32}}, 9, 0);
        labels.segments = {{4, "", green}, {9, "", red}};
        labels.renderVolume = LabelRenderVolume().of(labels);
        OffscreenRenderer renderer([] {});
        const QImage image = renderVolumes(renderer, sceneOf({labels}), {}, {}).image;
        QCOMPARE(QRegion(QBitmap::fromImage(image.createAlphaMask())).boundingRect(), QRect(32, 48, 12, 16));
        const QRgb inside = image.pixel(38, 56);
        QCOMPARE_GT(qRed(inside), 120);
        QCOMPARE(qGreen(inside), 0);
    }
};

QTEST_MAIN(LayerRenderingTest)
#include "LayerRenderingTest.moc"
