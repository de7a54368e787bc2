// Where voxels, rays and results lie. The answers are worked out by hand.

#include "core/geometry/ResultGeometry.h"
#include "tests/support/Requests.h"

#include <QTest>

using namespace raysum;
using namespace raysum::test;

namespace {

/// x runs to the patient's back, y to the right and z to the feet. Its centre lies at (6, 24.5, 18).
constexpr ImageGeometry turned{.size = {10, 5, 9},
                               .spacingMm = {1, 2, 3},
                               .originMm = {10, 20, 30},
                               .direction = {{0, 1, 0}, {-1, 0, 0}, {0, 0, -1}},
                               .spacingKnown = {true, true, true},
                               .positionKnown = true};

/// The slices of a tilted gantry.
constexpr ImageGeometry sheared{.size = {10, 5, 9},
                                .spacingMm = {1, 2, 5},
                                .originMm = {10, 20, 30},
                                .direction = {{1, 0, 0}, {0, 1, 0}, {0, 0.6, 0.8}},
                                .spacingKnown = {true, true, true},
                                .positionKnown = true};

bool near(const Vec3& found, const Vec3& expected) {
    const bool isNear = length(found - expected) < 1e-11;
    if (!isNear) {
        qWarning("found (%g, %g, %g)", found.x, found.y, found.z);
    }
    return isNear;
}

RayProjectionRequest projectionOf(const CircularGeometry& geometry) {
    return {geometry, RayLayout::Projection, {0, geometry.rowCount(turned.size)}};
}

} // namespace

class GeometryTest : public QObject {
    Q_OBJECT

private slots:
    void indexAndWorld_data() {
        QTest::addColumn<ImageGeometry>("geometry");
        QTest::addColumn<Vec3>("index");
        QTest::addColumn<Vec3>("worldMm");
        const auto row = [](const char* name, const ImageGeometry& geometry, const Vec3& index, const Vec3& worldMm) {
            QTest::newRow(name) << geometry << index << worldMm;
        };
        row("without a position, an index is in mm", {.size = {4, 4, 4}}, {1, 2, 3}, {1, 2, 3});
        row("the origin is the first voxel's centre", turned, {0, 0, 0}, {10, 20, 30});
        row("swapped and mirrored axes", turned, {1, 2, 3}, {6, 21, 21});
        row("between voxels and outside", turned, {-0.5, 0.25, 10}, {9.5, 19.5, 0});
        row("sheared axes", sheared, {1, 2, 3}, {11, 33, 42});
        row("a crop keeps its voxels in place", turned.cropped({{1, 4}, {2, 5}, {3, 9}}), {0, 0, 0}, {6, 21, 21});
        row("a crop of sheared axes", sheared.cropped({{0, 4}, {1, 5}, {2, 9}}), {1, 1, 1}, {11, 33, 42});
        row("a binned voxel lies at its block's centre", turned.binned({2, 1, 4}), {0, 0, 0}, {10, 20.5, 25.5});
        row("a partial block counts as whole", turned.binned({4, 2, 4}), {2, 2, 2}, {1, 29.5, 1.5});
        row("binning of sheared axes", sheared.binned({1, 1, 3}), {0, 0, 1}, {10, 32, 46});
    }

    void indexAndWorld() {
        QFETCH(const ImageGeometry, geometry);
        QFETCH(const Vec3, index);
        QFETCH(const Vec3, worldMm);
        QVERIFY(near(geometry.indexToWorld(index), worldMm));
        QVERIFY(near(geometry.worldToIndex(worldMm), index));
    }

    void volumeCoordinatesCountFromTheCentre() {
        QVERIFY(near(turned.indexToVolume({0, 3, 8}), {-4.5, 2, 12}));
        QVERIFY(near(turned.volumeToIndex({-4.5, 2, 12}), {0, 3, 8}));
    }

