#include "core/phantoms/Phantoms.h"
#include "tests/support/Volumes.h"
#include "tests/ui/model/support/FakeGpu.h"
#include "tests/ui/support/WindowFixture.h"
#include "ui/display/Formatting.h"
#include "ui/model/ViewActions.h"
#include "ui/widgets/RangeSlider.h"

using namespace raysum;
using test::WindowFixture;

namespace {

/// 40 x 30 x 4 voxels of half a millimetre, whose value is 1000 times their x index, plus y.
Volume ramp() {
    return test::withSpacing(test::makeVolume({40, 30, 4}, ScalarType::UInt16,
                                              [](const Size3& at) { return static_cast<double>(1000 * at.x + at.y); }),
                             {0.5, 0.5, 0.5});
}

/// The head phantom with a bright block at its left front, stored so that its axes point as `axes` say.
Volume markedHead(const Orientation& axes) {
    constexpr std::int64_t side = 48;
    const Volume head = makePhantom("phantom:head:48", ignoreProgress);
    Volume stored = test::makeVolume({side, side, side}, ScalarType::Int16, [&](const Size3& at) {
        const Vec3 middle{23.5, 23.5, 23.5};
        const Vec3 voxel{static_cast<double>(at.x), static_cast<double>(at.y), static_cast<double>(at.z)};
        const Vec3 inLps = toPatient(axes, voxel - middle) + middle;
        const bool inBlock = inLps.x > 38 && inLps.y < 12 && inLps.z > 36;
        return inBlock ? 2000 : head.voxels.valueAt(std::llround(inLps.x + side * (inLps.y + side * inLps.z)));
    });
    stored.geometry.direction = axes;
    stored.geometry.relatesToPatient = true;
    return test::withSpacing(stored, head.spacingMm());
}

QString readoutAt(WindowFixture& fixture, ViewName name, const QPointF& data) {
    fixture.hover(fixture.view(name), fixture.view(name).viewport().toScreen(data));
    fixture.settle();
    return fixture.find<QLabel>("readout").text();
}

} // namespace

class ReadingTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { WindowFixture::prepare(); }

private:
    QTemporaryDir m_folder;

    static QColor colorAt(const WindowFixture& fixture, ViewName name, const QPointF& data) {
        ImageView& view = fixture.view(name);
        return fixture.onScreen(view).pixelColor(view.viewport().toScreen(data).toPoint());
    }

