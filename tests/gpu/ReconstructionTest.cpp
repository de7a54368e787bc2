// What reconstruction must do on every back end. The functions whose names start with "large" are too slow for
// compute-sanitizer.

#include "core/compute/HostImage.h"
#include "core/reconstruction/Fbp.h"
#include "tests/gpu/ProjectorSuite.h"
#include "tests/support/BlobPhantom.h"

#include <numbers>

using namespace raysum;
using namespace raysum::test;

namespace {

IndexRange allRows(const FbpParameters& job) {
    return {0, std::ssize(job.anglesDeg)};
}

Array noiseSinogram(const FbpParameters& job) {
    Array sinogram({allRows(job).count(), job.detector.columnCount}, ScalarType::Float32);
    const Volume noise = noiseVolume({sinogram.count(), 1, 1}, ScalarType::Float32);
    std::ranges::copy(noise.voxels.as<float>(), sinogram.as<float>().begin());
    return sinogram;
}

Values backProjected(const Array& sinogram, const FbpParameters& job, IndexRange rows) {
    const auto [nu, nv, suMm, svMm] = job.plane;
    const std::int64_t columnCount = job.detector.columnCount;
    Values slice(nu * nv);
    for (std::int64_t row = rows.begin; row < rows.end; ++row) {
        const double radians = job.anglesDeg[row] * std::numbers::pi / 180;
        for (std::int64_t pixel = 0; pixel < nu * nv; ++pixel) {
            const auto [v, u] = std::div(pixel, nu);
            const double position = job.detector.columnAt((u - (nu - 1) / 2.0) * suMm * std::cos(radians) -
                                                          (v - (nv - 1) / 2.0) * svMm * std::sin(radians));
            for (const double column : {std::floor(position), std::floor(position) + 1}) {
                if (column >= 0 && column < columnCount) {
                    slice[pixel] +=
                        (1 - std::abs(position - column)) * sinogram.valueAt(row * columnCount + std::llround(column));
                }
            }
        }
    }
    return slice;
}

Values backProject(const Array& sinogram, const FbpParameters& job, IndexRange rows) {
    return asDoubles(makeBackend()->backProject(HostImage(sinogram), job, rows, ignoreProgress)->values());
}

} // namespace

class ReconstructionTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addBackendRows(); }
    void init() { skipWithoutBackend(); }

    void takesAnUploadedSinogram() {
        // More than one of the rows in which an upload is sent, and a rest.
        const FbpParameters job{evenAngles(151, 180), {131}, {70, 33}};
        const Array sinogram = noiseSinogram(job);
        const auto backend = makeBackend();
        const ImagePtr uploaded = backend->upload(sinogram, ignoreProgress);
        QCOMPARE(uploaded->memory(), backend->kind() == BackendKind::Cuda ? MemorySpace::Device : MemorySpace::Host);
        QCOMPARE(asDoubles(uploaded->values()), asDoubles(sinogram));
        for (const IndexRange rows : {allRows(job), IndexRange{5, 11}}) {
            const ImagePtr slice = backend->backProject(*uploaded, job, rows, ignoreProgress);
            QCOMPARE(slice->shape(), Shape({33, 70}));
            QCOMPARE(slice->memory(), uploaded->memory());
            QCOMPARE(asDoubles(slice->values()), backProject(sinogram, job, rows));
        }
    }

    void interpolatesBetweenColumns_data() {
        QTest::addColumn<FbpParameters>("job");
        const auto row = [](const char* name, const Detector& detector, const SliceGrid& plane) {
            QTest::newRow(name) << FbpParameters{evenAngles(72, 360), detector, plane};
        };
        row("several tiles, the last ones partial", {151}, {131, 70});
        row("one pixel and one column", {1}, {1, 1});
        row("unequal spacings and an axis off centre", {101, 0.7, -3.4}, {37, 67, 1.1, 0.6});
        row("pixels beyond the detector", {20}, {70, 66});
        row("columns wider than pixels", {9, 11.5}, {70, 33});
        row("the finest columns that tiles take", {300, 0.36}, {66, 65});
        row("pixels of many columns", {900, 0.05}, {37, 19});
        row("a detector that sees nothing", {40, 1, 1e15}, {37, 19});
        row("nor from the other side", {40, 1, -1e15}, {37, 19});
    }

    void interpolatesBetweenColumns() {
        QFETCH(const FbpParameters, job);
        const Array sinogram = noiseSinogram(job);
        for (const IndexRange rows : {allRows(job), IndexRange{5, 11}, IndexRange{3, 3}}) {
            const Values slice = backProject(sinogram, job, rows);
            QCOMPARE_LE(errorOfPeak(slice, backProjected(sinogram, job, rows)), 2e-5);
            QCOMPARE(backProject(sinogram, job, rows), slice);
        }
    }

    void givesTheValuesBack_data() {
        QTest::addColumn<FbpParameters>("job");
        const SliceGrid square{64, 64};
        for (const int spanDeg : {180, 270, 360, -180}) {
            QTest::addRow("from %d degrees", spanDeg) << FbpParameters{evenAngles(100, spanDeg), {92}, square};
        }
        const Values half = evenAngles(90, 180);
        QTest::newRow("Shepp-Logan") << FbpParameters{half, {181, 0.5}, square, FilterType::SheppLogan};
        QTest::newRow("Hann") << FbpParameters{half, {362, 0.25}, square, FilterType::Hann};
        QTest::newRow("any spacing, pitch and centre") << FbpParameters{half, {150, 0.7, 4.3}, {50, 81, 1.3, 0.8}};
        Values uneven = evenAngles(120, 180);
        std::ranges::transform(uneven, uneven.begin(), [](double deg) { return (deg + deg * deg / 90) / 3; });
        QTest::newRow("uneven angles") << FbpParameters{uneven, {92}, square};
    }

    void givesTheValuesBack() {
        QFETCH(const FbpParameters, job);
        const Values slice = backProject(filtered(blobSinogram(job), job), job, allRows(job));
        QCOMPARE_LE(errorOfPeak(slice, blobSlice(job.plane)), 0.015);
    }

    void undoesTheProjector() {
        const FbpParameters job{evenAngles(90, 180), {140, 0.7, -2.5}, {50, 81, 1.3, 0.8}};
        const Values truth = blobSlice(job.plane);
        const Volume volume = withSpacing(
            makeVolume({50, 81, 1}, ScalarType::Float32, [&](const Size3& at) { return truth[at.y * 50 + at.x]; }),
            {1.3, 0.8, 1});
        const auto request = sinogramRequest({Axis::Z, job.anglesDeg, job.detector}, {0, 1});
        const Array sinogram = makeProjector(volume).project(request, ignoreProgress)->values();
        QCOMPARE_LE(errorOfPeak(backProject(filtered(sinogram, job), job, allRows(job)), truth), 0.03);
    }

    void largeSinogramReportsProgressAndCanBeCancelled() {
        const FbpParameters job{evenAngles(9000, 180), {1000}, {1500, 1500}};
        Array ones({9000, 1000}, ScalarType::Float32);
        std::ranges::fill(ones.as<float>(), 1);
        const auto backend = makeBackend();
        QVERIFY_THROWS_EXCEPTION(Cancelled, std::ignore = backend->backProject(HostImage(ones), job, allRows(job),
                                                                               [](double) { throw Cancelled(); }));
        const FbpParameters small{job.anglesDeg, job.detector, {3, 2}};
        QCOMPARE(asDoubles(backend->backProject(HostImage(ones), small, allRows(job), ignoreProgress)->values()),
                 Values(6, 9000));
    }
};

QTEST_APPLESS_MAIN(ReconstructionTest)
#include "ReconstructionTest.moc"
