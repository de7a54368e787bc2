#include "core/display/AutoWindow.h"

#include "core/compute/HostImage.h"
#include "core/cpu/CpuBackend.h"
#include "core/display/ValueSample.h"
#include "core/projection/Project.h"
#include "tests/support/Volumes.h"

#include <QTest>

#include <cmath>
#include <numbers>

using namespace raysum;

namespace {

/// 1000 rays with attenuations from 4 up to 8.
std::vector<float> raysThroughBody() {
    std::vector<float> transmissions(1000);
    for (std::size_t ray = 0; ray < transmissions.size(); ++ray) {
        transmissions[ray] = std::exp(-4 - static_cast<float>(ray) / 250);
    }
    return transmissions;
}

bool isInSquare(const Size3& at, std::int64_t begin, std::int64_t end) {
    return std::min(at.x, at.y) >= begin && std::max(at.x, at.y) < end;
}

/// One slice of 200 by 200 in air: a square body of 100 with a bone of 900 HU, whose middle has another value.
double bodyAt(const Size3& at, std::int64_t middleSide, double middle) {
    if (isInSquare(at, 100 - middleSide / 2, 100 + middleSide / 2)) {
        return middle;
    }
    if (isInSquare(at, 52, 62)) {
        return 900;
    }
    return isInSquare(at, 50, 150) ? 40 : -1000;
}

Interval windowOf(const std::function<double(const Size3&)>& valueAt, ProjectionMode mode, bool hounsfield) {
    Volume slice = test::makeVolume({200, 200, 1}, ScalarType::Float32, valueAt);
    slice.hounsfield = hounsfield;
    const HostImage image(slice.voxels.reshaped({200, 200}));
    return valueSampleOf(image, slice, AxisProjectionRequest{Axis::Z, {0, 1}, {mode}}, nullptr).autoWindow();
}

} // namespace

class AutoWindowTest : public QObject {
    Q_OBJECT

private slots:
    void radiographGoesByTheBody_data() {
        QTest::addColumn<int>("count");
        QTest::addColumn<float>("transmission");
        QTest::newRow("a little air") << 50 << 1.0F;
        QTest::newRow("a body in a thousandth of the picture") << 1000000 << 1.0F;
        QTest::newRow("a table") << 500 << std::exp(-0.3F);
        QTest::newRow("noise in the air") << 5000 << 1.02F;
    }

    void radiographGoesByTheBody() {
        QFETCH(const int, count);
        QFETCH(const float, transmission);
        std::vector<float> transmissions = raysThroughBody();
        transmissions.insert(transmissions.end(), count, transmission);
        transmissions.insert(transmissions.end(), {0.0F, std::nanf("")});
        const Interval window = radiographWindow(transmissions).value();
        QCOMPARE_LT(std::abs(-std::log(window.low) - 7.98), 0.01);
        QCOMPARE_LT(std::abs(-std::log(window.high) - 0.6 * 4.4), 0.01);
    }

    void radiographWithoutAirStartsAtItsThinnestRays() {
        QCOMPARE_LT(std::abs(-std::log(radiographWindow(raysThroughBody()).value().high) - 4.02), 0.01);
    }

    void evenRadiographHasNoWindow() {
        QVERIFY(!radiographWindow(std::vector(9, 1.0F)));
        QVERIFY(!radiographWindow(std::vector(9, 0.25F)));
        QVERIFY(!radiographWindow({}));
    }

    void onlyLungOpensTheWindowOfAMip_data() {
        QTest::addColumn<int>("side");
        QTest::addColumn<double>("middle");
        QTest::addColumn<double>("low");
        QTest::addColumn<double>("high");
        QTest::newRow("lung in a quarter of the body") << 50 << -800.0 << -1000.0 << 150.0;
        QTest::newRow("a bubble of gas") << 10 << -800.0 << -300.0 << 900.0;
        QTest::newRow("a hollow full of air") << 50 << -1000.0 << -300.0 << 900.0;
        QTest::newRow("6.76% of lung goes 46% of the way") << 26 << -800.0 << -622.0 << 555.0;
    }

    void onlyLungOpensTheWindowOfAMip() {
        QFETCH(const int, side);
        QFETCH(const double, middle);
        QFETCH(const double, low);
        QFETCH(const double, high);
        const Interval window =
            windowOf([&](const Size3& at) { return bodyAt(at, side, middle); }, ProjectionMode::Max, true);
        QCOMPARE(window.low, low);
        QCOMPARE(window.high, high);
    }

    void foamInATableIsNoLung() {
        const auto withTable = [](const Size3& at) {
            const bool isFoam = at.y > 160 && at.y < 190 && at.x > 20 && at.x < 180;
            const bool isShell = at.y >= 160 && at.y <= 190 && at.x >= 20 && at.x <= 180;
            if (isShell) {
                return isFoam ? -880.0 : 100.0;
            }
            return bodyAt(at, 0, 0);
        };
        QVERIFY(windowOf(withTable, ProjectionMode::Max, true) == Interval(-300, 900));
    }

    void otherPicturesKeepTheirPercentiles() {
        const auto chest = [](const Size3& at) { return bodyAt(at, 50, -800); };
        QVERIFY(windowOf(chest, ProjectionMode::Max, false) == Interval(-1000, 900));
        QVERIFY(windowOf(chest, ProjectionMode::Sum, true) == Interval(-1000, 900));
    }

    void largeDetectorIsSampledWithFewerRays() {
        const Volume cube = test::constantVolume({20, 20, 20}, ScalarType::UInt8, 1);
        CpuBackend cpu;
        const UploadedVolume uploaded = uploadVolume(cpu, cube, ignoreProgress);
        const CircularGeometry geometry{Axis::Z, {10}, {800, 0.05}, {.rowCount = 800}, FreeView{.elevationDeg = 5}};
        const RayProjectionRequest view{geometry, RayLayout::Projection, {0, 800}, {ProjectionMode::Integral}};
        std::int64_t mostRays = 0;
        const ValueSample sample = valueSampleOf(HostImage(Array({1, 1}, ScalarType::Float32)), cube, view,
                                                 [&](const ProjectionRequest& turned) {
                                                     ImagePtr image = project(cpu, uploaded, turned, ignoreProgress);
                                                     mostRays = std::max(mostRays, elementCount(image->shape()));
                                                     return image;
                                                 });
        QCOMPARE(mostRays, 266 * 266);
        QCOMPARE_LT(std::abs(sample.range().high - 20 * std::numbers::sqrt2), 0.3); // The diagonal.
    }
};

QTEST_APPLESS_MAIN(AutoWindowTest)
#include "AutoWindowTest.moc"
