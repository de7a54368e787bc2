#include "app/bench/Benchmark.h"

#include "app/bench/BackProjection.h"
#include "app/bench/ReconstructionBenchmark.h"
#include "app/bench/Workloads.h"
#include "core/Error.h"
#include "core/cpu/CpuBackend.h"

#include <QTest>

#include <algorithm>

using namespace raysum;

namespace {

constexpr Size3 size{33, 20, 9};

/// Projects 2 parts in 100,000 too much, and takes the maximum where it should add points up.
class WrongBackend : public CpuBackend {
public:
    std::shared_ptr<Image> project(const ProjectionPlan& plan, const Image& voxels, const Progress& progress) override {
        ProjectionPlan wrong = plan;
        wrong.rescale.slope = wrong.transform.rescale.slope = 1.00002;
        wrong.resultType = plan.resultType == ScalarType::Int64 ? ScalarType::Float64 : plan.resultType;
        return CpuBackend::project(wrong, voxels, progress);
    }

    BinningResult bin(const BinningJob& job, const Image& values, const Image& positions,
                      const Progress& progress) override {
        BinningJob wrong = job;
        wrong.rule = Aggregation::Max;
        return CpuBackend::bin(wrong, values, positions, progress);
    }
};

BenchReport runOnCpu(const std::string& only, const Progress& progress = ignoreProgress) {
    CpuBackend cpu;
    return runBenchmark({only, size}, cpu, progress, [](const BenchRow&) {});
}

} // namespace

class BenchmarkTest : public QObject {
    Q_OBJECT

private slots:
    void checksEachWorkload() {
        std::vector<double> reports;
        const BenchReport report = runOnCpu("view", [&](double done) { reports.push_back(done); });
        QCOMPARE(std::ranges::count_if(report.rows, [](const BenchRow& row) { return row.error.has_value(); }), 3);
        QCOMPARE(reports, (std::vector{0.0, 1.0 / 3, 2.0 / 3}));
    }

    void runsEveryWorkloadButTheUpload() {
        QStringList names;
        for (const BenchRow& row : runOnCpu("").rows) {
            names << QString::fromStdString(row.name);
        }
        // Of each of two types a read, 12 axis projections and 4 statistics; then 6 views, 6 of a CT, 4 sweeps, 3
        // reconstructions and 2 more.
        QCOMPARE(names.size(), 2 * (1 + 12 + 4) + 6 + 6 + 4 + 3 + 2);
        QVERIFY(names.contains("read-u16") && names.contains("histogram-f32-equal") && !names.contains("upload"));
        QVERIFY_THROWS_EXCEPTION(Error, runOnCpu("upload"));
        QVERIFY_THROWS_EXCEPTION(UsageError, runOnCpu("nothing"));
    }

    void checksTheBinning() { QVERIFY(runOnCpu("scatter").rows.at(0).error == 0); }

    void checksTheBackProjection() {
        const BenchReport report = runOnCpu("backproject");
        QCOMPARE_LE(report.rows.at(0).error.value(), 1e-5);
        Array blank({size.y, size.x}, ScalarType::Float32);
        std::ranges::fill(blank.as<float>(), 0);
        QCOMPARE(NoiseSinogram(size).errorOf(blank), 1);
    }

    void checksTheReconstructions() {
        for (const char* name : {"fbp", "fdk", "sirt"}) {
            const ScanGeometry geometry = selectWorkloads(name, size).at(0).scan;
            Array blank(shapeOf(size), ScalarType::Float32);
            std::ranges::fill(blank.as<float>(), 0);
            const Array scan = noiseScan(geometry);
            QCOMPARE(name[0] == 's' ? errorOfSirt(geometry, scan, blank, 2) : errorOfFbp(geometry, scan, blank), 1);
        }
    }

    void failsOnAWrongAnswer_data() {
        QTest::addColumn<QString>("workload");
        for (const char* name : {"axis-x-u16", "axis-z-f32", "view-y", "cone-view", "free-view", "free-cone",
                                 "cone-sweep-512", "ct-view-sum", "sinogram-512", "sweep-512", "scatter-16m"}) {
            QTest::newRow(name) << name;
        }
    }

    void failsOnAWrongAnswer() {
        QFETCH(QString, workload);
        WrongBackend backend;
        int rowCount = 0;
        QVERIFY_THROWS_EXCEPTION(Error, runBenchmark({workload.toStdString(), size}, backend, ignoreProgress,
                                                     [&](const BenchRow&) { ++rowCount; }));
        QVERIFY(rowCount > 0);
    }
};

QTEST_GUILESS_MAIN(BenchmarkTest)
#include "BenchmarkTest.moc"
