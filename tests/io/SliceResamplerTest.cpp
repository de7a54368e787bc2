#include "io/support/SliceResampler.h"

#include "core/image/Padding.h"

#include <QTest>

#include <cmath>

using namespace raysum;

namespace {

/// Slices of one row, each shifted by 0.3 voxels against the one before.
class TiltedRows final : public ImageReader {
public:
    TiltedRows(std::vector<float> row, const std::optional<Interval>& padding)
        : ImageReader(
              {.size = {std::ssize(row), 1, 4},
               .type = ScalarType::Float32,
               .rescale = {2, 10},
               .padding = padding,
               .slicePositionMm =
                   [](std::int64_t z) { return Vec3{0.3 * static_cast<double>(z), 0, static_cast<double>(z)}; }}),
          m_row(std::move(row)) {}

    void readSlices(Frame /*frame*/, IndexRange slices, std::byte* voxels) override {
        for (std::int64_t z = 0; z < slices.count(); ++z) {
            std::ranges::copy(std::as_bytes(std::span(m_row)), voxels + z * header().bytesPerSlice());
        }
    }

private:
    std::vector<float> m_row;
};

} // namespace

class SliceResamplerTest : public QObject {
    Q_OBJECT

private slots:
    void blendsNothingThatIsMissing_data() {
        QTest::addColumn<float>("outside");
        QTest::newRow("padding") << -2000.0F;
        QTest::newRow("NaN") << NAN;
    }

    void blendsNothingThatIsMissing() {
        QFETCH(const float, outside);
        const auto reader = onRegularGrid(
            std::make_unique<TiltedRows>(std::vector{outside, outside, 40.0F, 40.0F, 40.0F, outside, outside},
                                         Interval{-2000, -2000}),
            false);
        const ImageInfo& header = reader->header();
        Volume volume = emptyVolume(header, header.size);
        reader->readSlices({}, {0, header.size.z}, volume.voxels.bytes());
        for (std::int64_t z = 0; z < header.size.z; ++z) {
            for (std::int64_t x = 1; x < header.size.x - 1; ++x) {
                const double value = volume.voxels.valueAt(z * header.size.x + x);
                const double nearest = std::round(static_cast<double>(x) - 0.3 * static_cast<double>(z));
                if (nearest >= 2 && nearest <= 4) {
                    QCOMPARE(value, 90);
                } else {
                    QVERIFY(std::isnan(outside) ? std::isnan(value) : isPadding(volume.padding, value));
                }
            }
        }
    }
};

QTEST_APPLESS_MAIN(SliceResamplerTest)
#include "SliceResamplerTest.moc"
