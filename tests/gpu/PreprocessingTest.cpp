// From stored values to line integrals, on every back end.

#include "core/compute/HostImage.h"
#include "core/reconstruction/Reconstructor.h"
#include "tests/gpu/ProjectorSuite.h"
#include "tests/support/BlobPhantom.h"

#include <numeric>

using namespace raysum;
using namespace raysum::test;

namespace {

const double none = std::nan("");

Array filledWith(const Size3& size, ScalarType type, const Values& values) {
    return makeVolume(size, type, [&](const Size3& at) { return values.at((at.z * size.y + at.y) * size.x + at.x); })
        .voxels;
}

Sinograms allRowsOf(const Array& values, std::int64_t firstRow = 0) {
    return {std::make_shared<HostImage>(values), {firstRow, firstRow + sizeOf(values).z}};
}

Values valuesOf(const Sinograms& sinograms) {
    return asDoubles(sinograms.values->values());
}

} // namespace

class PreprocessingTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addBackendRows(); }
    void init() { skipWithoutBackend(); }

    void takesCountsToAttenuation() {
        const auto flatAt = [](const Size3& at) { return 30000.0 + 500 * at.y + 7 * at.x; };
        const auto darkAt = [](const Size3& at) { return 100.0 + at.y + at.x % 5; };
        const FlatFieldCorrection correction{.rescale = {2, 10},
                                             .takesLogarithm = true,
                                             .flat = makeVolume({300, 6, 1}, ScalarType::Float32, flatAt).voxels,
                                             .dark = makeVolume({300, 6, 1}, ScalarType::Float32, darkAt).voxels,
                                             .air = {1, 0.5, 2}};
        const auto storedAt = [](const Size3& at) { return 1000.0 + 31 * at.x + 700 * at.y + 90 * at.z; };
        const Volume expected = makeVolume({300, 3, 2}, ScalarType::Float64, [&](const Size3& at) {
            const Size3 pixel{at.x, at.z + 3, 0};
            const double counts = 2 * storedAt({at.x, at.y, at.z + 1}) + 10 - darkAt(pixel);
            return -std::log(counts / (flatAt(pixel) - darkAt(pixel)) / correction.air[at.y]);
        });
        for (const ScalarType type :
             {ScalarType::UInt16, ScalarType::Int32, ScalarType::Float32, ScalarType::Float64}) {
            const Sinograms stored = allRowsOf(makeVolume({300, 3, 4}, type, storedAt).voxels, 2);
            QCOMPARE_LE(errorOfPeak(valuesOf(makeBackend()->reconstructor().correct(stored, {3, 5}, correction)),
                                    asDoubles(expected.voxels)),
                        1e-6);
        }
    }

    void fillsGaps_data() {
        QTest::addColumn<Values>("stored");
        QTest::addColumn<bool>("fills");
        QTest::addColumn<Values>("expected");
        QTest::newRow("linearly") << Values{1, none, HUGE_VAL, none, 5} << true << Values{1, 2, 3, 4, 5};
        QTest::newRow("at the ends") << Values{none, none, 3, 4, none} << true << Values{3, 3, 3, 4, 4};
        QTest::newRow("two of them") << Values{0, none, 2, none, 8} << true << Values{0, 1, 2, 5, 8};
        QTest::newRow("a whole line, from the rows beside it") << Values(5, none) << true << Values{15, 15, 20, 15, 15};
        QTest::newRow("or with 0") << Values{1, none, HUGE_VAL, 4, 5} << false << Values{1, 0, 0, 4, 5};
    }

    void fillsGaps() {
        QFETCH(const Values, stored);
        QFETCH(const bool, fills);
        QFETCH(const Values, expected);
        Values rows{10, 10, none, 10, 10};
        rows.insert(rows.end(), stored.begin(), stored.end());
        rows.resize(15, 20);
        const Sinograms sinograms = allRowsOf(filledWith({5, 1, 3}, ScalarType::Float32, rows));
        QCOMPARE(valuesOf(makeBackend()->reconstructor().correct(sinograms, {1, 2}, {.fillsGaps = fills})), expected);
    }

    void deadPixelsAndOpaqueOnesAreGaps() {
        const FlatFieldCorrection correction{.takesLogarithm = true,
                                             .flat = filledWith({5, 1, 1}, ScalarType::Float32, {110, 10, 5, 110, 110}),
                                             .dark = filledWith({5, 1, 1}, ScalarType::Float32, Values(5, 10))};
        const Sinograms stored = allRowsOf(filledWith({5, 1, 1}, ScalarType::UInt8, {60, 10, 2, 9, 60}));
        QCOMPARE_LE(errorOfPeak(valuesOf(makeBackend()->reconstructor().correct(stored, {0, 1}, correction)),
                                Values(5, std::log(2))),
                    1e-6);
    }

    void ringRemovalIsAMedianOfRanks_data() {
        QTest::addColumn<Size3>("size");
        QTest::addColumn<int>("width");
        QTest::newRow("the narrowest") << Size3{37, 50, 3} << 5;
        QTest::newRow("the widest") << Size3{70, 300, 1} << 21;
        QTest::newRow("wider than the detector") << Size3{2, 9, 2} << 5;
        QTest::newRow("two runs of views") << Size3{6, 4099, 2} << 5;
    }

    void ringRemovalIsAMedianOfRanks() {
        QFETCH(const Size3, size);
        QFETCH(const int, width);
        const Values noise = asDoubles(noiseVolume(size, ScalarType::UInt8).voxels); // With many ties.
        Values expected(noise.size());
        const std::int64_t run = RingRemoval::viewsPerRun(size.y);
        for (std::int64_t line = 0; line < size.y * size.z; line += std::min(run, size.y - line % size.y)) {
            const auto order = [&](std::int64_t column) {
                std::vector<std::int64_t> rays(std::min(run, size.y - line % size.y));
                std::ranges::generate(rays, [&, view = line]() mutable { return view++ * size.x + column; });
                std::ranges::stable_sort(rays, {}, [&](std::int64_t ray) { return noise[ray]; });
                return rays;
            };
            for (std::int64_t column = 0; column < size.x; ++column) {
                std::vector<std::vector<std::int64_t>> near;
                for (std::int64_t other = column - width / 2; other <= column + width / 2; ++other) {
                    near.push_back(order(RingRemoval::mirrored(other, size.x)));
                }
                for (std::size_t rank = 0; rank < near.front().size(); ++rank) {
                    Values window(width);
                    std::ranges::transform(near, window.begin(), [&](const auto& rays) { return noise[rays[rank]]; });
                    std::ranges::sort(window);
                    expected[near[width / 2][rank]] = window[width / 2];
                }
            }
        }
        const Sinograms given = allRowsOf(filledWith(size, ScalarType::Float32, noise));
        QCOMPARE(valuesOf(makeBackend()->reconstructor().removeRings(given, {width}, ignoreProgress)), expected);
    }

    void stripesGoAndTheSampleStays() {
        const Array clean = blobScan({evenAngles(120, 180), {90}});
        Array striped = blobScan({evenAngles(120, 180), {90}});
        for (std::int64_t ray = 0; float& value : striped.as<float>()) {
            const std::int64_t column = ray++ % 90;
            value += column == 40 ? 30.0F : (column == 57 || column == 58 ? -20.0F : 0);
        }
        const auto errorOf = [&](const Array& values) {
            const Sinograms mended = makeBackend()->reconstructor().removeRings(
                allRowsOf(values), RingRemoval::forDetector(90), ignoreProgress);
            return errorOfPeak(valuesOf(mended), asDoubles(clean));
        };
        QCOMPARE_GE(errorOfPeak(asDoubles(striped), asDoubles(clean)), 0.9);
        QCOMPARE_LE(errorOf(striped), 0.2);
        QCOMPARE_LE(errorOf(clean), 0.1);
    }

    void straightensATiltedAxis() {
        const ScanGeometry scan{evenAngles(5, 180), {80, 1, 4.5}, {}, {}, 70, 0.8};
        const Values upright = asDoubles(blobScan(scan));
        for (const double tiltDeg : {6.0, -11.0}) {
            const AxisTilt tilt(scan, tiltDeg);
            const IndexRange rows{28, 33};
            const auto backend = makeBackend();
            const Sinograms some =
                backend->reconstructor().correct(allRowsOf(blobScan(scan, tiltDeg)), tilt.rowsFor(rows), {});
            const Values turned = valuesOf(backend->reconstructor().correctTilt(some, rows, tilt));
            QCOMPARE_LE(errorOfPeak(turned, std::span(upright).subspan(rows.begin * 5 * 80, turned.size())), 0.015);
        }
    }
};

QTEST_APPLESS_MAIN(PreprocessingTest)
#include "PreprocessingTest.moc"
