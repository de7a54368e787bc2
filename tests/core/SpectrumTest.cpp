#include "core/reconstruction/Spectrum.h"
#include "core/reconstruction/RampFilter.h"
#include "tests/support/Volumes.h"

#include <QTest>

#include <numbers>

using namespace raysum;
using std::numbers::pi;

class SpectrumTest : public QObject {
    Q_OBJECT

private slots:
    void equalsTheDirectSum_data() {
        QTest::addColumn<Size3>("size");
        QTest::addColumn<Size3>("periods");
        QTest::newRow("odd and even") << Size3{15, 8, 1} << Size3{15, 8, 1};
        QTest::newRow("large primes are padded") << Size3{17, 23, 1} << Size3{18, 24, 1};
        QTest::newRow("one row") << Size3{12, 1, 1} << Size3{12, 1, 1};
        QTest::newRow("one value") << Size3{1, 1, 1} << Size3{1, 1, 1};
    }

    void equalsTheDirectSum() {
        QFETCH(Size3, size);
        QFETCH(Size3, periods);
        constexpr double background = -7;
        const Array values = test::noiseVolume(size, ScalarType::UInt8).voxels;
        const auto magnitude = [&](std::int64_t across, std::int64_t down) {
            std::complex<double> sum;
            for (std::int64_t index = 0; index < size.x * size.y; ++index) {
                const auto [y, x] = std::div(index, size.x);
                const double cycles = static_cast<double>(across * x) / static_cast<double>(periods.x) +
                                      static_cast<double>(down * y) / static_cast<double>(periods.y);
                sum += std::polar(values.valueAt(index) - background, -2 * pi * cycles);
            }
            return std::abs(sum);
        };
        const Spectrum spectrum = spectrumOf(values, background, ignoreProgress);
        const std::int64_t width = periods.x / 2 * 2 + 1;
        QCOMPARE(spectrum.decibels.shape(), (Shape{periods.y / 2 * 2 + 1, width}));
        for (std::int64_t index = 0; const float decibels : spectrum.decibels.as<float>()) {
            const auto [row, column] = std::div(index++, width);
            const double expected = magnitude(column - periods.x / 2, row - periods.y / 2) / magnitude(0, 0);
            QCOMPARE_LT(std::abs(std::pow(10, decibels / 20) - expected), 2e-6);
        }
    }

    void emptySliceHasTheLeastEverywhere() {
        const Spectrum spectrum =
            spectrumOf(test::constantVolume({4, 4, 1}, ScalarType::Float32, NAN).voxels, 0, ignoreProgress);
        QCOMPARE(std::ranges::count(spectrum.decibels.as<float>(), Spectrum::leastDecibels), 25);
    }

    void filtersHaveTheirPublishedGains() {
        for (const double frequency : {0.0, 0.1, 0.25, 0.5}) {
            const auto error = [&](FilterType filter, double gain) {
                return std::abs(filterGain(filter, -frequency) - gain);
            };
            QCOMPARE_LT(error(FilterType::Ramp, frequency), 1e-3);
            QCOMPARE_LT(error(FilterType::SheppLogan, std::sin(pi * frequency) / pi), 1e-3);
            QCOMPARE_LT(error(FilterType::Hann, frequency * std::pow(std::cos(pi * frequency), 2)), 1e-3);
            QCOMPARE_LT(error(FilterType::None, 1), 1e-3);
        }
    }
};

QTEST_GUILESS_MAIN(SpectrumTest)
#include "SpectrumTest.moc"
