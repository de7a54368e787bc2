// Each test runs once for each back end. The answers come from a plain loop over the voxels, or from arithmetic.

#include <tbb/global_control.h>

#include "core/Error.h"
#include "core/statistics/RayVariance.h"
#include "tests/gpu/ProjectorSuite.h"

#include <cmath>

using namespace raysum;
using namespace raysum::test;

namespace {

using Counts = std::vector<std::int64_t>;

Size3 voxelAt(const Size3& size, std::int64_t index) {
    return {index % size.x, index / size.x % size.y, index / size.x / size.y};
}

double realAt(const Volume& volume, std::int64_t index) {
    return volume.rescale.slope * volume.voxels.valueAt(index) + volume.rescale.intercept;
}

bool isSelected(const Volume& volume, const Selection& selection, std::int64_t index) {
    const Size3 size = volume.size();
    const Size3 at = voxelAt(size, index);
    const Box box = selection.box.value_or(wholeBox(size));
    const ObliqueSlab slab = selection.slab.value_or(ObliqueSlab());
    double depthMm = 0;
    for (const Axis axis : allAxes) {
        if (at[axis] < box[axis].begin || at[axis] >= box[axis].end) {
            return false;
        }
        depthMm +=
            slab.normal[axis] * volume.spacingMm()[axis] * static_cast<double>(2 * at[axis] - size[axis] + 1) / 2;
    }
    const double value = realAt(volume, index);
    const double mark = selection.mask ? realAt(*selection.mask, index) : 1;
    const double stored = volume.voxels.valueAt(index);
    if (volume.padding && stored >= volume.padding->low && stored <= volume.padding->high) {
        return false;
    }
    return value > selection.above.value_or(-HUGE_VAL) && value < selection.below.value_or(HUGE_VAL) && mark > 0 &&
           std::isfinite(mark) && depthMm >= slab.mm.low - 1e-12 && depthMm <= slab.mm.high + 1e-12;
}

Counts referenceList(const Volume& volume, const Selection& selection) {
    Counts list;
    for (std::int64_t index = 0; index < volume.voxels.count(); ++index) {
        if (isSelected(volume, selection, index)) {
            list.push_back(index);
        }
    }
    return list;
}

/// Count, sum, mean, variance, min, max, centroid and volume; NaN where undefined.
Values resultsOf(const Statistics& found) {
    const auto [low, high] = found.range.value_or(Interval{NAN, NAN});
    const auto [x, y, z] = found.centroid.value_or(Vec3{NAN, NAN, NAN});
    const auto count = static_cast<double>(found.count);
    return {count, found.sum, found.mean.value_or(NAN), found.variance.value_or(NAN), low, high, x,
            y,     z,         found.volumeMm3};
}

Values referenceResults(const Volume& volume, const Counts& list) {
    const auto count = static_cast<double>(list.size());
    long double sum = 0;
    Interval range{NAN, NAN};
    Vec3 places;
    for (const std::int64_t index : list) {
        sum += realAt(volume, index);
        range = {std::fmin(range.low, realAt(volume, index)), std::fmax(range.high, realAt(volume, index))};
        for (const Axis axis : allAxes) {
            places[axis] += static_cast<double>(voxelAt(volume.size(), index)[axis]);
        }
    }
    long double squares = 0;
    for (const std::int64_t index : list) {
        squares += (realAt(volume, index) - sum / count) * (realAt(volume, index) - sum / count);
    }
    const auto [x, y, z] = volume.spacingMm();
    const double variance = count > 1 ? static_cast<double>(squares) / (count - 1) : NAN;
    return resultsOf({std::ssize(list), static_cast<double>(sum), static_cast<double>(sum / count), variance, range,
                      (1 / count) * places, count * x * y * z});
}

Counts referenceCounts(const Volume& volume, const Counts& list, const Values& edges) {
    Counts counts(edges.size() - 1);
    for (const std::int64_t index : list) {
        if (const double value = realAt(volume, index); value >= edges.front() && value <= edges.back()) {
            ++counts.at(std::upper_bound(edges.begin(), edges.end() - 1, value) - edges.begin() - 1);
        }
    }
    return counts;
}

Counts listOf(const Projector& projector, const Selection& selection) {
    Counts list;
    const auto take = [&](std::span<const std::int64_t> run) { list.insert(list.end(), run.begin(), run.end()); };
    projector.backend->listVoxels(projector.volume, selection, take, ignoreProgress);
    return list;
}

Volume rowOf(const Values& values, ScalarType type = ScalarType::Float64) {
    return makeVolume({std::ssize(values), 1, 1}, type, [&](const Size3& at) { return values.at(at.x); });
}

std::shared_ptr<const Volume> noiseMask(const Size3& size, double keptBelow) {
    return std::make_shared<Volume>(withRescale(withMissing(noiseVolume(size, ScalarType::Float32)), {-1, keptBelow}));
}

Statistics statisticsOn(const Projector& projector, const Selection& selection) {
    return projector.backend->statistics(projector.volume, selection, ignoreProgress);
}

Histogram histogramOn(const Projector& projector, const Selection& selection, const Interval& range, int binCount) {
    return projector.backend->histogram(projector.volume, selection, range, binCount, ignoreProgress);
}

double rayVarianceAlongX(const Volume& volume, const Selection& selection) {
    const Projector projector = makeProjector(volume);
    return rayVarianceTotal(*projector.backend, projector.volume, selection, Axis::X, ignoreProgress);
}

void addSelectionRows() {
    QTest::addColumn<Volume>("volume");
    QTest::addColumn<Selection>("selection");
    const auto row = [](const std::string& name, const Volume& volume, const Selection& selection) {
        QTest::newRow(name.c_str()) << volume << selection;
    };
    const Box box{{3, 34}, {2, 17}, {1, 9}};
    const auto mask = std::make_shared<Volume>(makeVolume(oddSize, ScalarType::UInt8, [](const Size3& at) {
        return static_cast<double>((at.x * at.x + at.y + 2 * at.z) % 3);
    }));
    for (const ScalarType type : allVoxelTypes) {
        const Volume noise = withSpacing(noiseVolume(oddSize, type), {0.5, 1, 3});
        row(std::string(typeName(type)) + ", all", noise, {});
        row(std::string(typeName(type)) + ", every condition", noise,
            {20.5, 1e9, mask, box, ObliqueSlab{{0.6, -0.8, 0}, {-5, 4}}});
        Volume padded = noise;
        padded.padding = {std::min(noise.voxels.valueAt(1), noise.voxels.valueAt(2)),
                          std::max(noise.voxels.valueAt(1), noise.voxels.valueAt(2))};
        row(std::string(typeName(type)) + ", padding amid the values", padded, {});
        row(std::string(typeName(type)) + ", padding and a mask", padded, {.mask = mask});
    }
    const Volume small = makeVolume(oddSize, ScalarType::Int16,
                                    [](const Size3& at) { return static_cast<double>((at.x + at.y * at.z) % 30); });
    const Volume floats = noiseVolume(oddSize, ScalarType::Float32);
    row("thresholds are left out", small, {3, 7});
    row("a slope that rounds onto the thresholds", withRescale(small, {0.1, 0}), {0.1 * 3, 0.1 * 7});
    row("a negative slope", withRescale(small, {-2, 100}), {50, 90});
    row("a threshold between two floats", rowOf({0.1, 0.2, 0.3}, ScalarType::Float32), {0.1, 0.3});
    row("NaN and infinities", withMissing(floats), {});
    row("a float mask with missing values and a negative slope", small, {.mask = noiseMask(oddSize, 1000)});
    row("a slab whose planes meet voxels", small, {.slab = ObliqueSlab{{0, 0, -1}, {-2, 3}}});
    row("a slab across x", small, {.slab = ObliqueSlab{{-1, 0, 0}, {-2, 3}}});
    row("a box that leaves the volume", small, {.box = Box{{30, 99}, {-4, 2}, {0, 11}}});
    row("one voxel", floats, {.box = Box{{17, 18}, {3, 4}, {10, 11}}});
    row("an empty box", floats, {.box = Box{{5, 5}, {0, 4}, {0, 4}}});
    row("thresholds that exclude each other", small, {7, 3});
    row("none is above", small, {.above = 29});
    row("all equal", constantVolume(oddSize, ScalarType::Float32, 0.1), {});
    row("long rows", noiseVolume({2100, 3, 2}, ScalarType::UInt16), {.mask = noiseMask({2100, 3, 2}, 0)});
    row("rows of one voxel", noiseVolume({1, 70, 90}, ScalarType::Int8), {.above = 0});
    for (const ScalarType type : {ScalarType::UInt32, ScalarType::Float64}) {
        row(std::string(typeName(type)) + ", a mean far above the deviation",
            makeVolume(oddSize, type, [](const Size3& at) { return 4e9 + static_cast<double>(at.x * at.y % 3); }), {});
    }
}

} // namespace

class StatisticsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addBackendRows(); }
    void init() { skipWithoutBackend(); }

    void matchesPlainLoops_data() { addSelectionRows(); }

    void matchesPlainLoops() {
        QFETCH(const Volume, volume);
        QFETCH(const Selection, selection);
        const Projector projector = makeProjector(volume);
        const Counts list = referenceList(volume, selection);
        QCOMPARE(listOf(projector, selection), list);

        const Statistics found = statisticsOn(projector, selection);
        const Values expected = referenceResults(volume, list);
        for (std::size_t result = 0; result < expected.size(); ++result) {
            const double error = errorOfPeak(Values{resultsOf(found)[result]}, Values{expected[result]});
            QVERIFY2(error <= 1e-12, qPrintable(QString("result %1 is off by %2").arg(result).arg(error)));
        }
        if (isInteger(volume.voxels.type()) && volume.rescale == Rescale()) {
            QVERIFY(found.sum == expected[1]);
        }
        for (const Interval& range : {found.range.value_or(Interval{0, 1}), Interval{5, 60}}) {
            for (const int binCount : {1, 29, 256, 3000, 40000}) {
                const Histogram histogram = histogramOn(projector, selection, range, binCount);
                QCOMPARE(histogram.counts, referenceCounts(volume, list, histogram.edges()));
            }
        }
    }

    void maskLeavesTheRestOut_data() { addSelectionRows(); }

    void maskLeavesTheRestOut() {
        QFETCH(const Volume, volume);
        QFETCH(const Selection, selection);
        std::int64_t index = -1;
        const auto selectedOrNan = [&](const Size3& /*at*/) {
            return isSelected(volume, selection, ++index) ? volume.voxels.valueAt(index) : NAN;
        };
        const Volume incomplete(makeVolume(volume.size(), ScalarType::Float64, selectedOrNan).voxels, volume.info());
        Projector projector = makeProjector(volume);
        projector.volume =
            maskVolume(*projector.backend, projector.volume, selection, ignoreProgress, PaddingRule::LeftOut);
        const bool isOnGpu = projector.backend->kind() == BackendKind::Cuda;
        QCOMPARE(projector.volume.voxels->memory(), isOnGpu ? MemorySpace::Device : MemorySpace::Host);
        if (selection != Selection()) {
            QCOMPARE(errorOfPeak(asDoubles(projector.volume.voxels->values()), asDoubles(incomplete.voxels)), 0);
        }
        for (const ProjectionRequest& request :
             {ProjectionRequest(AxisProjectionRequest{Axis::X, {0, volume.size().x}}),
              ProjectionRequest(AxisProjectionRequest{Axis::Z, {0, volume.size().z}, {ProjectionMode::Min}}),
              ProjectionRequest(projectionRequest(volume, {Axis::Z, {30}, {45}})),
              ProjectionRequest(sinogramRequest({Axis::Z, {0, 70}, {45}}, {0, volume.size().z}))}) {
            const double tolerance = std::holds_alternative<AxisProjectionRequest>(request) ? 1e-12 : rayTolerance;
            QCOMPARE_LE(errorOfPeak(project(projector, request), referenceValues(incomplete, request)), tolerance);
        }
    }

    // The counts are those of NumPy 2.
    void binsAsNumPy_data() {
        QTest::addColumn<Values>("values");
        QTest::addColumn<Counts>("counts");
        QTest::newRow("the last edge is included") << Values{0, 1, 2, 3, 4} << Counts{1, 1, 1, 2};
        QTest::newRow("equal values are in the middle") << Values{7, 7} << Counts{0, 0, 2, 0};
        QTest::newRow("0.3 is below the edge 3 * 0.1")
            << Values{0, 0.3, 0.6, 0.7, 1} << Counts{1, 0, 1, 0, 0, 1, 1, 0, 0, 1};
        QTest::newRow("a range too wide for a double") << Values{-1.5e308, -1, 1, 1.5e308} << Counts{2, 2};
    }

    void binsAsNumPy() {
        QFETCH(const Values, values);
        QFETCH(const Counts, counts);
        const Interval range{values.front(), values.back()};
        const auto binCount = static_cast<int>(counts.size());
        QCOMPARE(histogramOn(makeProjector(rowOf(values)), {}, range, binCount).counts, counts);
    }

    void totalsTheVarianceOfPositiveRays() {
        const Values values{1, 2, 6, /**/ -5, 1, 2, /**/ 4, 100, 8, /**/ 3, 100, 100, /**/ -1, 0, 1};
        const Volume volume =
            makeVolume({3, 5, 1}, ScalarType::Int16, [&](const Size3& at) { return values.at(at.x + 3 * at.y); });
        QCOMPARE(rayVarianceAlongX(volume, {.below = 50}), 14.0 / 3 + 4);
        QCOMPARE(rayVarianceAlongX(rowOf({1, 2, 6}, ScalarType::UInt8), {}), 14.0 / 3);
    }

    void followsAChangingSelection() {
        const Volume volume = rowOf({1, 2, 4, 8}, ScalarType::UInt16);
        const Projector projector = makeProjector(volume);
        for (const double first : {0, 1}) {
            const Selection masked{.mask = std::make_shared<Volume>(rowOf({first, 0, 1, 0}))};
            QCOMPARE(statisticsOn(projector, masked).sum, 4 + first);
        }
        const AxisProjectionRequest sum{Axis::X, {0, 4}};
        const auto held = projector.masked({.above = 1});
        QCOMPARE(project(projector.masked({.above = 2}), sum), Values{12});
        QCOMPARE(project(projector.masked({.above = 4}), sum), Values{8});
        QCOMPARE(project(held, sum), Values{14});
    }

    void refusesWhatHasNoStatistics() {
        const Projector projector = makeProjector(rowOf({1, 2}));
        const Selection wrongSize{.mask = std::make_shared<Volume>(rowOf({1}))};
        QVERIFY_THROWS_EXCEPTION(Error, (void)statisticsOn(projector, wrongSize));
        QVERIFY_THROWS_EXCEPTION(Error, (void)histogramOn(projector, {}, {0, 1}, 0));
        QVERIFY_THROWS_EXCEPTION(Error, (void)histogramOn(projector, {}, {0, NAN}, 4));
    }

    void repeatsToTheBit() {
        const Volume volume = noiseVolume({203, 150, 150}, ScalarType::Float32);
        const Projector projector = makeProjector(volume);
        const Selection selection{.above = 2900};
        const Values first = resultsOf(statisticsOn(projector, selection));
        QCOMPARE(listOf(projector, selection), referenceList(volume, selection));
        for (int run = 0; run < 20; ++run) {
            const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, 1 + run % 4);
            QVERIFY(resultsOf(statisticsOn(projector, selection)) == first);
        }
    }

    void keepsToTheDeviceMemory() {
        QFETCH_GLOBAL(const BackendKind, backend);
        if (backend != BackendKind::Cuda) {
            QSKIP("only a GPU has memory of its own");
        }
        const Volume volume = constantVolume({128, 128, 128}, ScalarType::UInt8, 3);
        const Selection half{.mask = std::make_shared<Volume>(volume), .box = Box{{0, 128}, {0, 128}, {0, 64}}};
        // The volume is streamed; it fits but its copy does not; both fit.
        for (const std::size_t mebibytes : {2, 5, 64}) {
            const auto device = makeCudaBackend(mebibytes << 20U);
            const Projector projector = makeProjector(volume, device);
            const auto measure = [&] {
                QCOMPARE(statisticsOn(projector, half).count, 1 << 20);
                QCOMPARE(project(projector.masked(half), AxisProjectionRequest{Axis::Z, {0, 128}}),
                         Values(1U << 14U, 3 * 64));
            };
            measure();
            const std::size_t allocationCount = device->memoryUse().allocationCount;
            measure();
            QVERIFY(mebibytes < 64 || device->memoryUse().allocationCount == allocationCount);
            QCOMPARE(std::ssize(listOf(projector, half)), 1 << 20);
            QCOMPARE_LE(device->memoryUse().peakBytes, mebibytes << 20U);
        }
    }

    void countsMoreThan32BitsOfVoxels() {
        QFETCH_GLOBAL(const BackendKind, backend);
        if (backend != BackendKind::Cuda) {
            QSKIP("it takes over 4 GiB, which is asked only of a machine with a GPU");
        }
        Volume volume = constantVolume({2048, 2048, 1025}, ScalarType::UInt8, 1);
        const std::int64_t count = volume.voxels.count();
        volume.voxels.as<std::uint8_t>().back() = 9;
        const Projector projector = makeProjector(volume);
        const Statistics all = statisticsOn(projector, {});
        QCOMPARE(all.count, count);
        QCOMPARE(static_cast<std::int64_t>(all.sum), count + 8);
        QVERIFY(all.centroid == (Vec3{1023.5, 1023.5, 512}));
        QCOMPARE(histogramOn(projector, {}, {1, 9}, 2).counts, (Counts{count - 1, 1}));
        QCOMPARE(listOf(projector, {.above = 1}), Counts{count - 1});
    }
};

QTEST_GUILESS_MAIN(StatisticsTest)
#include "StatisticsTest.moc"
