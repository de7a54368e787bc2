#include "core/display/ValueSample.h"

#include <QTest>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

using namespace raysum;

class ValueSampleTest : public QObject {
    Q_OBJECT

private slots:
    void outliersDoNotWidenTheWindow() {
        std::vector<float> values(10000);
        std::iota(values.begin(), values.end(), 0.0F);
        values.insert(values.end(), {1e30F, -1e30F, std::nanf(""), std::numeric_limits<float>::infinity()});
        const Interval window = ValueSample(values).autoWindow();
        QVERIFY(window.low >= 0 && window.low < 100);
        QVERIFY(window.high > 9900 && window.high < 10000);
    }

    void smallObjectDoesNotSaturate() {
        std::vector<float> values(100000, -5);
        std::iota(values.begin(), values.begin() + 20, 1.0F);
        QVERIFY(ValueSample(values).autoWindow() == Interval(-5, 20));
    }

    void loneVoxelsAreFoundBetweenTheSamples() {
        Volume volume(Array({1, 1, 1000}, ScalarType::Int16));
        const auto voxels = volume.voxels.as<std::int16_t>();
        for (std::size_t at = 0; at < 20; ++at) {
            std::ranges::fill(voxels, 0);
            voxels[at] = 9;
            QVERIFY(valueSampleOf(volume).autoWindow() == Interval(0, 9));
        }
    }

    void windowIsNeverEmpty_data() {
        QTest::addColumn<float>("value");
        QTest::newRow("zeros") << 0.0F;
        QTest::newRow("one negative value") << -7.0F;
        QTest::newRow("nothing finite") << std::nanf("");
    }

    void windowIsNeverEmpty() {
        QFETCH(float, value);
        const ValueSample valueSample(std::vector(50, value));
        QVERIFY(valueSample.isFlat());
        QVERIFY(valueSample.autoWindow().width() > 0);
    }

    void histogramIncludesItsUpperEdge() {
        QCOMPARE(ValueSample({-1, 0, 0.9F, 1, 3, 4, 5}).histogram({0, 4}, 4), (std::vector{2, 1, 0, 2}));
    }
};

QTEST_APPLESS_MAIN(ValueSampleTest)
#include "ValueSampleTest.moc"
