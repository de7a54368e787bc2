#include "app/bench/Benchmark.h"

#include "app/bench/BackProjection.h"
#include "core/Error.h"
#include "core/binning/BinningJob.h"
#include "core/cpu/CpuBackend.h"

#include <QTest>

#include <algorithm>

using namespace raysum;

class BenchmarkTest : public QObject {
    Q_OBJECT

    static constexpr Size3 size{33, 20, 9};

private slots:
    void checksEachWorkload() {
        const BenchReport report = runBenchmark({"view", size}, makeCpuProjector, [](const BenchRow&) {});
        QCOMPARE(std::ranges::count_if(report.rows, [](const BenchRow& row) { return row.error.has_value(); }), 3);
    }

    void checksTheScatter() {
        const auto run = [](const BinnerFactory& make) {
            return runBenchmark({.only = "scatter", .size = size, .makeBinner = make}, makeCpuProjector,
                                [](const BenchRow&) {});
        };
        QVERIFY(run(makeCpuBinner).rows.at(0).error == 0);
        QVERIFY_THROWS_EXCEPTION(Error, run([](BinningJob job, const Progress& progress) {
                                     job.rule = Aggregation::Max;
                                     return makeCpuBinner(job, progress);
                                 }));
    }

    void checksTheBackProjection() {
        const BenchReport report = runBenchmark({"backproject", size}, makeCpuProjector, [](const BenchRow&) {});
        QCOMPARE_LE(report.rows.at(0).error.value(), 1e-5);
        Array blank({size.y, size.x}, ScalarType::Float32);
        std::ranges::fill(blank.as<float>(), 0);
        QCOMPARE(NoiseSinogram(size).errorOf(blank), 1);
    }

    void failsOnAWrongAnswer_data() {
        QTest::addColumn<QString>("workload");
        for (const char* name : {"axis-x-u16", "axis-z-f32", "view-y", "cone-view", "sinogram-512", "sweep-512"}) {
            QTest::newRow(name) << name;
        }
    }

    void failsOnAWrongAnswer() {
        QFETCH(QString, workload);
        const auto slightlyOff = [](Volume volume) {
            volume.rescale.slope = 1.001;
            return makeCpuProjector(volume);
        };
        int rowCount = 0;
        QVERIFY_THROWS_EXCEPTION(
            Error, runBenchmark({workload.toStdString(), size}, slightlyOff, [&](const BenchRow&) { ++rowCount; }));
        QVERIFY(rowCount > 0);
    }
};

QTEST_GUILESS_MAIN(BenchmarkTest)
#include "BenchmarkTest.moc"
