#include "operations/layers/ProjectOverlay.h"
#include "core/Error.h"
#include "core/cpu/CpuBackend.h"
#include "core/projection/Project.h"
#include "gpu/Cuda.h"
#include "operations/ViewList.h"
#include "operations/scan/ResolvedScan.h"
#include "tests/operations/ParseOptions.h"
#include "tests/support/Volumes.h"

#include <QTest>

#include <numbers>

using namespace raysum;
using namespace raysum::test;

namespace {

constexpr Vec3 baseCenter{100, -40, 250};
constexpr Vec3 blobCenter = baseCenter + Vec3{3, -2, 2.5};
constexpr double sigmaMm = 6;

/// Rodrigues' rotation.
Orientation turnedAbout(const Vec3& axis, double angleDeg) {
    const Vec3 unit = normalized(axis);
    const auto [cos, sin] = rotation(angleDeg);
    Orientation turned;
    for (const Axis each : allAxes) {
        const Vec3 from = unitVector(each);
        turned[each] = cos * from + sin * cross(unit, from) + (1 - cos) * dot(unit, from) * unit;
    }
    return turned;
}

ImageGeometry gridAround(const Vec3& center, const Size3& size, const Vec3& spacingMm, const Orientation& direction) {
    ImageGeometry grid{size, spacingMm, {}, direction, {true, true, true}, true, true};
    grid.originMm = center - grid.indexToWorld(grid.volumeToIndex({}));
    return grid;
}

/// Oblique itself, so that no test passes by mistaking its axes for the world's.
VolumeInfo baseVolume() {
    return {.geometry = gridAround(baseCenter, {14, 12, 9}, {2, 2.5, 3}, turnedAbout({1, 0.3, 0.2}, 20))};
}

std::vector<std::pair<const char*, ImageGeometry>> overlayGrids() {
    const Vec3 center = baseCenter + Vec3{4.3, -1.1, 3.7};
    const auto [x, y, z] = baseVolume().geometry.direction;
    return {
        {"flipped", gridAround(center, {44, 42, 40}, {1.5, 1.5, 1.5}, {-1 * x, -1 * y, z})},
        {"permuted and anisotropic", gridAround(center, {64, 34, 44}, {1, 1.9, 1.4}, {z, x, -1 * y})},
        {"oblique and anisotropic", gridAround(center, {52, 40, 36}, {1.2, 1.6, 1.8}, turnedAbout({2, -3, 1}, 50))}};
}

Volume sampledOn(const ImageGeometry& grid, const std::function<double(const Vec3&)>& field) {
    Volume volume = makeVolume(grid.size, ScalarType::Float32,
                               [&](const Size3& voxel) { return field(grid.indexToWorld(toVec3(voxel))); });
    volume.geometry = grid;
    return volume;
}

double blobAt(const Vec3& worldMm) {
    return std::exp(-dot(worldMm - blobCenter, worldMm - blobCenter) / (2 * sigmaMm * sigmaMm));
}

double rampAt(const Vec3& worldMm) {
    return dot(worldMm - baseCenter, {1, -2, 3}) - 500;
}

/// In the world: a point, a unit direction, and how far the ray counts from that point.
struct WorldRay {
    Vec3 point;
    Vec3 direction;
    Interval mm{-HUGE_VAL, HUGE_VAL};

