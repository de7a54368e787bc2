#include "core/geometry/rays/RayLimits.h"

#include <QTest>

#include <numbers>

using namespace raysum;

class RaysTest : public QObject {
    Q_OBJECT

private slots:
    void rightAnglesAreExact_data() {
        QTest::addColumn<double>("angleDeg");
        QTest::addColumn<double>("cos");
        QTest::addColumn<double>("sin");
        QTest::newRow("0") << 0.0 << 1.0 << 0.0;
        QTest::newRow("90") << 90.0 << 0.0 << 1.0;
        QTest::newRow("180") << 180.0 << -1.0 << 0.0;
        QTest::newRow("-90") << -90.0 << 0.0 << -1.0;
        QTest::newRow("a million turns and a quarter") << 360e6 + 90 << 0.0 << 1.0;
    }

    void rightAnglesAreExact() {
        QFETCH(const double, angleDeg);
        QFETCH(const double, cos);
        QFETCH(const double, sin);
        QVERIFY(rotation(angleDeg).cos == cos);
        QVERIFY(rotation(angleDeg).sin == sin);
    }

    void columnsSpanTheDiagonal_data() {
        QTest::addColumn<SliceGrid>("plane");
        QTest::addColumn<double>("pitchMm");
        QTest::addColumn<int>("count");
        QTest::newRow("a 3-4-5 triangle") << SliceGrid{3, 4} << 1.0 << 5;
        QTest::newRow("an even width takes an even count") << SliceGrid{4, 3} << 1.0 << 6;
        QTest::newRow("unequal spacing") << SliceGrid{30, 4, 1, 10} << 1.0 << 50;
        QTest::newRow("a finer pitch") << SliceGrid{3, 4} << 0.25 << 21;
        QTest::newRow("a pitch wider than the slice") << SliceGrid{3, 4} << 100.0 << 1;
    }

    void columnsSpanTheDiagonal() {
        QFETCH(const SliceGrid, plane);
        QFETCH(const double, pitchMm);
        QTEST(static_cast<int>(spanningColumnCount(plane, pitchMm)), "count");
    }

    void samplesLieOnTheirRay_data() {
        QTest::addColumn<double>("angleDeg");
        QTest::addColumn<bool>("throughRows");
        // Voxels are twice as long in v, so the steps change over at atan(1/2) = 26.6 degrees.
        QTest::newRow("just before the change") << 26.0 << true;
        QTest::newRow("just after it") << 27.0 << false;
        QTest::newRow("second quadrant") << 120.0 << false;
        QTest::newRow("third quadrant") << 200.0 << true;
        QTest::newRow("negative") << -70.0 << false;
    }

    void samplesLieOnTheirRay() {
        QFETCH(const double, angleDeg);
        QFETCH(const bool, throughRows);
        const SliceGrid plane{9, 6, 1.5, 3};
        const Detector detector{11, 0.5, 2};
        const ParallelRays rays = parallelRays(plane, detector, angleDeg, ProjectionMode::Integral);
        QCOMPARE(rays.stepsThroughRows, throughRows);
        QCOMPARE(rays.stepCount, throughRows ? 6 : 9);
        QCOMPARE(rays.acrossCount, throughRows ? 9 : 6);

        const auto sampleMm = [&](double step) {
            const double across = rays.across(3, step);
            return std::pair{((throughRows ? across : step) - 4) * 1.5, ((throughRows ? step : across) - 2.5) * 3};
        };
        const auto [u0, v0] = sampleMm(2);
        const auto [u1, v1] = sampleMm(3);
        const double radians = angleDeg * std::numbers::pi / 180;
        const double tMm = (3 - 5 - 2) * 0.5;
        QCOMPARE(u0 * std::cos(radians) - v0 * std::sin(radians), tMm);
        QCOMPARE(u1 * std::cos(radians) - v1 * std::sin(radians), tMm);
        QCOMPARE(rays.weight, std::hypot(u1 - u0, v1 - v0));
        QCOMPARE(parallelRays(plane, detector, angleDeg, ProjectionMode::Sum).weight, rays.weight * 0.5 / (1.5 * 3));
    }

    void limitsKeepTheSamplesInsideAndInDepth_data() {
        QTest::addColumn<ProjectionMode>("mode");
        QTest::addColumn<Interval>("depthMm");
        QTest::addColumn<IndexRange>("steps");
        // The ray crosses row v at u = v / 2 - 1.25, and at the depth (v - 4.5) * 1.118.
        const Interval any{-99, 99};
        QTest::newRow("a sum reaches a voxel out") << ProjectionMode::Sum << any << IndexRange{1, 9};
        QTest::newRow("a maximum reaches half a voxel out") << ProjectionMode::Max << any << IndexRange{2, 8};
        QTest::newRow("the far half") << ProjectionMode::Max << Interval{0, 99} << IndexRange{5, 8};
        QTest::newRow("a thin slab") << ProjectionMode::Max << Interval{-1.7, -1.6} << IndexRange{3, 4};
        QTest::newRow("a sum's whole steps") << ProjectionMode::Sum << Interval{-1.7, 1.2} << IndexRange{4, 6};
    }

    void limitsKeepTheSamplesInsideAndInDepth() {
        QFETCH(const ProjectionMode, mode);
        QFETCH(const Interval, depthMm);
        const SliceGrid plane{3, 10};
        const double angleDeg = std::atan(0.5) * 180 / std::numbers::pi;
        const RayProjectionRequest request{
            CircularGeometry{Axis::Z, {angleDeg}, {1}}, RayLayout::Projection, {0, 1}, {mode}, depthMm};
        QTEST(rayLimits(plane, parallelRays(plane, {1}, angleDeg, mode), request, angleDeg).steps(0), "steps");
    }
};

QTEST_APPLESS_MAIN(RaysTest)
#include "RaysTest.moc"
