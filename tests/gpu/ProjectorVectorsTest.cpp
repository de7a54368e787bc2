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
                            Reduction{ProjectionMode::Xray, -1000, 2e-5}};

/// Off centre in every way.
AlignedGeometry circle(BeamKind kind, Axis rotationAxis, std::vector<double> anglesDeg) {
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
        // With two finest spacings, every slice has one: a diverging sum is divided by the same length on both paths.
        const Volume volume =
            withSpacing(withRescale(noiseVolume(oddSize, ScalarType::Int16), {-0.5, 30}), {0.9, 0.9, 1.4});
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
