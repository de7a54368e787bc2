// What reconstruction must do on every back end. The functions whose names start with "large" are too slow for
// compute-sanitizer.

#include "core/compute/BlockPlan.h"
#include "core/compute/HostImage.h"
#include "core/reconstruction/Fbp.h"
#include "core/reconstruction/Sirt.h"
#include "tests/gpu/ProjectorSuite.h"
#include "tests/support/BlobPhantom.h"

#include <numbers>

using namespace raysum;
using namespace raysum::test;
using std::numbers::pi;

namespace {

constexpr Beam fan{BeamKind::Fan, 150, 150};
constexpr Beam cone{BeamKind::Cone, 150, 150};

ScanGeometry withRows(ScanGeometry scan, std::int64_t count, std::optional<IndexRange> slices = std::nullopt) {
    scan.rowCount = count;
    scan.rowPitchMm = scan.detector.pitchMm;
    scan.slices = slices.value_or(IndexRange{0, count});
    return scan;
}

Array noiseScan(const ScanGeometry& scan) {
    return noiseVolume({scan.detector.columnCount, scan.viewCount(), scan.rowCount}, ScalarType::Float32).voxels;
}

/// A copy, so that no kernel can read the other rows.
Sinograms rowsOf(const Array& values, IndexRange rows) {
    Array part({rows.count(), sizeOf(values).y, sizeOf(values).x}, ScalarType::Float32);
    std::copy_n(values.bytes() + rows.begin * (part.byteCount() / rows.count()), part.byteCount(), part.bytes());
    return {std::make_shared<HostImage>(part), rows};
}

double sampleAt(const Array& values, std::int64_t view, double column, double row) {
    const Size3 size = sizeOf(values);
    double sum = 0;
    for (const double x : {std::floor(column), std::floor(column) + 1}) {
        for (const double z : {std::floor(row), std::floor(row) + 1}) {
            if (x >= 0 && x < size.x && z >= 0 && z < size.z) {
                sum += (1 - std::abs(column - x)) * (1 - std::abs(row - z)) *
                       values.as<float>()[(std::llround(z) * size.y + view) * size.x + std::llround(x)];
            }
        }
    }
    return sum;
}

Values backProjected(const Array& values, const ScanGeometry& scan, IndexRange views) {
    const auto [nu, nv, suMm, svMm] = scan.plane;
    const double middle = (scan.rowCount - 1) / 2.0;
    Values volume(nu * nv * scan.slices.count());
    for (std::int64_t view = views.begin; view < views.end; ++view) {
        const double cos = std::cos(scan.anglesDeg[view] * pi / 180);
        const double sin = std::sin(scan.anglesDeg[view] * pi / 180);
        for (std::int64_t voxel = 0; voxel < std::ssize(volume); ++voxel) {
            const auto [slice, pixel] = std::div(voxel, nu * nv);
            const auto [v, u] = std::div(pixel, nu);
            const double uMm = (u - (nu - 1) / 2.0) * suMm - scan.beam.isocenterMm.x;
            const double vMm = (v - (nv - 1) / 2.0) * svMm - scan.beam.isocenterMm.y;
            const double scale = scan.diverges() ? 1 / (1 + (uMm * sin + vMm * cos) / scan.beam.sourceMm) : 1;
            const double column = scan.detector.columnAt((uMm * cos - vMm * sin) * scale * scan.beam.magnification());
            const double height = scan.slices.begin + slice - middle - scan.beam.isocenterMm.z / scan.sliceSpacingMm();
            volume[voxel] +=
                scale * scale * sampleAt(values, view, column, middle + height * (scan.isCone() ? scale : 1));
        }
    }
    return volume;
}

Values inBlocks(const ScanGeometry& scan, std::int64_t step, const std::function<ImagePtr(IndexRange)>& make) {
    Values volume;
    for (const IndexRange& slices : splitRange(scan.slices, step)) {
        std::ranges::copy(asDoubles(make(slices)->values()), std::back_inserter(volume));
    }
    return volume;
}

Values fbpOf(const Array& values, const ScanGeometry& scan, FilterType filter, RowEnds ends, std::int64_t step = 1000) {
    const auto backend = makeBackend();
    const Fbp fbp(scan, filter, ends);
    return inBlocks(scan, step, [&](IndexRange slices) {
        return fbp.reconstruct(*backend, rowsOf(values, scan.rowsFor(slices)), slices, ignoreProgress);
    });
}

} // namespace

class ReconstructionTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addBackendRows(); }
    void init() { skipWithoutBackend(); }

    void interpolatesBetweenPixels_data() {
        QTest::addColumn<ScanGeometry>("scan");
        const auto rows = [](const char* name, const Detector& detector, const SliceGrid& plane,
                             const Beam& beam = {}) {
            const ScanGeometry scan{evenAngles(19, 360), detector, plane, beam};
            QTest::addRow("%s, one slice", name) << withRows(scan, 9, IndexRange{7, 8});
            QTest::addRow("%s, many", name) << withRows(scan, 44, IndexRange{28, 37});
        };
        rows("several tiles, the last ones partial", {151}, {131, 70});
        rows("one pixel and one column", {1}, {1, 1});
        rows("unequal spacings and an axis off centre", {101, 0.7, -3.4}, {37, 67, 1.1, 0.6});
        rows("pixels beyond the detector", {20}, {70, 66});
        rows("columns wider than pixels", {9, 11.5}, {70, 33});
        rows("the finest columns that a stack's tiles take", {120, 0.725}, {66, 35});
        rows("the finest columns that a slice's tiles take", {300, 0.36}, {66, 65});
        rows("pixels of many columns", {900, 0.05}, {37, 19});
        rows("a detector that sees nothing", {40, 1, 1e15}, {37, 19});
        rows("nor from the other side", {40, 1, -1e15}, {37, 19});
        rows("a fan", {90, 2, 2.7}, {50, 41}, fan);
        rows("a cone", {90, 2, 2.7}, {50, 41}, cone);
        rows("a cone that misses the corners", {30, 2}, {50, 41}, cone);
        rows("a wide cone", {150, 2}, {50, 41}, {BeamKind::Cone, 60, 60});
        rows("a source beside the corners", {150, 2}, {50, 41}, {BeamKind::Cone, 40, 40});
        rows("a cone about another point", {90, 2}, {33, 41}, {BeamKind::Cone, 150, 150, {5, -3, 2.5}});
        QTest::newRow("more views than a kernel prepares at once")
            << withRows({evenAngles(300, 180), {30}, {20, 18}}, 35);
        QTest::newRow("as many of a cone") << withRows({evenAngles(300, 360), {30, 2}, {20, 18}, cone}, 35);
    }

    void interpolatesBetweenPixels() {
        QFETCH(const ScanGeometry, scan);
        const Array values = noiseScan(scan);
        const auto backend = makeBackend();
        for (const IndexRange views : {scan.views(), IndexRange{5, 11}, IndexRange{3, 3}}) {
            const auto make = [&](IndexRange slices) {
                return backend->reconstructor().backProject(rowsOf(values, scan.rowsFor(slices)), scan, slices, views,
                                                            ignoreProgress);
            };
            const Values volume = inBlocks(scan, 100, make);
            QCOMPARE_LE(errorOfPeak(volume, backProjected(values, scan, views)), 3e-5);
            QCOMPARE(inBlocks(scan, 7, make), volume);
        }
    }

    void filtersAnImpulse_data() {
        QTest::addColumn<FilterType>("filter");
        QTest::addColumn<Values>("expected");
        QTest::newRow("ramp") << FilterType::Ramp << Values{pi / 4, -1 / pi, 0, -1 / (9 * pi)};
        QTest::newRow("Shepp and Logan's 2 / (pi (1 - 4 n^2))")
            << FilterType::SheppLogan << Values{2 / pi, -2 / (3 * pi), -2 / (15 * pi), -2 / (35 * pi)};
        QTest::newRow("Hann is the ramp under 1 2 1")
            << FilterType::Hann
            << Values{pi / 8 - 1 / (2 * pi), pi / 16 - 1 / (2 * pi), -10 / (36 * pi), -1 / (18 * pi)};
        QTest::newRow("none spreads it over the slice") << FilterType::None << Values{0.125, 0, 0, 0};
    }

    void filtersAnImpulse() {
        QFETCH(const FilterType, filter);
        QFETCH(const Values, expected);
        Array impulse({1, 256}, ScalarType::Float32);
        std::ranges::fill(impulse.as<float>(), 0);
        impulse.as<float>()[0] = 1;
        const Fbp fbp({{0}, {256}, {8, 8}}, filter, RowEnds::Zero);
        const Values row =
            asDoubles(fbp.filter(*makeBackend(), rowsOf(impulse, {0, 1}), ignoreProgress).values->values());
        QCOMPARE_LE(errorOfPeak(std::span(row).first(4), expected), 1e-6);
        QVERIFY2(std::abs(row.back()) < 1e-4, "one end wraps around to the other");
    }

    void filtersRowsOfAnyWidth() {
        for (const int width : {1, 2, 1024, 1025, 2500}) {
            const ScanGeometry scan = withRows({{0, 60, 120}, {width}, {1, 1}}, 2);
            const Array values = noiseScan(scan);
            Values expected(values.count());
            for (std::int64_t ray = 0; ray < values.count(); ++ray) {
                const float* line = &values.as<float>()[ray / width * width];
                expected[ray] = line[ray % width] * pi / 12;
                for (std::int64_t column = (ray % width + 1) % 2; column < width; column += 2) {
                    const auto distance = static_cast<double>(column - ray % width);
                    expected[ray] -= line[column] / (3 * pi * distance * distance);
                }
            }
            const Fbp fbp(scan, FilterType::Ramp, RowEnds::Zero);
            const Sinograms filtered = fbp.filter(*makeBackend(), rowsOf(values, {0, 2}), ignoreProgress);
            QCOMPARE_LE(errorOfPeak(asDoubles(filtered.values->values()), expected), 3e-6);
        }
    }

    void continuedRowsHaveNoEdges() {
        const ScanGeometry scan{evenAngles(20, 180), {40, 1, 3.2}, {40, 40}};
        Array level({20, 40}, ScalarType::Float32);
        std::ranges::fill(level.as<float>(), 7);
        const auto largest = [&](RowEnds ends) {
            return std::abs(std::ranges::max(fbpOf(level, scan, FilterType::SheppLogan, ends), {},
                                             [](double value) { return std::abs(value); }));
        };
        QCOMPARE_LE(largest(RowEnds::Continued), 1e-5);
        QCOMPARE_GE(largest(RowEnds::Zero), 0.2);
    }

    void givesTheValuesBack_data() {
        QTest::addColumn<ScanGeometry>("scan");
        QTest::addColumn<FilterType>("filter");
        const SliceGrid square{64, 64};
        const auto row = [](const QString& name, const ScanGeometry& scan, FilterType filter = FilterType::Ramp) {
            QTest::newRow(qPrintable(name)) << scan << filter;
        };
        for (const int spanDeg : {180, 270, 360, -180}) {
            row(QString("from %1 degrees").arg(spanDeg), withRows({evenAngles(100, spanDeg), {92}, square}, 5));
        }
        const Values half = evenAngles(90, 180);
        row("Shepp-Logan", {half, {181, 0.5}, square}, FilterType::SheppLogan);
        row("Hann", {half, {362, 0.25}, square}, FilterType::Hann);
        row("any spacing, pitch and centre", {half, {150, 0.7, 4.3}, {50, 81, 1.3, 0.8}});
        Values uneven = evenAngles(120, 180);
        std::ranges::transform(uneven, uneven.begin(), [](double deg) { return (deg + deg * deg / 90) / 3; });
        row("uneven angles", {uneven, {92}, square});
        row("an offset scan", {evenAngles(200, 360), {56, 1, -17.3}, square});
        for (const int spanDeg : {360, -360, 220, -220, 300}) {
            row(QString("a fan over %1 degrees").arg(spanDeg), {evenAngles(150, spanDeg), {100, 2, 0.6}, square, fan});
        }
        row("an offset fan", {evenAngles(200, 360), {60, 2, 18.4}, square, fan});
        row("a fan about another point",
            {evenAngles(150, 360), {120, 2}, square, {BeamKind::Fan, 150, 150, {4, -6, 0}}});
        row("a cone", withRows({evenAngles(120, 360), {100, 2}, square, cone}, 24, IndexRange{8, 16}));
        row("a short scan of a cone", withRows({evenAngles(120, 220), {100, 2}, square, cone}, 24, IndexRange{10, 15}));
    }

    void givesTheValuesBack() {
        QFETCH(const ScanGeometry, scan);
        QFETCH(const FilterType, filter);
        const Array values = blobScan(scan);
        for (const RowEnds ends : {RowEnds::Zero, RowEnds::Continued}) {
            const Values volume = fbpOf(values, scan, filter, ends);
            QCOMPARE_LE(errorOfPeak(volume, blobVolume(scan)), 0.02);
            QCOMPARE(fbpOf(values, scan, filter, ends, 3), volume);
        }
    }

    void undoesTheProjector() {
        const ScanGeometry scan{evenAngles(90, 180), {140, 0.7, -2.5}, {50, 81, 1.3, 0.8}};
        const Values truth = blobVolume(scan);
        const Volume volume = withSpacing(
            makeVolume({50, 81, 1}, ScalarType::Float32, [&](const Size3& at) { return truth[at.y * 50 + at.x]; }),
            {1.3, 0.8, 1});
        const auto request =
            sinogramRequest({Axis::Z, scan.anglesDeg, scan.detector}, {0, 1}, {ProjectionMode::Integral});
        const Array sinogram = makeProjector(volume).project(request, ignoreProgress)->values();
        QCOMPARE_LE(errorOfPeak(fbpOf(sinogram, scan, FilterType::Ramp, RowEnds::Zero), truth), 0.03);
    }

    void sirtConverges_data() {
        QTest::addColumn<ScanGeometry>("scan");
        const SliceGrid plane{31, 29, 2, 2};
        QTest::newRow("one slice") << withRows({evenAngles(20, 180), {45, 2, 1.3}, plane}, 1);
        QTest::newRow("parallel rays") << withRows({evenAngles(20, 180), {45, 2}, plane}, 5);
        QTest::newRow("a fan") << withRows({evenAngles(25, 360), {45, 4, -0.8}, plane, fan}, 2);
        ScanGeometry ofCone = withRows({evenAngles(25, 360), {45, 4}, plane, cone}, 22);
        QTest::newRow("a cone") << ofCone;
        ofCone.rowPitchMm = 4.5;
        QTest::newRow("a cone with oblong pixels") << ofCone;
    }

    void sirtConverges() {
        QFETCH(const ScanGeometry, scan);
        const auto backend = makeBackend();
        Sirt sirt(*backend, scan, rowsOf(blobScan(scan), scan.slices), true, ignoreProgress);
        QCOMPARE(sirt.norms().relative(), 1);
        for (double before = 1; sirt.iterationCount() < 40; before = sirt.norms().relative()) {
            sirt.iterate(ignoreProgress);
            QCOMPARE_LT(sirt.norms().relative(), before);
        }
        QCOMPARE_LE(sirt.norms().relative(), 0.04);
        const Values volume = asDoubles(sirt.estimate()->values());
        QCOMPARE(std::ranges::min(volume), 0);
        QCOMPARE_LE(errorOfPeak(volume, blobVolume(scan)), 0.15);
    }

    void largeSinogramReportsProgressAndCanBeCancelled() {
        ScanGeometry scan{evenAngles(9000, 180), {1000}, {1500, 1500}};
        Array ones({9000, 1000}, ScalarType::Float32);
        std::ranges::fill(ones.as<float>(), 1);
        const auto backend = makeBackend();
        const auto backProject = [&](const Progress& progress) {
            return backend->reconstructor().backProject(rowsOf(ones, {0, 1}), scan, {0, 1}, scan.views(), progress);
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, backProject([](double) { throw Cancelled(); }));
        scan.plane = {3, 2};
        QCOMPARE(asDoubles(backProject(ignoreProgress)->values()), Values(6, 9000));
    }
};

QTEST_APPLESS_MAIN(ReconstructionTest)
#include "ReconstructionTest.moc"