    [[nodiscard]] double nearestMm() const { return dot(blobCenter - point, direction); }
    [[nodiscard]] double maximum() const {
        return blobAt(point + std::clamp(nearestMm(), mm.low, mm.high) * direction);
    }
    [[nodiscard]] double integral() const {
        const auto erfAt = [&](double end) { return std::erf((end - nearestMm()) / (sigmaMm * std::numbers::sqrt2)); };
        return blobAt(point + nearestMm() * direction) * sigmaMm * std::sqrt(std::numbers::pi / 2) *
               (erfAt(mm.high) - erfAt(mm.low));
    }
};

std::vector<WorldRay> raysAlong(const AxisProjectionRequest& request, const ImageGeometry& base) {
    const auto [u, v] = planeAxes(request.axis);
    const double stepMm = base.spacingMm[request.axis];
    std::vector<WorldRay> rays;
    for (std::int64_t pixel = 0; pixel < base.size[u] * base.size[v]; ++pixel) {
        Size3 voxel;
        voxel[u] = pixel % base.size[u];
        voxel[v] = pixel / base.size[u];
        WorldRay& ray = rays.emplace_back(base.indexToWorld(toVec3(voxel)), base.direction[request.axis]);
        if (request.slab.count() < base.size[request.axis]) {
            ray.mm = {(static_cast<double>(request.slab.begin) - 0.5) * stepMm,
                      (static_cast<double>(request.slab.end) - 0.5) * stepMm};
        }
    }
    return rays;
}

WorldRay rayOfPixel(const ViewGeometry& view, double column, double row, const std::optional<Interval>& depthMm,
                    const ImageGeometry& base) {
    const Vec3 pixel = view.detectorCenter + column * view.u + row * view.v;
    const Vec3 source = view.sourceOrDirection + (view.beam == BeamKind::Fan ? row : 0) * view.v;
    const Vec3 direction = normalized(view.diverges() ? pixel - source : view.sourceOrDirection);
    WorldRay ray{base.indexToWorld(base.volumeToIndex(pixel)), base.directionToWorld(direction)};
    if (depthMm) {
        const auto mmAt = [&](double depth) {
            return (depth - dot(pixel, view.centralRay())) / dot(direction, view.centralRay());
        };
        ray.mm = {mmAt(depthMm->low), mmAt(depthMm->high)};
    }
    return ray;
}

/// For each value of the result, the rays of the slices that are added up in it.
std::vector<std::vector<WorldRay>> raysOf(const ProjectionRequest& request, const ImageGeometry& base) {
    std::vector<std::vector<WorldRay>> all;
    if (const auto* along = std::get_if<AxisProjectionRequest>(&request)) {
        for (const WorldRay& ray : raysAlong(*along, base)) {
            all.push_back({ray});
        }
        return all;
    }
    const auto& rays = std::get<RayProjectionRequest>(request);
    const ProjectionGeometry vectors =
        rays.isCircular() ? rays.circular().vectors(base) : std::get<ProjectionGeometry>(rays.geometry);
    const auto fromMiddle = [](std::int64_t index, std::int64_t count) {
        return static_cast<double>(2 * index - count + 1) / 2;
    };
    const std::int64_t rowStride = rays.layout == RayLayout::Sinogram ? 0 : rays.resultStrides().row;
    all.resize(elementCount(resultShape(base.size, request)));
    for (std::int64_t view = 0; view < rays.viewCount(); ++view) {
        for (std::int64_t row = rays.rows.begin; row < rays.rows.end; ++row) {
            for (std::int64_t column = 0; column < vectors.columnCount; ++column) {
                all[view * rays.resultStrides().view + (row - rays.rows.begin) * rowStride + column].push_back(
                    rayOfPixel(vectors.views[view], fromMiddle(column, vectors.columnCount),
                               fromMiddle(row, vectors.rowCount), rays.depthMm, base));
            }
        }
    }
    return all;
}

ProjectionRequest requestOf(const QString& words) {
    const VolumeInfo base = baseVolume();
    if (words == "list") {
        const Vec3 u{1.2, 1.6, 0};
        const ViewGeometry cone{BeamKind::Cone, baseCenter + Vec3{80, -60, 0}, baseCenter, u, {0, 0, 2}};
        const ViewGeometry other{BeamKind::Cone, baseCenter + Vec3{0, 0, 90}, baseCenter, u, {-1.6, 1.2, 0}};
        return viewListRequest({13, 11, {cone, other}}, base.geometry, {}, Interval{-9, 3});
    }
    const bool isSinogram = words.contains("angles=");
    const ScanSettings settings = parse<ProjectSettings>(isSinogram ? Command::Sinogram : Command::Project, words).scan;
    const ResolvedScan scan = resolveScanFromHeader(settings, base);
    return isSinogram ? scan.sinogramRequest() : scan.projectionRequest();
}

} // namespace

class ProjectOverlayTest : public QObject {
    Q_OBJECT

    std::shared_ptr<Backend> m_backend;

