#include "core/Error.h"
#include "core/binning/BinningPlan.h"
#include "tests/gpu/ProjectorSuite.h"

#include <cstring>
#include <random>

using namespace raysum;
using namespace raysum::test;

namespace {

constexpr std::array allAggregations{Aggregation::Sum,   Aggregation::Mean, Aggregation::Max,  Aggregation::Min,
                                     Aggregation::First, Aggregation::Last, Aggregation::Count};
constexpr std::array aggregationNames{"sum", "mean", "max", "min", "first", "last", "count"};
constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();

BinningResult binOn(Backend& backend, const BinningJob& job) {
    return backend.bin(job, *backend.upload(job.values, ignoreProgress), *backend.upload(job.positions, ignoreProgress),
                       ignoreProgress);
}

/// A result on the host.
struct Binned {
    Array voxels;
    BinningCounts counts;
    std::vector<std::string> warnings;
};

Binned resultOf(const BinningPlan& plan, const std::shared_ptr<Backend>& backend = makeBackend()) {
    const BinningResult result = binOn(*backend, plan.job);
    return {result.voxels->values(), result.counts, result.warnings};
}

Array rowOf(const Values& values) {
    Array row({1, 1, std::ssize(values)}, ScalarType::Float64);
    std::ranges::copy(values, row.as<double>().begin());
    return row;
}

Binned inOneCell(const Values& values, Aggregation aggregation) {
    return resultOf(planGrid({rowOf(Values(3 * values.size())), rowOf(values)}, {.size = Size3{2, 1, 1}}, aggregation));
}

bool sameBytes(const Binned& a, const Binned& b) {
    return a.voxels.shape() == b.voxels.shape() && a.voxels.type() == b.voxels.type() && a.counts == b.counts &&
           std::memcmp(a.voxels.bytes(), b.voxels.bytes(), a.voxels.byteCount()) == 0;
}

/// Straight from the definitions, one value at a time.
void verifyAggregation(const Binned& result, const Values& values, const std::function<Size3(std::int64_t)>& cellOf,
                       Aggregation aggregation) {
    const Size3 size = sizeOf(result.voxels);
    std::vector<std::pair<std::int64_t, std::array<double, allAggregations.size()>>> cells(result.voxels.count());
    BinningCounts counts{.empty = result.voxels.count()};
    for (std::int64_t i = 0; i < std::ssize(values); ++i) {
        const auto [x, y, z] = cellOf(i);
        const double value = values[i];
        if (!std::isfinite(value)) {
            continue;
        }
        if (std::min({x, y, z}) < 0 || x >= size.x || y >= size.y || z >= size.z) {
            ++counts.outside;
            continue;
        }
        auto& [hits, by] = cells[(z * size.y + y) * size.x + x];
        const auto n = static_cast<double>(++hits);
        by = hits == 1 ? std::array{value, value, value, value, value, value, n} : std::array{by[0] + value,
                                                                                              (by[0] + value) / n,
                                                                                              std::max(by[2], value),
                                                                                              std::min(by[3], value),
                                                                                              by[4],
                                                                                              value,
                                                                                              n};
        ++counts.placed;
        counts.empty -= hits == 1 ? 1 : 0;
        counts.collisions += hits == 1 ? 0 : 1;
    }
    Values expected;
    for (const auto& cell : cells) {
        expected.push_back(cell.second.at(static_cast<std::size_t>(aggregation)));
    }
    QCOMPARE_LE(errorOfPeak(asDoubles(result.voxels), expected),
                aggregation == Aggregation::Sum || aggregation == Aggregation::Mean ? 1e-11 : 0);
    QVERIFY(result.counts == counts);
}

/// Points within `reach` of the origin, with values of 24 orders of magnitude.
PointList cloud(std::size_t count, Interval reach) {
    std::mt19937_64 bits(count);
    Values positions(3 * count);
    Values values(count);
    std::ranges::generate(positions, [&] { return std::uniform_real_distribution(reach.low, reach.high)(bits); });
    std::ranges::generate(values, [&] {
        const int exponent = static_cast<int>(bits() % 80) - 40;
        return std::ldexp(std::uniform_real_distribution(-1.0, 2.0)(bits), exponent);
    });
    return {rowOf(positions), rowOf(values)};
}

void verifyGrid(const Binned& grid, const PointList& points, Aggregation aggregation) {
    const auto positions = points.positions.as<double>();
    const auto cellOf = [&](std::int64_t i) {
        const auto index = [&](int axis) {
            return static_cast<std::int64_t>(std::floor(positions[3 * i + axis] + 0.5));
        };
        return Size3{index(0), index(1), index(2)};
    };
    verifyAggregation(grid, asDoubles(points.values), cellOf, aggregation);
}

} // namespace

class BinningTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addBackendRows(); }
    void init() { skipWithoutBackend(); }

    void everyTypeAndAggregationMeetsTheDefinition() {
        const std::array<double, 12> matrix{0.5, 0.25, 0, -2, -0.25, 0.5, 0, 4, 0.125, 0, -0.375, 3};
        const auto voxelAt = [](std::int64_t i) { return Size3{i % 37, i / 37 % 19, i / 37 / 19}; };
        const auto binned = [&](std::int64_t i) { return Size3{voxelAt(i).x / 3, voxelAt(i).y / 3, voxelAt(i).z / 3}; };
        const auto mapped = [&](std::int64_t i) {
            const auto [x, y, z] = voxelAt(i);
            return Size3{(2 * x + y - 6) >> 2, (2 * y - x + 18) >> 2, (x - 3 * z + 28) >> 3};
        };
        std::vector<Volume> volumes{withMissing(noiseVolume(oddSize, ScalarType::Float32)),
                                    withRescale(noiseVolume(oddSize, ScalarType::UInt16), {2, -1024}),
                                    withRescale(noiseVolume(oddSize, ScalarType::Int8), {-0.375, 7})};
        for (const ScalarType type : allVoxelTypes) {
            volumes.push_back(noiseVolume(oddSize, type));
        }
        for (const Volume& volume : volumes) {
            Values values = asDoubles(volume.voxels);
            for (double& value : values) {
                value = volume.rescale.slope * value + volume.rescale.intercept;
            }
            for (const Aggregation aggregation : allAggregations) {
                verifyAggregation(resultOf(planBinning(volume, 3, aggregation)), values, binned, aggregation);
                verifyAggregation(resultOf(planRemap(volume, matrix, {17, 11, 6}, aggregation)), values, mapped,
                                  aggregation);
            }
        }
    }

    void sumIsRoundedOnce_data() {
        QTest::addColumn<Values>("values");
        QTest::addColumn<double>("sum");
        QTest::addColumn<QString>("warning");
        const auto row = [](const char* name, const Values& values, double sum, const char* warning = "") {
            QTest::newRow(name) << values << sum << warning;
        };
        row("ten tenths give one", Values(10, 0.1), 1);
        row("a small term outlives large ones", {1e300, 1e-300, -1e300}, 1e-300);
        row("a negative one too", {1e300, -5e-324, -1e300}, -5e-324);
        row("a tie goes to the even neighbour", {1, 0x1p-53}, 1);
        row("the least bit breaks a tie", {-1, -0x1p-53, -0x1p-900}, -1 - 0x1p-52);
        row("a partial sum may pass the range", {1e308, 1e308, -1e308}, 1e308);
        row("zeros alone", {0, -0.0}, 0);
        row("whole numbers are rounded with a warning", {0x1p53, 1}, 0x1p53, "rounded");
        row("an overflow is told", {1e308, 1e308}, HUGE_VAL, "infinite");
        row("NaN and infinity are left out", {notANumber, 2, -HUGE_VAL}, 2, "NaN or infinite: 2");
    }

    void sumIsRoundedOnce() {
        QFETCH(const Values, values);
        QFETCH(const double, sum);
        QFETCH(const QString, warning);
        const Binned grid = inOneCell(values, Aggregation::Sum);
        QVERIFY(asDoubles(grid.voxels) == (Values{sum, 0}));
        QCOMPARE(grid.warnings.size(), warning.isEmpty() ? 0 : 1);
        QVERIFY(warning.isEmpty() || QString::fromStdString(grid.warnings.front()).contains(warning));
    }

    void meanOfHugeValuesIsFinite() { QCOMPARE(inOneCell({1e308, 1e308}, Aggregation::Mean).voxels.valueAt(0), 1e308); }

    void integerSumsDoNotWrap() {
        const Volume full = constantVolume({33, 33, 33}, ScalarType::UInt16, 65535);
        QCOMPARE(resultOf(planBinning(full, 32, Aggregation::Sum)).voxels.type(), ScalarType::Int32);
        QCOMPARE(resultOf(planBinning(full, 32, Aggregation::Sum)).voxels.valueAt(0), 65535.0 * 32 * 32 * 32);
        QCOMPARE(resultOf(planBinning(full, 33, Aggregation::Sum)).voxels.valueAt(0), 65535.0 * 33 * 33 * 33);
    }

    void productsAreRoundedBeforeTheyAreAdded() {
        // At (3, 3, 0) the two products cancel. A fused one would leave its rounding error, of many cells.
        const double factor = 0x1p60 / 3;
        const std::array<double, 12> matrix{factor, -factor, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0};
        const Volume ones = constantVolume({4, 4, 1}, ScalarType::UInt8, 1);
        QCOMPARE(asDoubles(resultOf(planRemap(ones, matrix, {1, 4, 1}, Aggregation::Sum)).voxels),
                 (Values{1, 1, 1, 1}));
    }

    void spacingFollows() {
        const Volume volume = withSpacing(constantVolume({4, 4, 4}, ScalarType::UInt8, 1), {0.5, 1, 3});
        QVERIFY(planBinning(volume, 3, Aggregation::Sum).result.spacingMm() == (Vec3{1.5, 3, 9}));
        const std::array<double, 12> swapAndHalve{0, 0.5, 0, 0, -1, 0, 0, 3, 0, 0, 1, 0};
        QVERIFY(planRemap(volume, swapAndHalve, {2, 4, 4}, Aggregation::Sum).result.spacingMm() == (Vec3{2, 0.5, 3}));
        const std::array<double, 12> flatten{1, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 0, 0};
        const ImageGeometry flat = planRemap(volume, flatten, {4, 2, 1}, Aggregation::Sum).result.geometry;
        QVERIFY(flat.statedSpacingMm(Axis::X) == 0.5 && flat.statedSpacingMm(Axis::Y) == 2 &&
                !flat.statedSpacingMm(Axis::Z));
    }

    void binAndCropApplyToThePointsThemselves() {
        const PointList points{rowOf({0, 0, 0, 1, 0, 0, 1, 0, 0, 2, 0, 0, 4, 0, 0, notANumber, 0, 0}),
                               rowOf({50, 1, 2, 6, 7, 8})};
        const Binned grid =
            resultOf(planGrid(points, {.crop = Box{{1, 5}, {0, 1}, {0, 1}}, .bin = 2}, Aggregation::Mean));
        QCOMPARE(asDoubles(grid.voxels), (Values{3, 7}));
        QVERIFY(grid.counts == (BinningCounts{.placed = 4, .outside = 2, .empty = 0, .collisions = 2}));
    }

    void hugeGridIsRefused() {
        const BinningPlan huge =
            planGrid(cloud(3, {0, 1}), {.size = Size3{1 << 30, 1 << 30, 1 << 30}}, Aggregation::Sum);
        try {
            (void)resultOf(huge);
            QFAIL("accepted");
        } catch (const Error& error) {
            QVERIFY2(QString(error.what()).contains("coarser spacing"), error.what());
        }
    }

    void passesDoNotChangeTheResult() {
        QFETCH_GLOBAL(const BackendKind, backend);
        const std::array<double, 12> turn{0.8, 0, 0.6, -9, 0, 1, 0, 0, -0.6, 0, 0.8, 20};
        const Volume volume = noiseVolume({70, 60, 50}, ScalarType::Float32);
        for (BinningPlan job :
             {planRemap(volume, turn, {64, 64, 64}, Aggregation::Sum), planBinning(volume, 1, Aggregation::Last),
              planGrid(cloud(9999, {0, 60}), {}, Aggregation::Sum)}) {
            const Binned atOnce = resultOf(job);
            job.job.freeBytes = static_cast<std::int64_t>(atOnce.voxels.byteCount()) + 1;
            QVERIFY(sameBytes(resultOf(job, backend == BackendKind::Cuda ? makeCudaBackend(4 << 20) : makeBackend()),
                              atOnce));
        }
    }

    void resultIsProjectedWithoutAnUpload() {
        const auto backend = makeBackend();
        const BinningPlan plan = planBinning(noiseVolume(oddSize, ScalarType::Int16), 2, Aggregation::Sum);
        const ImagePtr sums = binOn(*backend, plan.job).voxels;
        const Volume onHost(sums->values(), plan.result);
        QCOMPARE(onHost.size(), plan.result.size());

        bool uploaded = false;
        const Projector projector{
            backend, {onHost.info(), backend->prepareVolume(sums, [&](double /*done*/) { uploaded = true; })}};
        QVERIFY(!uploaded);
        QCOMPARE(projector.volume.voxels->memory(),
                 backend->kind() == BackendKind::Cuda ? MemorySpace::Device : MemorySpace::Host);
        for (const Axis axis : allAxes) {
            QCOMPARE(project(projector, wholeAxis(onHost, axis)), referenceValues(onHost, wholeAxis(onHost, axis)));
        }
    }

    void aMillionPointsRepeatToTheBit_data() {
        QTest::addColumn<PointList>("points");
        QTest::addColumn<Aggregation>("aggregation");
        const PointList spread = cloud(1'100'000, {-2, 65});
        const PointList clustered = cloud(1'100'000, {6.6, 7.4});
        for (const Aggregation aggregation : allAggregations) {
            QTest::addRow("%s of spread points", aggregationNames.at(static_cast<std::size_t>(aggregation)))
                << spread << aggregation;
            QTest::addRow("%s in a single cell", aggregationNames.at(static_cast<std::size_t>(aggregation)))
                << clustered << aggregation;
        }
    }

    void aMillionPointsRepeatToTheBit() {
        QFETCH(const PointList, points);
        QFETCH(const Aggregation, aggregation);
        const BinningPlan job = planGrid(points, {.size = Size3{64, 64, 64}}, aggregation);
        const Binned onCpu = resultOf(job, std::make_shared<CpuBackend>());
        verifyGrid(onCpu, points, aggregation);
        for (int run = 0; run < 20; ++run) {
            QVERIFY(sameBytes(resultOf(job), onCpu));
        }
    }
};

QTEST_GUILESS_MAIN(BinningTest)
#include "BinningTest.moc"
