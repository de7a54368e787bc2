// What every back end must do for the sinogram stack of a cone that turns about z, which on a GPU has its own kernel.

#include "tests/gpu/ProjectorSuite.h"
#include "tests/support/BeamReference.h"

using namespace raysum;
using namespace raysum::test;

namespace {

constexpr std::int64_t rowCount = 75;
constexpr std::int64_t columnCount = 61;

/// The rays lie about `pitchMm` apart at the isocentre.
RayProjectionRequest scan(const Volume& volume, int viewCount, Interval rangeDeg, double pitchMm,
                          IndexRange rows = {0, rowCount}) {
    const Beam cone{BeamKind::Cone, 400, 200, {1.3, -2.1, 0.7}, rowCount};
    const CircularGeometry circle{Axis::Z, evenAnglesDeg(viewCount, rangeDeg), {columnCount, 1.5 * pitchMm, 0.3}, cone};
    return withVectors(volume, stackRequest(circle, rows, {ProjectionMode::Integral, 3}));
}

std::vector<ViewGeometry>& viewsOf(RayProjectionRequest& request) {
    return std::get<ProjectionGeometry>(request.geometry).views;
}

Values referenceStack(const Volume& volume, RayProjectionRequest stack) {
    const std::vector<ViewGeometry> views = viewsOf(stack);
    const auto [viewStride, rowStride] = stack.resultStrides();
    Values values(stack.rows.count() * rowStride);
    for (std::int64_t view = 0; view < std::ssize(views); ++view) {
        viewsOf(stack) = {views[view]};
        const Values projection = referenceVectorView(volume, stack);
        for (std::int64_t row = 0; row < stack.rows.count(); ++row) {
            std::copy_n(projection.begin() + row * columnCount, columnCount,
                        values.begin() + row * rowStride + view * viewStride);
        }
    }
    return values;
}

} // namespace

class ProjectorConeScanTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addBackendRows(); }
    void init() { skipWithoutBackend(); }

    void stackMeetsTheReference_data() {
        QTest::addColumn<Volume>("volume");
        QTest::addColumn<RayProjectionRequest>("request");
        const Volume noise = withSpacing(noiseVolume({47, 39, 50}, ScalarType::Float32), {1, 1.1, 0.9});
        QTest::newRow("across the diagonal") << noise << scan(noise, 19, {38, 57}, 0.9);
        QTest::newRow("rays that all step along y") << noise << scan(noise, 16, {-16, 16}, 0.9);
        QTest::newRow("rays that all step along x") << noise << scan(noise, 16, {74, 106}, 0.9);
        QTest::newRow("a full turn") << noise << scan(noise, 36, {0, 360}, 0.9);
        QTest::newRow("rays that crowd") << noise << scan(noise, 16, {10, 100}, 0.2);
        QTest::newRow("rays that skip voxels or miss") << noise << scan(noise, 16, {10, 100}, 1.9);
        QTest::newRow("some of the rows") << noise << scan(noise, 16, {10, 100}, 0.6, {29, 66});
        QTest::newRow("missing values") << withMissing(noise) << scan(noise, 16, {10, 100}, 0.9);

        RayProjectionRequest flipped = scan(noise, 16, {10, 100}, 0.9);
        for (ViewGeometry& view : viewsOf(flipped)) {
            view.v = -1.0 * view.v;
        }
        QTest::newRow("rows that run down") << noise << flipped;

        const Volume large = noiseVolume({170, 150, 140}, ScalarType::Int16);
        RayProjectionRequest withGap = scan(large, 96, {0, 192}, 1.9);
        viewsOf(withGap).erase(viewsOf(withGap).begin() + 5, viewsOf(withGap).begin() + 85);
        QTest::newRow("long rays, and a gap in the angles") << large << withGap;
        for (const ScalarType type : allVoxelTypes) {
            const Volume volume = withRescale(noiseVolume(oddSize, type), {0.5, -20});
            QTest::addRow("type %d", static_cast<int>(type)) << volume << scan(volume, 16, {200, 280}, 0.5, {25, 45});
        }
    }

    void stackMeetsTheReference() {
        QFETCH(const Volume, volume);
        QFETCH(const RayProjectionRequest, request);
        const Values expected = referenceStack(volume, request);
        QCOMPARE_GT(std::ranges::count_if(expected, [](double value) { return value != 0; }), 100);
        QCOMPARE_LE(errorOfPeak(project(volume, request), expected), rayTolerance);
    }

    void someRowsHaveTheBitsOfTheWhole() {
        const Volume volume = noiseVolume({150, 133, 47}, ScalarType::Int16);
        const Projector projector = makeProjector(volume);
        const Values whole = project(projector, scan(volume, 40, {20, 70}, 0.8));
        const Values part = project(projector, scan(volume, 40, {20, 70}, 0.8, {35, 50}));
        QVERIFY(std::ranges::equal(part, std::span(whole).subspan(columnCount * 40 * 35, part.size())));
    }
};

QTEST_APPLESS_MAIN(ProjectorConeScanTest)
#include "ProjectorConeScanTest.moc"