    [[nodiscard]] Array projected(const Volume& overlay, const ProjectionRequest& request, const Reduction& reduction) {
        const Array values = projectOverlay(*m_backend, uploadVolume(*m_backend, overlay, ignoreProgress), baseVolume(),
                                            request, reduction, ignoreProgress)
                                 ->values();
        if (values.shape() != resultShape(baseVolume().size(), request)) {
            throw std::logic_error("the result has another shape than the base's");
        }
        return values;
    }

    static void addRowsForEachGrid(std::initializer_list<const char*> requests) {
        QTest::addColumn<ImageGeometry>("grid");
        QTest::addColumn<QString>("words");
        for (const auto& [name, grid] : overlayGrids()) {
            for (const char* words : requests) {
                QTest::addRow("%s: %s", name, words) << grid << words;
            }
        }
    }

    /// `tolerance` is a share of the largest expected value. Far from the blob a ray may miss the overlay.
    static void compare(const Array& values, const std::vector<double>& expected, double tolerance) {
        const double peak = std::ranges::max(expected);
        QVERIFY(peak > 0.3);
        for (std::int64_t index = 0; index < values.count(); ++index) {
            const double value = std::isnan(values.valueAt(index)) ? 0 : values.valueAt(index);
            QVERIFY2(std::abs(value - expected[index]) <= tolerance * peak,
                     qPrintable(QString("%1 at %2, not %3").arg(value).arg(index).arg(expected[index])));
        }
    }

    static std::vector<double> expectedOf(const ProjectionRequest& request, double (WorldRay::*ofRay)() const,
                                          double factor = 1) {
        std::vector<double> expected;
        for (const std::vector<WorldRay>& rays : raysOf(request, baseVolume().geometry)) {
            double& sum = expected.emplace_back();
            for (const WorldRay& ray : rays) {
                sum += factor * (ray.*ofRay)();
            }
        }
        return expected;
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<bool>("onGpu");
        QTest::newRow("cpu") << false;
        if (!cudaUnavailableReason()) {
            QTest::newRow("cuda") << true;
        }
    }

    void init() {
        QFETCH_GLOBAL(const bool, onGpu);
        m_backend = onGpu ? makeCudaBackend() : std::make_shared<CpuBackend>();
    }

    void integralsAreThoseOfAGaussian_data() {
        addRowsForEachGrid({"axis=x",
                            "axis=y",
                            "axis=z",
                            "axis=x slab=8:13",
                            "axis=y slab=1:5",
                            "axis=z slab=5:6",
                            "angle=37",
                            "angle=110 about=x centre=2.5",
                            "angle=200 depth=-1:8",
                            "angle=25 depth=1:1.5",
                            "angle=65 beam=fan source-distance=90 isocentre=8,5,2",
                            "angle=65 beam=cone source-distance=90 detector-distance=30 depth=-8:1",
                            "angle=40 elevation=25 roll=10 isocentre=4,7,5 depth=0:9",
                            "c-arm=-30,20 beam=cone source-distance=100",
                            "angles=5 slice=6",
                            "angles=5 slab=3:7",
                            "angles=4 slab=0:9",
                            "angles=3 about=y slab=2:7 beam=fan source-distance=90",
                            "angles=3 beam=cone source-distance=90",
                            "angles=3 all",
                            "list"});
    }

    void integralsAreThoseOfAGaussian() {
        QFETCH(const ImageGeometry, grid);
        QFETCH(const QString, words);
        const ProjectionRequest request = requestOf(words);
        // A slab thinner than a step takes a share of a sample that may lie half a step away.
        compare(projected(sampledOn(grid, blobAt), request, {ProjectionMode::Integral}),
                expectedOf(request, &WorldRay::integral), words.endsWith("depth=1:1.5") ? 0.08 : 0.035);
    }

    void maximaAreThoseOfAGaussian_data() {
        addRowsForEachGrid({"axis=x", "axis=z slab=2:8", "angle=37", "angle=65 beam=fan source-distance=90",
                            "angle=40 elevation=25 beam=cone source-distance=90", "angles=5 slice=6",
                            "angles=5 slab=3:7"});
    }

