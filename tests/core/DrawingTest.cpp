#include "core/phantoms/Drawing.h"
#include "core/Error.h"
#include "tests/support/Volumes.h"

#include <QTest>

#include <numbers>
#include <numeric>

using namespace raysum;
using std::numbers::pi;

class DrawingTest : public QObject {
    Q_OBJECT

private slots:
    void strokeCoversItsArea_data() {
        QTest::addColumn<Size3>("size");
        QTest::addColumn<Vec3>("spacingMm");
        QTest::addColumn<Stroke>("stroke");
        QTest::addColumn<double>("areaMm2");
        const Size3 flat{64, 48, 1};
        const Vec3 unit{1, 1, 1};
        QTest::newRow("a disc") << flat << unit << Stroke{3, 10, {{30.3, 20.7}}} << 100 * pi;
        QTest::newRow("a quarter of it in the corner") << flat << unit << Stroke{3, 20, {{-0.5, -0.5}}} << 100 * pi;
        QTest::newRow("a line with round ends") << flat << unit << Stroke{3, 5, {{10, 10}, {40, 10}}} << 300 + 25 * pi;
        QTest::newRow("going back adds nothing")
            << flat << unit << Stroke{3, 5.25, {{10, 10}, {40, 10}, {20, 10}}} << 315 + 5.25 * 5.25 * pi;
        QTest::newRow("round in oblong voxels of a coronal slice")
            << Size3{64, 1, 48} << Vec3{0.5, 1, 2} << Stroke{3, 10, {{30, 20}}} << 100 * pi;
        QTest::newRow("far outside") << flat << unit << Stroke{3, 5, {{-1e9, 1e9}}} << 0.0;
    }

    void strokeCoversItsArea() {
        QFETCH(Size3, size);
        QFETCH(Vec3, spacingMm);
        QFETCH(Stroke, stroke);
        QFETCH(double, areaMm2);
        const Volume drawn =
            withDrawing(test::withSpacing(test::constantVolume(size, ScalarType::UInt8, 0), spacingMm), {stroke});
        const std::span values = drawn.voxels.as<float>();
        const double integral = std::accumulate(values.begin(), values.end(), 0.0);
        QCOMPARE_LE(std::abs(integral * spacingMm.x * spacingMm.y * spacingMm.z - 3 * areaMm2), 0.02 * 3 * areaMm2);
    }

    void laterStrokesCoverEarlierOnesAndTheRestKeepsItsRealValue() {
        const Volume slice = test::withRescale(test::constantVolume({9, 9, 1}, ScalarType::Int16, 10), {2, -5});
        const Volume drawn = withDrawing(slice, {{7, 3, {{4, 4}}}, {1, 1, {{4, 4}}}});
        QCOMPARE(drawn.voxels.valueAt(4 * 9 + 4), 1);
        QCOMPARE(drawn.voxels.valueAt(4 * 9 + 6), 7);
        QCOMPARE(drawn.voxels.valueAt(0), 15);
        QVERIFY(drawn.rescale == Rescale());
        QCOMPARE(slice.voxels.valueAt(4 * 9 + 4), 10);
    }

    void severalSlicesAreRefused() {
        QVERIFY_THROWS_EXCEPTION(UsageError, withDrawing(test::constantVolume({4, 4, 2}, ScalarType::UInt8, 0), {}));
    }
};

QTEST_GUILESS_MAIN(DrawingTest)
#include "DrawingTest.moc"
