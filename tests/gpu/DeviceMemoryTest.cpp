#include "core/Error.h"
#include "tests/gpu/ProjectorSuite.h"

#include <QTest>

#include <algorithm>
#include <future>
#include <numeric>

using namespace raysum;
using namespace raysum::test;

namespace {

constexpr Size3 size{37, 21, 10};
const AxisProjectionRequest alongZ{.axis = Axis::Z, .slab = {0, size.z}};

Volume threes() {
    return constantVolume(size, ScalarType::UInt16, 3);
}

Projector projectorOfThrees() {
    return makeProjector(threes(), makeCudaBackend());
}

template <typename Job>
QString shortageReportedBy(const Job& job) {
    try {
        job();
    } catch (const OutOfDeviceMemory& error) {
        return error.what();
    }
    return {};
}

} // namespace

class DeviceMemoryTest : public QObject {
    Q_OBJECT

private slots:
    void init() {
        if (const auto reason = cudaUnavailableReason()) {
            QSKIP(reason->c_str());
        }
    }

    void volumeLargerThanTheDeviceIsStreamed() {
        // Only the first slice of this terabyte is ever read, so only that one has storage.
        const auto first = std::make_shared<Array>(Shape{2048, 2048}, ScalarType::UInt8);
        std::ranges::fill(first->as<std::uint8_t>(), 5);
        const Volume huge(Array({1 << 18, 2048, 2048}, ScalarType::UInt8, {first, first->bytes()}));
        const auto result = makeProjector(huge, makeCudaBackend()).project(AxisProjectionRequest{Axis::Z, {0, 1}});
        QCOMPARE(result->valueAt(first->count() - 1), 5.0);
    }

    void tooLargeResultIsReported_data() {
        QTest::addColumn<qint64>("columnCount");
        QTest::newRow("terabytes") << (qint64{1} << 36U);
        QTest::newRow("a size that overflows 64 bits") << (qint64{1} << 62U);
    }

    void tooLargeResultIsReported() {
        QFETCH(qint64, columnCount);
        const auto projector = projectorOfThrees();
        const auto view = projectionRequest(threes(), {Axis::Z, {0}, {columnCount}});
        const QString message = shortageReportedBy([&] { return projector.project(view); });
        QVERIFY2(message.contains("the result") && message.contains("--backend cpu"), qPrintable(message));
        QCOMPARE(projector.project(alongZ)->valueAt(0), 30.0);
    }

    void longUploadPutsEveryRowInItsPlace() {
        // More buffers' worth than go between two reports, in rows that need padding.
        constexpr Size3 large{251, 1000, 300};
        Volume volume(Array(shapeOf(large), ScalarType::Int32));
        const auto voxels = volume.voxels.as<std::int32_t>();
        std::iota(voxels.begin(), voxels.end(), 0);
        std::vector<double> reports;
        const Projector projector =
            makeProjector(volume, makeCudaBackend(), [&](double done) { reports.push_back(done); });
        const Array sums = projector.project(AxisProjectionRequest{Axis::X, {0, large.x}})->values();
        for (std::int64_t row = 0; row < large.y * large.z; ++row) {
            QCOMPARE(sums.as<std::int64_t>()[row], large.x * (row * large.x + large.x / 2));
        }
        QVERIFY(reports.size() > 1 && std::ranges::is_sorted(reports) && reports.back() == 1);
    }

    void cancelledUploadLeavesTheDeviceUsable() {
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 makeProjector(threes(), makeCudaBackend(), [](double) { throw Cancelled(); }));
        QCOMPARE(projectorOfThrees().project(alongZ)->valueAt(0), 30.0);
    }

    void resultOutlivesItsBackendOnAnotherThread() {
        auto result = projectorOfThrees().project(alongZ);
        const auto readAndRelease = [&result] {
            const auto last = std::move(result);
            return std::pair(last->valueAt(size.x * size.y - 1), last->pixels(MemorySpace::Host, 100));
        };
        const auto [value, pixels] = std::async(std::launch::async, readAndRelease).get();
        QCOMPARE(value, 30.0);
        QCOMPARE(std::count(pixels.data.get(), pixels.data.get() + size.x * size.y, 30.0F), size.x * size.y);
    }

    void denseVoxelsAreRefusedWhereRowsMustBeAligned() {
        const auto device = makeCudaBackend();
        const Projector dense{device, {threes().info(), device->upload(threes().voxels, ignoreProgress)}};
        QVERIFY_THROWS_EXCEPTION(std::logic_error, project(dense, alongZ));
        const Projector pitched{device, {threes().info(), device->prepareVolume(dense.volume.voxels, ignoreProgress)}};
        QCOMPARE(project(pitched, alongZ), Values(size.x * size.y, 30));
    }

    void heldResultIsNotOverwritten() {
        const auto projector = projectorOfThrees();
        const auto held = projector.project(alongZ);
        const auto next = projector.project(AxisProjectionRequest{.axis = Axis::Z, .slab = {0, 1}});
        QCOMPARE(held->valueAt(0), 30.0);
        QCOMPARE(next->valueAt(0), 3.0);
    }

    void framesReuseTheirMemory_data() {
        QTest::addColumn<MemorySpace>("memory");
        QTest::newRow("on the device") << MemorySpace::Device;
        QTest::newRow("pinned") << MemorySpace::Host;
    }

    void framesReuseTheirMemory() {
        QFETCH(MemorySpace, memory);
        const auto projector = projectorOfThrees();
        const auto frame = [&](const Projector& source) {
            return source.project(projectionRequest(threes(), {Axis::Z, {0}, {50}}))->pixels(memory, 100);
        };
        const float* first = frame(projector).data.get();
        // Had that buffer been freed, the driver would hand it to this other back end.
        const auto other = projectorOfThrees();
        const DisplayBuffer others = frame(other);
        const DisplayBuffer second = frame(projector);
        QCOMPARE(second.memory, memory);
        QCOMPARE(second.data.get(), first);
    }
};

QTEST_GUILESS_MAIN(DeviceMemoryTest)
#include "DeviceMemoryTest.moc"
