#include "core/image/VolumeStatistics.h"
#include "core/image/Downsample.h"
#include "tests/support/Volumes.h"

#include <QTest>

#include <algorithm>
#include <cmath>

using namespace raysum;
using namespace raysum::test;

namespace {

Volume row(const std::vector<double>& values, ScalarType type) {
    return makeVolume({std::ssize(values), 1, 1}, type, [&](const Size3& voxel) { return values[voxel.x]; });
}

} // namespace

/// The statistics of a volume, and its means over blocks.
class VolumeStatisticsTest : public QObject {
    Q_OBJECT

private slots:
    void summarises_data() {
        QTest::addColumn<Volume>("volume");
        QTest::addColumn<std::optional<Interval>>("range");
        QTest::addColumn<double>("sum");
        QTest::addColumn<int>("nanCount");
        const auto range = [](double low, double high) { return std::optional(Interval{low, high}); };
        QTest::newRow("a sum past 32 bits")
            << constantVolume({100, 100, 100}, ScalarType::UInt16, 65535) << range(65535, 65535) << 65535e6 << 0;
        QTest::newRow("negative values") << row({-3, -1}, ScalarType::Int8) << range(-3, -1) << -4.0 << 0;
        QTest::newRow("a negative slope")
            << withRescale(row({1, 3}, ScalarType::UInt8), {-2, 10}) << range(4, 8) << 12.0 << 0;
        QTest::newRow("NaN and infinity get no intercept")
            << withRescale(row({NAN, 1, INFINITY}, ScalarType::Float32), {1, 10}) << range(11, 11) << 11.0 << 1;
        QTest::newRow("nothing finite") << row({NAN, NAN}, ScalarType::Float64) << std::optional<Interval>() << 0.0
                                        << 2;
    }

    void summarises() {
        QFETCH(const Volume, volume);
        const VolumeStatistics summary = volumeStatistics(volume);
        QTEST(summary.range, "range");
        QTEST(summary.sum, "sum");
        QTEST(static_cast<int>(summary.nanCount), "nanCount");
    }

    void downsampleKeepsPartialBlocks() {
        const Volume ramp = makeVolume({3, 2, 4}, ScalarType::Int16,
                                       [](const Size3& voxel) { return voxel.x + 10 * voxel.y + 100 * voxel.z; });
        const Volume reduced = downsample(withRescale(withSpacing(ramp, {1, 2, 3}), {2, 1}), {2, 2, 3}, ignoreProgress);
        QCOMPARE(reduced.size(), (Size3{2, 1, 2}));
        QCOMPARE(reduced.spacingMm(), (Vec3{2, 4, 9}));
        QCOMPARE(reduced.rescale, Rescale{});
        QVERIFY(std::ranges::equal(reduced.voxels.as<float>(), std::array{212, 215, 612, 615}));
    }

    void downsampleLeavesOutWhatIsNotFinite() {
        const Volume reduced = downsample(row({NAN, 4, INFINITY, NAN}, ScalarType::Float32), {2, 1, 1}, ignoreProgress);
        QCOMPARE(reduced.voxels.valueAt(0), 4.0);
        QVERIFY(std::isnan(reduced.voxels.valueAt(1)));
    }
};

QTEST_APPLESS_MAIN(VolumeStatisticsTest)
#include "VolumeStatisticsTest.moc"
