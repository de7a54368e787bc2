// What happens to a sinogram before it is back-projected.

#include "core/preprocessing/CenterOfRotation.h"
#include "core/preprocessing/ScanArtifacts.h"
#include "core/reconstruction/AngleWeights.h"
#include "tests/support/BlobPhantom.h"
#include "tests/support/Reference.h"
#include "tests/support/Requests.h"

#include <QTest>

#include <numeric>

using namespace raysum;
using namespace raysum::test;
using Values = std::vector<double>;

namespace {

Array arrayOf(const Shape& shape, const Values& values) {
    Array array(shape, ScalarType::Float64);
    std::ranges::copy(values, array.as<double>().begin());
    return array;
}

Array constant(const Shape& shape, double value) {
    return arrayOf(shape, Values(elementCount(shape), value));
}

std::pair<double, double> meanAndVariance(const Values& values) {
    const auto count = static_cast<double>(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    return {mean, std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / count - mean * mean};
}

} // namespace

class SinogramsTest : public QObject {
    Q_OBJECT

private slots:
    void weighsAngles_data() {
        QTest::addColumn<Values>("anglesDeg");
        QTest::addColumn<Values>("weightsDeg");
        QTest::newRow("one stands for all") << Values{33} << Values{180};
        QTest::newRow("opposites share") << Values{0, 90, 180, 270} << Values(4, 45);
        QTest::newRow("both ends of a half turn") << Values{0, 60, 120, 180} << Values{30, 60, 60, 30};
        QTest::newRow("uneven, in any order") << Values{100, -180, 40} << Values{70, 60, 50};
        QTest::newRow("a wedge is left out") << Values{-20, -10, 0, 10} << Values(4, 10);
    }

    void weighsAngles() {
        QFETCH(const Values, anglesDeg);
        QFETCH(const Values, weightsDeg);
        QCOMPARE(angleWeightsDeg(anglesDeg), weightsDeg);
    }

    void findsTheCoveredArc_data() {
        QTest::addColumn<Values>("anglesDeg");
        QTest::addColumn<Values>("arcDeg");
        QTest::newRow("a full turn") << evenAngles(8, 360) << Values{0, 360};
        QTest::newRow("half a step beyond each end") << Values{10, 20, 30, 40} << Values{5, 45};
        QTest::newRow("backwards through 0") << Values{10, 0, -10, -20} << Values{335, 375};
    }

    void findsTheCoveredArc() {
        QFETCH(const Values, anglesDeg);
        QFETCH(const Values, arcDeg);
        const Interval arc = coveredArcDeg(anglesDeg);
        QCOMPARE((Values{arc.low, arc.high}), arcDeg);
    }

    void findsTheAxis_data() {
        QTest::addColumn<Values>("anglesDeg");
        QTest::addColumn<int>("columnCount");
        QTest::addColumn<double>("air");
        QTest::addColumn<double>("photons");
        QTest::newRow("half a turn") << evenAngles(90, 180) << 100 << 0.0 << 1e12;
        QTest::newRow("a third of a turn") << evenAngles(60, 120) << 100 << 0.0 << 1e12;
        QTest::newRow("air that is not 0") << evenAngles(90, 180) << 100 << 7.0 << 1e12;
        QTest::newRow("noise") << evenAngles(180, 180) << 100 << 0.0 << 3000.0;
        QTest::newRow("cut off, half a turn") << evenAngles(90, 180) << 36 << 0.0 << 1e12;
        QTest::newRow("cut off, backwards") << evenAngles(90, -180) << 36 << 0.0 << 1e12;
        QTest::newRow("cut off, a noisy turn") << evenAngles(181, 360) << 36 << 0.0 << 3000.0;
    }

