// Padding is left out of the modes from mean to median and of resampling, and stays in sums. Each test runs once for
// each back end.

#include "core/binning/BinningPlan.h"
#include "core/compute/VolumeCache.h"
#include "core/image/Downsample.h"
#include "tests/gpu/ProjectorSuite.h"

using namespace raysum;
using namespace raysum::test;

namespace {

constexpr Rescale paddedRescale{2, -1024};

bool isScanned(const Size3& at) {
    return std::hypot(at.x - 18, at.y - 9) < 8.5 + static_cast<double>(at.z % 2);
}

Volume scanWith(double outside, ScalarType type) {
    const auto valueAt = [=](const Size3& at) {
        return isScanned(at) ? static_cast<double>(500 + at.x * at.y % 90 + at.z) : outside;
    };
    return withRescale(makeVolume(oddSize, type, valueAt), paddedRescale);
}

Volume paddedScan(double padding) {
    Volume volume = scanWith(padding, ScalarType::Int16);
    volume.padding = {padding, padding};
    return volume;
}

/// Four voxels of padding, then two of padding and the stored values 600 and 700.
Volume paddedPairs() {
    const Values stored{-2000, -2000, -2000, 600, -2000, -2000, 700, -2000};
    Volume volume =
        makeVolume({4, 2, 1}, ScalarType::Int16, [&](const Size3& at) { return stored.at(at.y * 4 + at.x); });
    volume.padding = {-2100, -2000};
    return withRescale(volume, paddedRescale);
}

} // namespace

class PaddingTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addBackendRows(); }
    void init() { skipWithoutBackend(); }

    void onlySumsKeepIt_data() {
        QTest::addColumn<double>("padding");
        QTest::newRow("below the data") << -2000.0;
        QTest::newRow("above the data") << 30000.0;
    }

    void onlySumsKeepIt() {
        QFETCH(const double, padding);
        const Projector projector = makeProjector(paddedScan(padding));
        const auto verify = [&](const Reduction& reduction, const Volume& equivalent) {
            for (const ProjectionRequest& request : everyKindOfRequest(equivalent, reduction)) {
                QVERIFY2(errorOfPeak(project(projector, request), referenceValues(equivalent, request)) <= rayTolerance,
                         describe(request).c_str());
            }
        };
        for (const ProjectionMode mode : modesExceptXray) {
            verify({mode}, scanWith(isAdditive(mode) ? padding : NAN, ScalarType::Float32));
        }
        const Volume inAir = scanWith(0, ScalarType::Float32);
        const auto xray = wholeProjection(inAir, Axis::Z, 30, {ProjectionMode::Xray, -1000, 2e-5});
        QCOMPARE_LE(errorOfPeak(project(projector, xray), project(inAir, xray)), rayTolerance);
    }

    void cacheServesBothRules() {
        const auto backend = makeBackend();
        VolumeCache cache(paddedPairs());
        const Selection below{.below = 300};
        const auto sumOf = [&](const Selection& selection, PaddingRule rule) {
            const Projector projector{backend, cache.on(*backend, selection, ignoreProgress, rule)};
            return project(projector, AxisProjectionRequest{Axis::X, {0, 4}});
        };
        QCOMPARE(sumOf({}, PaddingRule::LeftOut), (Values{176, 376}));
        QCOMPARE(sumOf({}, PaddingRule::AsStored), (Values{176 - 3 * 5024, 376 - 3 * 5024}));
        QCOMPARE(sumOf(below, PaddingRule::AsStored), (Values{176 - 3 * 5024, -3 * 5024}));
        QCOMPARE(sumOf(below, PaddingRule::LeftOut), (Values{176, 0}));
    }

    void downsamplingDoesNotBlendIt() {
        const Volume means = downsample(paddedPairs(), {2, 2, 2}, ignoreProgress);
        QCOMPARE(asDoubles(means.voxels), (Values{-5024, 276}));
        QVERIFY(means.padding == (Interval{-5224, -5024}));
    }

    void binningDoesNotBlendIt() {
        const auto backend = makeBackend();
        const auto binned = [&](Aggregation rule) {
            const BinningJob job = planBinning(paddedPairs(), 2, rule).job;
            return asDoubles(backend
                                 ->bin(job, *backend->upload(job.values, ignoreProgress),
                                       *backend->upload(job.positions, ignoreProgress), ignoreProgress)
                                 .voxels->values());
        };
        QCOMPARE(binned(Aggregation::Mean), (Values{-5224, 276}));
        QCOMPARE(binned(Aggregation::Min), (Values{-5224, 176}));
        QCOMPARE(binned(Aggregation::Sum), (Values{-4 * 5024, 552 - 2 * 5024}));
        QVERIFY(planBinning(paddedPairs(), 2, Aggregation::Mean).result.padding == (Interval{-5224, -5024}));
        QVERIFY(!planBinning(paddedPairs(), 2, Aggregation::Sum).result.padding);
    }
};

QTEST_APPLESS_MAIN(PaddingTest)
#include "PaddingTest.moc"
