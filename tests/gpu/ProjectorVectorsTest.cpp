// What every back end must do for a ProjectionGeometry, which takes the general kernels.

#include "tests/gpu/ProjectorSuite.h"
#include "tests/support/BeamReference.h"

#include <numeric>

using namespace raysum;
using namespace raysum::test;

namespace {

const std::array reductions{Reduction{ProjectionMode::Sum},
                            Reduction{ProjectionMode::Integral, 100},
                            Reduction{ProjectionMode::Mean},
                            Reduction{ProjectionMode::Max},
                            Reduction{ProjectionMode::Min},
                            Reduction{ProjectionMode::Std},
                            Reduction{ProjectionMode::Xray, -1000, 2e-5},
                            Reduction{ProjectionMode::Xray, -1000, 1e-5, 3.5}};

/// Off centre in every way.
CircularGeometry circle(BeamKind kind, Axis rotationAxis, std::vector<double> anglesDeg) {
    const Beam beam{kind, 47, 33, {1.3, -2.1, 0.7}, kind == BeamKind::Cone ? 37 : 0};
    return {rotationAxis, std::move(anglesDeg), {71, 1.37, 0.3}, kind == BeamKind::Parallel ? Beam() : beam};
}

/// Onto a detector of 53 by 47 pixels that is rolled about the central ray, and lies beside it.
RayProjectionRequest oblique(BeamKind kind, const Vec3& direction, const Reduction& reduction, double sourceMm = 60) {
    const Vec3 ray = normalized(direction);
    const Vec3 u = normalized(cross(ray, {0.3, 0.2, 1}));
    const Vec3 v = cross(ray, u);
    const ViewGeometry view{kind, kind == BeamKind::Parallel ? ray : -sourceMm * ray, 25 * ray + 0.4 * u - 0.3 * v,
                            0.93 * u, 1.11 * v};
    return {ProjectionGeometry{53, 47, {view}}, RayLayout::Projection, {0, 47}, reduction};
}

void verifyClose(const Values& values, const Values& expected, const RayProjectionRequest& request) {
    QVERIFY(std::ranges::count_if(expected, [](double value) { return value != 0 && std::isfinite(value); }) > 10);
    const double error = errorOfPeak(values, expected);
    QVERIFY2(error <= rayTolerance,
             qPrintable(QString::asprintf("mode %d, %s: off by %g", static_cast<int>(request.reduction.mode),
                                          describe(request).c_str(), error)));
}

} // namespace

class ProjectorVectorsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addBackendRows(); }
    void init() { skipWithoutBackend(); }

    void circleGivesWhatTheFastKernelsGive_data() {
        QTest::addColumn<BeamKind>("kind");
        QTest::newRow("parallel") << BeamKind::Parallel;
        QTest::newRow("fan") << BeamKind::Fan;
        QTest::newRow("cone") << BeamKind::Cone;
    }

    void circleGivesWhatTheFastKernelsGive() {
        QFETCH(const BeamKind, kind);
        const Volume volume =
            withSpacing(withRescale(noiseVolume(oddSize, ScalarType::Int16), {-0.5, 30}), {0.9, 0.8, 1.4});
        const Projector projector = makeProjector(volume);
        for (const Reduction& reduction : reductions) {
            for (const Axis axis : allAxes) {
                const std::int64_t middle = circle(kind, axis, {}).rowCount(volume.size()) / 2;
                for (const RayProjectionRequest& request :
                     {projectionRequest(volume, circle(kind, axis, {41}), reduction),
                      projectionRequest(volume, circle(kind, axis, {259}), reduction, Interval{-6.3, 2.9}),
                      sinogramRequest(circle(kind, axis, {20, 110}), {middle, middle + 1}, reduction),
                      stackRequest(circle(kind, axis, {20, 110, 190}), {middle - 2, middle + 3}, reduction)}) {
                    const ImagePtr general = projector.project(withVectors(volume, request));
                    QCOMPARE(general->shape(), expectedShape(volume.size(), request));
                    verifyClose(asDoubles(general->values()), project(projector, request), request);
                }
            }
        }
    }

    void obliqueViewMeetsTheReference_data() {
        QTest::addColumn<Volume>("volume");
        QTest::addColumn<Vec3>("direction");
        const Volume noise = withSpacing(noiseVolume(oddSize, ScalarType::Float32), {0.8, 1.1, 1.7});
        QTest::newRow("steps along x") << noise << Vec3{-1, 0.4, 0.3};
        QTest::newRow("steps along y") << noise << Vec3{0.3, 1, -0.5};
        QTest::newRow("steps along z") << noise << Vec3{0.2, -0.3, -1};
        QTest::newRow("near the diagonal, where a cone's rays step along all three") << noise << Vec3{0.8, 1.13, 1.67};
        QTest::newRow("missing values") << withMissing(noise) << Vec3{0.6, 0.7, 0.4};
        QTest::newRow("rescaled integers")
            << withRescale(noiseVolume(oddSize, ScalarType::UInt8), {7, -300}) << Vec3{0.6, -0.7, 0.4};
    }

    void obliqueViewMeetsTheReference() {
        QFETCH(const Volume, volume);
        QFETCH(const Vec3, direction);
        const Projector projector = makeProjector(volume);
        for (const Reduction& reduction : reductions) {
            for (const BeamKind kind : {BeamKind::Parallel, BeamKind::Cone}) {
                RayProjectionRequest request = oblique(kind, direction, reduction);
                verifyClose(project(projector, request), referenceVectorView(volume, request), request);
                request.depthMm = Interval{-6.3, 2.9};
                verifyClose(project(projector, request), referenceVectorView(volume, request), request);
            }
        }
    }

    void manyPatchesMeetTheReference_data() {
        QTest::addColumn<ScalarType>("type");
        QTest::addColumn<double>("pitchMm");
        for (const ScalarType type : allVoxelTypes) {
            QTest::addRow("type %d", static_cast<int>(type)) << type << 1.0;
        }
        QTest::newRow("rays that crowd") << ScalarType::Int16 << 0.2;
        QTest::newRow("rays that skip voxels") << ScalarType::Int16 << 3.1;
        QTest::newRow("rays that share no tile") << ScalarType::Float32 << 9.0;
    }

    void manyPatchesMeetTheReference() {
        QFETCH(const ScalarType, type);
        QFETCH(const double, pitchMm);
        const Volume volume = withRescale(noiseVolume({61, 70, 53}, type), {0.5, -20});
        const Projector projector = makeProjector(volume);
        const auto mode = static_cast<int>(type) % 2 == 0 ? ProjectionMode::Integral : ProjectionMode::Max;
        const auto count = static_cast<std::int64_t>(std::min(75.0, 110 / pitchMm));
        for (const auto& [angleDeg, elevationDeg, kind] :
             {std::tuple(71.0, 20.0, BeamKind::Parallel), {223.0, -36.0, BeamKind::Cone}}) {
            const CircularGeometry free{
                Axis::Z, {angleDeg}, {count + 3, pitchMm}, {kind, 150, 9, {}, count}, FreeView{elevationDeg, 41}};
            const RayProjectionRequest request = projectionRequest(volume, free, {mode});
            verifyClose(project(projector, request), referenceVectorView(volume, withVectors(volume, request)),
                        request);
        }
    }

    void stackHoldsTheBitsOfItsViews() {
        const Volume volume = noiseVolume({40, 33, 37}, ScalarType::Int16);
        const Projector projector = makeProjector(volume);
        const std::vector<double> anglesDeg{43, 44, 45, 46, 47, 200, 300};
        const auto viewsAt = [&](std::vector<double> some) {
            return projectionRequest(
                volume, {Axis::Z, std::move(some), {70, 1.3}, {BeamKind::Cone, 90, 40, {}, 61}, FreeView{25, 10}});
        };
        Values oneByOne;
        for (const double angleDeg : anglesDeg) {
            std::ranges::copy(project(projector, viewsAt({angleDeg})), std::back_inserter(oneByOne));
        }
        RayProjectionRequest stack = withVectors(volume, viewsAt(anglesDeg));
        stack.layout = RayLayout::ProjectionStack;
        const ImagePtr result = projector.project(stack);
        QCOMPARE(result->shape(), (Shape{7, 61, 70}));
        QVERIFY(asDoubles(result->values()) == oneByOne);
    }

    void thinSlabShowsNoStripes_data() {
        QTest::addColumn<CircularGeometry>("geometry");
        QTest::newRow("steps along y") << CircularGeometry{Axis::Z, {25}, {12, 0.9}};
        QTest::newRow("steps along x") << CircularGeometry{Axis::Z, {65}, {12, 0.9}};
        QTest::newRow("about x") << CircularGeometry{Axis::X, {130}, {12, 0.9}};
        QTest::newRow("a fan") << CircularGeometry{Axis::Y, {25}, {12, 0.9}, {BeamKind::Fan, 1e5, 50}};
        QTest::newRow("a cone") << CircularGeometry{Axis::Z, {25}, {12, 0.9}, {BeamKind::Cone, 1e5, 50, {}, 9}};
        QTest::newRow("a free view") << CircularGeometry{Axis::Z, {25}, {12, 0.9}, {.rowCount = 9}, FreeView{33, 5}};
    }

    void thinSlabShowsNoStripes() {
        QFETCH(const CircularGeometry, geometry);
        const Volume ones = constantVolume({30, 30, 30}, ScalarType::UInt8, 1);
        for (const Interval& slabMm : {Interval{-1.2, 2.1}, Interval{0.3, 0.55}}) {
            const Values integrals =
                project(ones, projectionRequest(ones, geometry, {ProjectionMode::Integral}, slabMm));
            QCOMPARE_LE(errorOfPeak(integrals, Values(integrals.size(), slabMm.width())), 1e-6);
        }
    }

    void boneGainCountsAboveWater() {
        constexpr std::array hounsfield{-1200.0, -500.0, 0.0, 800.0};
        for (const ScalarType type : {ScalarType::Int16, ScalarType::Float32}) {
            const Volume volume = makeVolume({4, 20, 2}, type, [&](const Size3& at) { return hounsfield.at(at.x); });
            const Reduction xray{ProjectionMode::Xray, -1000, 2e-5, 2.5};
            const Values row{1, std::exp(-0.2), std::exp(-0.4), std::exp(-1.2)};
            Values rows = row;
            rows.insert(rows.end(), row.begin(), row.end());
            const CircularGeometry straight{Axis::Z, {0}, {4}};
            QCOMPARE_LE(errorOfPeak(project(volume, wholeAxis(volume, Axis::Y, xray)), rows), 1e-12);
            QCOMPARE_LE(errorOfPeak(project(volume, projectionRequest(volume, straight, xray)), rows), 1e-6);
            QCOMPARE_LE(errorOfPeak(project(volume, stackRequest(straight, {0, 2}, xray)), rows), 1e-6);
            QCOMPARE_LE(errorOfPeak(project(volume, sinogramRequest(straight, {1, 2}, xray)), row), 1e-6);
        }
    }

    void raysStartAtASourceInsideTheVolume() {
        const Volume volume = noiseVolume(oddSize, ScalarType::Float32);
        const RayProjectionRequest request = oblique(BeamKind::Cone, {1, 0.2, 0.1}, {ProjectionMode::Integral}, 4.3);
        verifyClose(project(volume, request), referenceVectorView(volume, request), request);
    }

    void parallelSumKeepsTheTotal() {
        const Volume ones = withSpacing(constantVolume({20, 14, 9}, ScalarType::UInt8, 1), {1, 1.5, 2});
        const Values sums = project(ones, oblique(BeamKind::Parallel, {0.5, 0.7, -0.6}, {ProjectionMode::Sum}));
        QCOMPARE_LE(std::abs(std::reduce(sums.begin(), sums.end()) / (20 * 14 * 9) - 1), 2e-3);
    }
};

QTEST_APPLESS_MAIN(ProjectorVectorsTest)
#include "ProjectorVectorsTest.moc"