    void findsTheAxis() {
        QFETCH(const Values, anglesDeg);
        QFETCH(const int, columnCount);
        QFETCH(const double, air);
        QFETCH(const double, photons);
        for (const double center : {-5.3, 0.0, 0.25, 2.6}) {
            Array sinogram = withArtifacts(blobScan({anglesDeg, {columnCount, 1, center}}), {photons}, false);
            for (float& value : sinogram.as<float>()) {
                value += static_cast<float>(air);
            }
            QCOMPARE_LE(std::abs(findCenterOffset(sinogram, anglesDeg).value() - center), 0.2);
        }
    }

    void findsTheAxisOfAFan() {
        for (const auto& [spanDeg, center] : {std::pair(360, -4.3), {-360, 35.2}, {250, 2.6}}) {
            const ScanGeometry fan{evenAngles(180, spanDeg), {100, 2, center}, {}, {BeamKind::Fan, 100, 100}};
            QCOMPARE_LE(std::abs(findCenterOffset(blobScan(fan), fan.anglesDeg, 0.01).value() - center), 0.3);
        }
    }

    void saysWhenTheAxisCannotBeFound() {
        QVERIFY(!findCenterOffset(constant({90, 50}, 0), evenAngles(90, 180)));
        for (const ScanGeometry& scan : {ScanGeometry{{0}, {100}}, ScanGeometry{evenAngles(45, 90), {30}}}) {
            QVERIFY(!findCenterOffset(blobScan(scan), scan.anglesDeg));
        }
    }

    void tellsAFullTurnFromAHalf() {
        QVERIFY(looksLikeFullTurn(blobScan({evenAngles(91, 360), {100, 1, 3.3}})));
        QVERIFY(!looksLikeFullTurn(blobScan({evenAngles(91, 180), {100, 1, 3.3}})));
        QVERIFY(!looksLikeFullTurn(constant({90, 50}, 1)));
    }

    void countsPhotonsAsPoissonDoes() {
        for (const double expected : {0.3, 20.0, 60.0, 1e6}) {
            const Array noisy = withArtifacts(constant({300, 300}, 0.5), {2 * expected}, true);
            const auto [mean, variance] = meanAndVariance(asDoubles(noisy));
            QCOMPARE_LE(std::abs(mean - 0.5), 4 * 0.5 / std::sqrt(expected) / 300);
            QCOMPARE_LE(std::abs(variance * 4 * expected - 1), 0.03);
        }
    }

    void thickestRayKeepsAFiftiethOfItsPhotons() {
        const auto [mean, variance] = meanAndVariance(asDoubles(withArtifacts(constant({300, 300}, 4), {1e6}, false)));
        QCOMPARE_LE(std::abs(mean - 4), 1e-3);
        QCOMPARE_LE(std::abs(variance * 1e6 * std::exp(-4) - 1), 0.03);
        QVERIFY(std::ranges::all_of(asDoubles(withArtifacts(constant({9, 9}, 4), {1}, false)),
                                    [](double value) { return std::isfinite(value); }));
    }

    void noiseFollowsTheSeedAndTheSlice() {
        const auto noise = [](const Shape& shape, std::int64_t seed, std::int64_t firstSlice) {
            return asDoubles(withArtifacts(constant(shape, 1), {64, seed}, true, firstSlice));
        };
        const Values stack = noise({2, 2, 3}, 1, 0);
        QCOMPARE(noise({2, 3}, 1, 1), Values(stack.begin() + 6, stack.end()));
        QCOMPARE_NE(noise({2, 3}, 1, 1), noise({2, 3}, 1, 0));
        QCOMPARE_NE(noise({2, 2, 3}, 2, 0), stack);
    }

    void deadColumnReadsZero() {
        const Array sinogram = arrayOf({2, 3}, {1, 2, 3, 4, 5, 6});
        QCOMPARE(asDoubles(withArtifacts(sinogram, {.deadColumn = 2}, false)), Values({1, 2, 0, 4, 5, 0}));
        QCOMPARE(asDoubles(withArtifacts(sinogram, {.deadColumn = 3}, false)), asDoubles(sinogram));
    }
};

QTEST_APPLESS_MAIN(SinogramsTest)
#include "SinogramsTest.moc"