    void maximaAreThoseOfAGaussian() {
        QFETCH(const ImageGeometry, grid);
        QFETCH(const QString, words);
        const ProjectionRequest request = requestOf(words);
        compare(projected(sampledOn(grid, blobAt), request, {ProjectionMode::Max}),
                expectedOf(request, &WorldRay::maximum), 0.045);
    }

    void parallelSumsCountTheOverlaysVoxels_data() { addRowsForEachGrid({"axis=z", "angle=37", "angles=5 slab=3:7"}); }

    void parallelSumsCountTheOverlaysVoxels() {
        QFETCH(const ImageGeometry, grid);
        QFETCH(const QString, words);
        const double pixelMm2 = words == "axis=z" ? 2 * 2.5 : 2 * 3;
        const double voxelMm3 = grid.spacingMm.x * grid.spacingMm.y * grid.spacingMm.z;
        compare(projected(sampledOn(grid, blobAt), requestOf(words), {ProjectionMode::Sum}),
                expectedOf(requestOf(words), &WorldRay::integral, pixelMm2 / voxelMm3), 0.035);
    }

    void slicesOfARampAreExact_data() {
        addRowsForEachGrid({"axis=x slab=3:4", "axis=y slab=11:12", "axis=z slab=4:5", "axis=z slab=0:1",
                            "angle=20 elevation=35 depth=2:2.1 bins=9 rows=9"});
    }

    void slicesOfARampAreExact() {
        QFETCH(const ImageGeometry, grid);
        QFETCH(const QString, words);
        const Array values = projected(sampledOn(grid, rampAt), requestOf(words), {ProjectionMode::Max});
        for (std::int64_t index = 0; const auto& rays : raysOf(requestOf(words), baseVolume().geometry)) {
            const auto& [point, direction, mm] = rays.front();
            QCOMPARE_LE(std::abs(values.valueAt(index++) - rampAt(point + mm.middle() * direction)), 1e-3);
        }
    }

    void sliceThroughVoxelCentersEndsWithTheOverlay() {
        const ImageGeometry part = baseVolume().geometry.cropped({{3, 6}, {2, 9}, {4, 6}});
        for (const std::int64_t z : {3, 4, 5, 6}) {
            const Array values =
                projected(sampledOn(part, rampAt), AxisProjectionRequest{Axis::Z, {z, z + 1}}, {ProjectionMode::Max});
            for (std::int64_t index = 0; index < values.count(); ++index) {
                const Size3 at{index % 14, index / 14, z};
                const bool isInside = at.x >= 3 && at.x < 6 && at.y >= 2 && at.y < 9 && z >= 4 && z < 6;
                const double error = values.valueAt(index) - rampAt(baseVolume().geometry.indexToWorld(toVec3(at)));
                QVERIFY(isInside ? std::abs(error) < 1e-3 : std::isnan(error));
            }
        }
    }

    void thinSlabOfAConeHasNoGaps_data() { addRowsForEachGrid({"angle=45 beam=cone depth=1:1.1 bins=9 rows=9"}); }

    void thinSlabOfAConeHasNoGaps() {
        QFETCH(const ImageGeometry, grid);
        QFETCH(const QString, words);
        const Array values =
            projected(sampledOn(grid, [](const Vec3&) { return 7; }), requestOf(words), {ProjectionMode::Max});
        QCOMPARE(std::ranges::count(values.as<float>(), 7.0F), 81);
    }

    void onTheSameGridWholeVoxelsAreAdded() {
        Volume overlay = constantVolume(baseVolume().size(), ScalarType::UInt8, 3);
        overlay.geometry = baseVolume().geometry;
        const Array sums = projected(overlay, requestOf("axis=y slab=2:7"), {ProjectionMode::Sum});
        QCOMPARE(std::ranges::count(sums.as<std::int64_t>(), 15), 14 * 9);
    }

    void medianOnAnotherGridIsRefused() {
        QVERIFY_THROWS_EXCEPTION(UsageError, (void)projected(sampledOn(overlayGrids().front().second, blobAt),
                                                             requestOf("axis=z"), {ProjectionMode::Median}));
    }
};

QTEST_APPLESS_MAIN(ProjectOverlayTest)
#include "ProjectOverlayTest.moc"