private slots:
    void storageOrderChangesNeitherImageNorLetters() {
        const std::array<Orientation, 3> storages{{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                                   {{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}},
                                                   {{0, 0, -1}, {1, 0, 0}, {0, 1, 0}}}};
        const std::map<QString, QString> lettersFrom{{"fromFront", "RLSI"}, {"fromBack", "LRSI"},
                                                     {"fromLeft", "APSI"},  {"fromRight", "PASI"},
                                                     {"fromTop", "LRAP"},   {"fromBottom", "RLAP"}};
        std::map<QString, QImage> first;
        WindowFixture fixture("phantom:bead:16");
        const auto compare = [&](const QString& key, ViewName name) {
            const QImage image = fixture.window.views().view(name).renderImage({192, 192}, 1, true);
            QVERIFY2(test::meanDifference(first.emplace(key, image).first->second, image) < 0.6, qPrintable(key));
        };
        for (const Orientation& storage : storages) {
            fixture.session.open(test::writeVolume(m_folder, "head.nrrd", markedHead(storage)));
            fixture.settle();
            compare("3D", ViewName::Volume);
            for (const auto& [button, expected] : lettersFrom) {
                fixture.click(button);
                fixture.settle();
                const auto& letters = fixture.displayImage(ImageRole::Projection).layout.letters;
                QCOMPARE(QString::fromStdString(letters[0] + letters[1] + letters[2] + letters[3]), expected);
                compare(button, ViewName::Projection);
            }
        }
        // The block is on the patient's left, which is on the right from the front.
        QCOMPARE_GT(qGray(first["fromFront"].pixel(180, 12)), qGray(first["fromFront"].pixel(12, 12)) + 50);
    }

    void cursorReadsTheTrueValue() {
        WindowFixture fixture(test::writeVolume(m_folder, "ramp.nrrd", ramp()));
        QCOMPARE(readoutAt(fixture, ViewName::Slice, {12, 5}), "X 12, Y 5 (−3.75 mm, −4.75 mm): 12,005");
        QCOMPARE(readoutAt(fixture, ViewName::Projection, {12, 5}), "X 12, Y 5 (−3.75 mm, −4.75 mm): 48,020");
        QCOMPARE(readoutAt(fixture, ViewName::Slice, {-2, 5}), "");
    }

    void cursorGivesWorldCoordinates() {
        Volume volume = ramp();
        volume.geometry.direction.x = {-1, 0, 0};
        volume.geometry.originMm = {2, 10, -30};
        volume.geometry.positionKnown = volume.geometry.relatesToPatient = true;
        WindowFixture fixture(test::writeVolume(m_folder, "placed.nrrd", volume));
        QCOMPARE(readoutAt(fixture, ViewName::Slice, {12, 5}), "X 12, Y 5 (R 4.0, P 12.5, I 29.0 mm): 12,005");
        // From the front, so the rays have no one position from front to back.
        QCOMPARE(readoutAt(fixture, ViewName::Projection, {1, 3}), "X 1, Z 3 (L 1.5, I 28.5 mm): 30,435");
    }

    void zoomHoldsThePointUnderTheCursor() {
        WindowFixture fixture(test::writeVolume(m_folder, "ramp.nrrd", ramp()));
        ImageView& view = fixture.view(ViewName::Slice);
        const double fitted = view.viewport().pixelsPerMm();
        const QPointF cursor = view.viewport().toScreen({30, 8}).toPoint();
        fixture.wheel(view, cursor, 5);
        QCOMPARE_GT(view.viewport().pixelsPerMm(), 2 * fitted);
        QCOMPARE_LT(QLineF(view.viewport().toScreen({30, 8}), cursor).length(), 2);

        fixture.drag(view, cursor, cursor + QPointF(-40, 24), Qt::MiddleButton);
        QCOMPARE_LT(QLineF(view.viewport().toScreen({30, 8}), cursor + QPointF(-40, 24)).length(), 2);
        fixture.press(QKeySequence("Ctrl+1"));
        QCOMPARE_LT(std::abs(view.viewport().imageRect().width() * view.devicePixelRatio() - 40), 0.01);
        fixture.press(QKeySequence("Ctrl+0"));
        QCOMPARE(view.viewport().pixelsPerMm(), fitted);
    }

    void lineProfileHasItsLengthAndValues() {
        WindowFixture fixture(test::writeVolume(m_folder, "ramp.nrrd", ramp()));
        ImageView& view = fixture.view(ViewName::Slice);
        fixture.drag(view, view.viewport().toScreen({4, 3}), view.viewport().toScreen({28, 21}), Qt::LeftButton,
                     Qt::ShiftModifier);
        QTRY_VERIFY(view.lineProfile() && view.lineProfile()->values().back() == 28021);
        QCOMPARE(view.lineProfile()->values().front(), 4003);
        QCOMPARE_LT(std::abs(view.lineProfile()->length().chopped(3).toDouble() - 15), 0.1);
    }

    void lineProfileReadsNoSingleValuesFromTheDevice() {
        test::FakeGpu gpu;
        WindowFixture fixture(test::writeVolume(m_folder, "ramp.nrrd", ramp()), gpu.choice());
        fixture.hover(fixture.window, {1, 1}); // The readout does read one.
        gpu.singleReadCount = 0;
        edit::changeDisplay(fixture.session, ViewName::Slice,
                            [](DisplaySettings& display) { display.line = {4, 3, 28, 21}; });
        const std::optional<LineProfile>& profile = fixture.view(ViewName::Slice).lineProfile();
        QTRY_VERIFY(profile);
        QCOMPARE(profile->values().back(), 28021);
        QCOMPARE(gpu.singleReadCount.load(), 0);
    }

    void typedWindowAndColorMappingReachTheScreen() {
        WindowFixture fixture(test::writeVolume(m_folder, "ramp.nrrd", ramp()));
        fixture.click("ofSlice");
        fixture.press(Qt::Key_N);
        fixture.type("window", "20000");
        fixture.type("level", "18002");
        const auto result = fixture.displayImage(ImageRole::Slice).result;
        const auto gray = [&] { return colorAt(fixture, ViewName::Slice, {13, 2}).red(); }; // A quarter of the window.
        QCOMPARE_LE(std::abs(gray() - 64), 1);
        fixture.type("gamma", "0.5");
        QCOMPARE_LE(std::abs(gray() - 128), 1);
        fixture.type("gamma", "1");
        fixture.click("log");
        QCOMPARE_LE(std::abs(gray() - 204), 1);
        fixture.click("invert");
        QCOMPARE_LE(std::abs(gray() - 51), 1);
        fixture.choose("colorMap", static_cast<int>(ColorMap::Viridis));
        QCOMPARE(colorAt(fixture, ViewName::Slice, {35, 2}), QColor(0x440154));
        QVERIFY2(fixture.displayImage(ImageRole::Slice).result == result, "contrast computed the image again");
    }

    void mouseSetsTheWindow() {
        WindowFixture fixture("phantom:head:32");
        fixture.click("softTissue");
        const auto window = [&] { return fixture.session.state().views.slice.window.value(); };
        QVERIFY(window() == Interval(-160, 240));

        ImageView& view = fixture.view(ViewName::Slice);
        const QPointF middle = view.viewport().area().center();
        fixture.drag(view, middle, middle + QPointF(0, -50), Qt::RightButton);
        QVERIFY(window() == Interval(-80, 320));

        auto& histogram = fixture.findAs<RangeSlider>("histogram");
        fixture.drag(histogram, {histogram.positionOf(320), 20}, {histogram.positionOf(1000), 20});
        QCOMPARE(window().low, -80);
        QCOMPARE_LT(std::abs(window().high - 1000), 20);
    }

    void onlyALockedWindowOutlivesTheMode() {
        WindowFixture fixture("phantom:head:32");
        const auto& window = fixture.session.state().views.projection.window;
        fixture.type("level", "500");
        fixture.type("angle", "20");
        QVERIFY(window);
        fixture.choose("mode", static_cast<int>(ProjectionMode::Max));
        QVERIFY(!window);
        fixture.settle();
        fixture.click("lock");
        const Interval locked = fixture.displayImage(ImageRole::Projection).valueSample->autoWindow();
        fixture.choose("mode", static_cast<int>(ProjectionMode::Sum));
        QVERIFY(window == locked);
        fixture.click("auto");
        QVERIFY(!window);
    }

    void unknownSpacingShowsAsSuchUntilItIsTyped() {
        WindowFixture fixture(
            test::writeVolume(m_folder, "bare.nrrd", test::constantVolume({8, 8, 5}, ScalarType::UInt8, 2)));
        QCOMPARE(fixture.find<QDoubleSpinBox>("spacingX").text(), "?");
        fixture.choose("mode", static_cast<int>(ProjectionMode::Integral));
        fixture.type("spacingX", "0.0005");
        fixture.type("spacingZ", "2e-3");
        fixture.settle();
        QVERIFY(fixture.session.volume().spacingMm() == Vec3(0.0005, 0.0005, 0.002));
        QCOMPARE(fixture.displayImage(ImageRole::Projection).result->valueAt(0), 0.02);
    }

    void lengthsTakeAFittingUnit() {
        QCOMPARE(lengthText(5e-6, true), "5 nm");
        QCOMPARE(lengthText(0.02, true), "20 µm");
        QCOMPARE(lengthText(2000, true), "2 m");
        QCOMPARE(lengthText(50, false), "50 voxels");
    }
};

QTEST_MAIN(ReadingTest)
#include "ReadingTest.moc"