    void cropAndBinningGiveTheirSizeAndSpacing() {
        QCOMPARE(turned.cropped({{1, 4}, {2, 3}, {3, 9}}).size, (Size3{3, 1, 6}));
        QVERIFY(turned.cropped(wholeBox(turned.size)) == turned && turned.binned({1, 1, 1}) == turned);

        ImageGeometry partlyKnown = turned;
        partlyKnown.setSpacing(Axis::Z, std::nullopt);
        const ImageGeometry binned = partlyKnown.binned({4, 2, 4});
        QCOMPARE(binned.size, (Size3{3, 3, 3}));
        QCOMPARE(binned.spacingMm, (Vec3{4, 4, 1}));
        QVERIFY(binned.statedSpacingMm(Axis::X) == 4 && !binned.statedSpacingMm(Axis::Z));
    }

    void projectsAPoint_data() {
        QTest::addColumn<ViewGeometry>("view");
        QTest::addColumn<Vec3>("offsetMm");
        QTest::addColumn<double>("depthMm");
        const auto row = [](const char* name, const ViewGeometry& view, const Vec3& offsetMm, double depthMm) {
            QTest::newRow(name) << view << offsetMm << depthMm;
        };
        // Of the point (4, 20, 6). It lies 120 mm beyond the source, and the detector 180 mm.
        const Vec3 u{0.5, 0, 0};
        const Vec3 v{0, 0, 2};
        row("parallel rays keep the size", {BeamKind::Parallel, {0, 3, 0}, {0, 80, 0}, u, v}, {4, 0, 6}, 20);
        row("depth follows the rays", {BeamKind::Parallel, {0, -1, 0}, {0, 80, 0}, u, v}, {4, 0, 6}, -20);
        row("slanted rays", {BeamKind::Parallel, {0.6, 0.8, 0}, {0, 80, 0}, u, v}, {-11, 0, 6}, 18.4);
        row("a cone magnifies both ways", {BeamKind::Cone, {0, -100, 0}, {0, 80, 0}, u, v}, {6, 0, 9}, 20);
        row("a fan magnifies along its rows", {BeamKind::Fan, {0, -100, 0}, {0, 80, 0}, u, v}, {6, 0, 6}, 20);
        row("a shifted and mirrored detector", {BeamKind::Cone, {0, -100, 0}, {7, 80, -3}, -1 * u, v}, {6, 0, 9}, 20);
        row("a source beside the centre", {BeamKind::Cone, {2, -100, 2}, {0, 80, 0}, u, v}, {3, 0, 6}, 20);
    }

    void projectsAPoint() {
        QFETCH(const ViewGeometry, view);
        QFETCH(const Vec3, offsetMm);
        QFETCH(const double, depthMm);
        QVERIFY(near(view.projectPoint({4, 20, 6}), offsetMm));
        QVERIFY(near(view.pointOnRay(offsetMm, depthMm), {4, 20, 6}));
    }

    void circleGivesItsVectors() {
        const CircularGeometry cone{Axis::Z, {0, 90}, {7, 0.5, 2}, {BeamKind::Cone, 100, 80, {1, 2, 3}, 5}};
        const ProjectionGeometry vectors = cone.vectors(turned);
        QVERIFY(vectors.columnCount == 7 && vectors.rowCount == 5 && vectors.views.size() == 2);
        QVERIFY(vectors.views[1] == (ViewGeometry{BeamKind::Cone, {-99, 2, 3}, {81, 3, 3}, {0, -0.5, 0}, {0, 0, 0.5}}));
        QCOMPARE(vectors.views[1].sourceDepthMm(), -99.0);
    }

