// What every back end must do for fans, cones and X-rays.

#include "tests/gpu/ProjectorSuite.h"
#include "tests/support/BeamReference.h"

#include <cmath>

using namespace raysum;
using namespace raysum::test;

namespace {

constexpr std::array pointSources{BeamKind::Fan, BeamKind::Cone};

/// A short beam that is off centre in every way, and wider than `oddSize`.
CircularGeometry closeBeam(BeamKind kind, Axis rotationAxis, std::vector<double> anglesDeg) {
    return {rotationAxis,
            std::move(anglesDeg),
            {71, 1.37, 0.3},
            {kind, 47, 33, {1.3, -2.1, 0.7}, kind == BeamKind::Cone ? 37 : 0}};
}

void verifyViews(const Volume& volume, const std::vector<RayProjectionRequest>& views) {
    const Projector projector = makeProjector(volume);
    for (const RayProjectionRequest& view : views) {
        const double error = errorOfPeak(project(projector, view), referenceBeamView(volume, view));
        QVERIFY2(
            error <= rayTolerance,
            qPrintable(QString::asprintf("beam %d, mode %d, %s: off by %g", static_cast<int>(view.circular().beam.kind),
                                         static_cast<int>(view.reduction.mode), describe(view).c_str(), error)));
    }
}

/// Each voxel holds the part of it that lies in the ball.
Volume ball(const Size3& size, const Vec3& centerMm, double radiusMm) {
    return makeVolume(size, ScalarType::Float32, [&](const Size3& at) {
        Vec3 fromCenter;
        for (const Axis axis : allAxes) {
            fromCenter[axis] = static_cast<double>(2 * at[axis] - size[axis] + 1) / 2 - centerMm[axis];
        }
        return std::clamp(radiusMm + 0.5 - std::sqrt(dot(fromCenter, fromCenter)), 0.0, 1.0);
    });
}

double distanceMm(const Ray& ray, const Vec3& pointMm) {
    const Vec3 direction = ray.pixelMm - ray.sourceMm;
    const Vec3 normal = cross(pointMm - ray.sourceMm, direction);
    return std::sqrt(dot(normal, normal) / dot(direction, direction));
}

} // namespace

class ProjectorBeamsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addBackendRows(); }
    void init() { skipWithoutBackend(); }

    void givesKnownAnswers_data() {
        const auto row = addKnownAnswerColumns();
        const Volume plate = withSpacing(constantVolume({40, 10, 40}, ScalarType::UInt8, 1), {2, 0.5, 2});
        const Beam cone{BeamKind::Cone, 8, 4, {}, 3};
        // The pixels lie 12 mm from the source and 0 or 9 mm aside, and the plate is 5 mm thick.
        const double edge = 5 * 15.0 / 12;
        const double corner = 5 * std::sqrt(306.0) / 12;
        row("a cone's chords through a plate", plate,
            projectionRequest(plate, {Axis::Z, {0}, {3, 9}, cone}, {ProjectionMode::Integral}),
            {corner, edge, corner, edge, 5, edge, corner, edge, corner});
        row("a fan's sum is its chord over the finer spacing", plate,
            sinogramRequest({Axis::Z, {180}, {3, 9}, {BeamKind::Fan, 8, 4}}, {7, 8}), {2 * edge, 10, 2 * edge});

        // Padding, air, and 100 mm of water.
        const Volume ct = withSpacing(makeVolume({3, 50, 1}, ScalarType::Int16,
                                                 [](const Size3& at) {
                                                     const double inBeaker = at.y >= 5 && at.y < 45 ? 0 : -1000;
                                                     return Values{-3024, -1000, inBeaker}[at.x];
                                                 }),
                                      {1, 2.5, 1});
        const Reduction xray{ProjectionMode::Xray, -1000, 0.02 / 1000};
        const Values through{1, 1, std::exp(-2.0)};
        row("an X-ray along an axis", ct, AxisProjectionRequest{Axis::Y, {0, 50}, xray}, through);
        row("an X-ray at an angle", ct, projectionRequest(ct, {Axis::Z, {0}, {3, 1}}, xray), through);
        row("an X-ray's stack of sinograms", ct, stackRequest({Axis::Z, {0}, {3, 1}}, {0, 1}, xray), through);
        row("an X-ray with a cone", ct,
            projectionRequest(ct, {Axis::Z, {0}, {3, 2}, {BeamKind::Cone, 1e9, 1e9, {}, 1}}, xray), through);
        row("an X-ray of summed slices", constantVolume({1, 4, 3}, ScalarType::Float32, 0.25),
            sinogramRequest({Axis::Z, {0}, {1, 1}}, {0, 3}, {ProjectionMode::Xray, {}, 1}), {std::exp(-3.0)});
    }

    void givesKnownAnswers() { verifyKnownAnswer(); }

    void integralsAreChordsThroughABall() {
        constexpr Vec3 centerMm{4, -3, 2};
        constexpr double radiusMm = 18;
        const Volume volume = ball({50, 48, 46}, centerMm, radiusMm);
        const Projector projector = makeProjector(volume);
        for (const BeamKind kind : pointSources) {
            for (const Axis rotationAxis : allAxes) {
                const RayProjectionRequest view =
                    projectionRequest(volume, closeBeam(kind, rotationAxis, {52}), {ProjectionMode::Integral});
                const Values values = project(projector, view);
                int chordCount = 0;
                for (std::size_t index = 0; const Ray& ray : raysOf(volume, view)) {
                    const double value = values.at(index++);
                    const double missMm = distanceMm(ray, centerMm);
                    if (missMm < radiusMm - 3) {
                        // Samples up to 1.7 voxels apart place the surface to a quarter of a voxel at each end.
                        QCOMPARE_LE(std::abs(value - 2 * std::sqrt(radiusMm * radiusMm - missMm * missMm)), 0.5);
                        ++chordCount;
                    } else if (missMm > radiusMm + 2) {
                        QCOMPARE(value, 0.0);
                    }
                }
                QCOMPARE_GT(chordCount, 500);
            }
        }
    }

    void distantSourceIsParallel() {
        const Volume volume = noiseVolume(oddSize, ScalarType::Float32);
        const Projector projector = makeProjector(volume);
        for (const Axis rotationAxis : allAxes) {
            for (const ProjectionMode mode : {ProjectionMode::Sum, ProjectionMode::Integral}) {
                RayProjectionRequest view = wholeProjection(volume, rotationAxis, 117, {mode});
                const Values parallel = project(projector, view);
                for (const BeamKind kind : pointSources) {
                    view.circular().beam = {kind, 1e12, 100, {}, volume.size()[rotationAxis]};
                    QCOMPARE_LE(errorOfPeak(project(projector, view), parallel), rayTolerance);
                }
            }
        }
    }

    void isocenterStaysInTheMiddle() {
        const Volume bead =
            makeVolume(oddSize, ScalarType::UInt8, [](const Size3& at) { return at == Size3{30, 4, 8}; });
        const Projector projector = makeProjector(bead);
        for (const Axis rotationAxis : allAxes) {
            for (const double angleDeg : {0.0, 70.0, 200.0}) {
                const Beam beam{BeamKind::Cone, 90, 60, {30 - 18, 4 - 9, 8 - 5}, 9};
                const Values values =
                    project(projector,
                            projectionRequest(bead, {rotationAxis, {angleDeg}, {9, 1}, beam}, {ProjectionMode::Max}));
                QCOMPARE_LE(std::abs(values.at(4 * 9 + 4) - 1), 1e-5);
            }
        }
    }

    void everyModeMeetsTheReference_data() {
        QTest::addColumn<Volume>("volume");
        const Volume noise = noiseVolume(oddSize, ScalarType::Float32);
        QTest::newRow("rescaled") << withRescale(noiseVolume(oddSize, ScalarType::Int16), {-0.5, 30});
        QTest::newRow("missing values") << withMissing(noise);
        QTest::newRow("thin slices make rays steep") << withSpacing(noise, {1.1, 0.9, 0.07});
        QTest::newRow("one slice") << noiseVolume({37, 19, 1}, ScalarType::Float32);
    }

    void everyModeMeetsTheReference() {
        QFETCH(const Volume, volume);
        std::vector<RayProjectionRequest> views;
        for (const Reduction& reduction : {Reduction{ProjectionMode::Sum},
                                           {ProjectionMode::Integral, 100},
                                           {ProjectionMode::Mean},
                                           {ProjectionMode::Max},
                                           {ProjectionMode::Min},
                                           {ProjectionMode::Std},
                                           {ProjectionMode::Xray, -1000, 2e-5}}) {
            for (const BeamKind kind : pointSources) {
                for (const Axis rotationAxis : allAxes) {
                    views.push_back(projectionRequest(volume, closeBeam(kind, rotationAxis, {41}), reduction));
                    views.push_back(projectionRequest(volume, closeBeam(kind, rotationAxis, {259}), reduction,
                                                      Interval{-6.3, 2.9}));
                }
            }
        }
        verifyViews(volume, views);
    }

    void everyTypeMeetsTheReference() {
        for (const ScalarType type : allVoxelTypes) {
            const Volume volume = noiseVolume(oddSize, type);
            verifyViews(volume, {projectionRequest(volume, closeBeam(BeamKind::Cone, Axis::Z, {90}))});
        }
    }

    void longRaysAndTallDetectorsMeetTheReference() {
        const Volume volume = noiseVolume({1200, 6, 100}, ScalarType::UInt16);
        for (const double angleDeg : {89.9, 270.0}) {
            verifyViews(
                volume,
                {projectionRequest(volume, {Axis::Z, {angleDeg}, {5, 0.9}, {BeamKind::Cone, 900, 700, {}, 230}}),
                 projectionRequest(volume, {Axis::Z, {angleDeg}, {5, 3}, {BeamKind::Cone, 900, 700, {}, 70}},
                                   {ProjectionMode::Max})});
        }
    }

    void sinogramsAreRowsOfViews() {
        const Volume volume = noiseVolume(oddSize, ScalarType::Int16);
        const Projector projector = makeProjector(volume);
        for (const BeamKind kind : pointSources) {
            for (const Axis rotationAxis : allAxes) {
                const CircularGeometry geometry = closeBeam(kind, rotationAxis, {20, 110});
                const std::int64_t middle = geometry.rowCount(volume.size()) / 2;
                const RayProjectionRequest stack = stackRequest(geometry, {middle, middle + 3});
                const std::int64_t columnCount = geometry.detector.columnCount;
                Values rows;
                for (std::int64_t row = stack.rows.begin; row < stack.rows.end; ++row) {
                    for (const double angleDeg : geometry.anglesDeg) {
                        const Values view =
                            project(projector, projectionRequest(volume, closeBeam(kind, rotationAxis, {angleDeg})));
                        rows.insert(rows.end(), view.begin() + row * columnCount,
                                    view.begin() + (row + 1) * columnCount);
                    }
                }
                QCOMPARE_LE(errorOfPeak(project(projector, stack), rows), rayTolerance);

                // A fan adds its slices up, and a cone has one row.
                const auto sinogram = sinogramRequest(geometry, {middle, middle + (kind == BeamKind::Fan ? 3 : 1)});
                Values summed(2 * columnCount);
                for (std::int64_t index = 0; index < sinogram.rows.count() * std::ssize(summed); ++index) {
                    summed[index % summed.size()] += rows[index];
                }
                QCOMPARE_LE(errorOfPeak(project(projector, sinogram), summed), rayTolerance);
            }
        }
    }
};

QTEST_APPLESS_MAIN(ProjectorBeamsTest)
#include "ProjectorBeamsTest.moc"