    void resultHasTheSpacingOfItsAxes_data() {
        QTest::addColumn<ProjectionRequest>("request");
        QTest::addColumn<ImageGeometry>("expected");
        const auto row = [](const char* name, const ProjectionRequest& request, const Size3& size, const Vec3& mm,
                            const PerAxis<bool>& known) {
            QTest::newRow(name) << request << ImageGeometry{.size = size, .spacingMm = mm, .spacingKnown = known};
        };
        const CircularGeometry scan{Axis::Z, {0, 60, 120}, {7, 0.5}};
        row("along x", AxisProjectionRequest{Axis::X, {2, 4}}, {5, 9, 1}, {2, 3, 1}, {true, true, false});
        row("a row for each slice", projectionOf({Axis::Y, {30}, {7, 0.5}}), {7, 5, 1}, {0.5, 2, 1},
            {true, true, false});
        row("a cone's square pixels", projectionOf({Axis::Z, {30}, {7, 0.5}, {BeamKind::Cone, 100, 80, {}, 4}}),
            {7, 4, 1}, {0.5, 0.5, 1}, {true, true, false});
        row("angles have no spacing", sinogramRequest(scan, {2, 6}), {7, 3, 1}, {0.5, 1, 1}, {true, false, false});
        row("a stack has that of its slices", stackRequest(scan, {2, 6}), {7, 3, 4}, {0.5, 1, 3}, {true, false, true});
    }

    void resultHasTheSpacingOfItsAxes() {
        QFETCH(const ProjectionRequest, request);
        QTEST(resultGeometry(turned, request), "expected");
    }

    void projectionLiesInTheWorld_data() {
        QTest::addColumn<ProjectionRequest>("request");
        QTest::addColumn<Size3>("size");
        QTest::addColumn<Vec3>("spacingMm");
        QTest::addColumn<Vec3>("firstMm");
        QTest::addColumn<Vec3>("lastMm");
        const auto row = [](const char* name, const ProjectionRequest& request, const Size3& size,
                            const Vec3& spacingMm, const Vec3& firstMm, const Vec3& lastMm) {
            QTest::newRow(name) << request << size << spacingMm << firstMm << lastMm;
        };
        row("along an axis it fills the slab", AxisProjectionRequest{Axis::Z, {2, 6}}, {10, 5, 1}, {1, 2, 12},
            {10, 20, 19.5}, {2, 29, 19.5});
        row("along x", AxisProjectionRequest{Axis::X, {0, 10}}, {1, 5, 9}, {10, 2, 3}, {10, 24.5, 30}, {2, 24.5, 6});
        row("at 0 degrees it is the middle plane", projectionOf({Axis::Z, {0}, {10, 1}}), {10, 9, 1}, {1, 3, 1},
            {6, 20, 30}, {6, 29, 6});
        row("at 90 degrees and off centre", projectionOf({Axis::Z, {90}, {5, 2, 1}}), {5, 9, 1}, {2, 3, 2},
            {0, 24.5, 30}, {8, 24.5, 6});
        // Both beams magnify twice, about an isocentre at (4, 25.5, 15) in the world.
        row("a cone has the isocentre's scale",
            projectionOf({Axis::Z, {0}, {5, 3}, {BeamKind::Cone, 50, 50, {1, 2, 3}, 3}}), {5, 3, 1}, {1.5, 1.5, 1.5},
            {4, 22.5, 16.5}, {4, 28.5, 13.5});
        row("a fan's rows stay the slices", projectionOf({Axis::Z, {0}, {5, 3}, {BeamKind::Fan, 50, 50, {1, 2, 3}}}),
            {5, 9, 1}, {1.5, 3, 1.5}, {4, 22.5, 30}, {4, 28.5, 6});
    }

    void projectionLiesInTheWorld() {
        QFETCH(const ProjectionRequest, request);
        QFETCH(const Vec3, firstMm);
        QFETCH(const Vec3, lastMm);
        const ImageGeometry geometry = projectionInWorld(turned, request);
        QTEST(geometry.size, "size");
        QTEST(geometry.spacingMm, "spacingMm");
        QVERIFY(geometry.positionKnown && near(geometry.originMm, firstMm));
        QVERIFY(near(geometry.indexToWorld(toVec3(geometry.size) - Vec3{1, 1, 1}), lastMm));
    }
};

QTEST_APPLESS_MAIN(GeometryTest)
#include "GeometryTest.moc"
