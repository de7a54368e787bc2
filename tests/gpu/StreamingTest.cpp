#include "core/Error.h"
#include "tests/gpu/ProjectorSuite.h"

#include <cstring>

using namespace raysum;
using namespace raysum::test;

namespace {

constexpr std::size_t mebibyte = 1 << 20;

bool sameBits(const Array& a, const Array& b) {
    return a.shape() == b.shape() && a.type() == b.type() && std::memcmp(a.bytes(), b.bytes(), a.byteCount()) == 0;
}

Array valuesOf(Projector& projector, const ProjectionRequest& request, const Progress& progress = ignoreProgress) {
    return projector.project(request, progress)->values();
}

SinogramRequest sweepOf(const Volume& volume, Axis rotationAxis, int angleCount, const Reduction& reduction = {}) {
    SinogramRequest sweep = wholeSinogram(volume, rotationAxis, evenAngles(angleCount, 360), reduction);
    sweep.eachSlice = true;
    return sweep;
}

void verifyUnchangedByLimit(const Volume& volume, const std::vector<ProjectionRequest>& requests,
                            std::size_t limitBytes) {
    const CudaDevice device(limitBytes);
    const auto limited = device.makeProjector(volume, ignoreProgress);
    const auto whole = CudaDevice().makeProjector(volume, ignoreProgress);
    for (const ProjectionRequest& request : requests) {
        QVERIFY2(sameBits(valuesOf(*limited, request), valuesOf(*whole, request)), describe(request).c_str());
    }
    QCOMPARE_GT(device.peakBytes(), 0U);
    QCOMPARE_LE(device.peakBytes(), limitBytes);
}

/// Asks for what the window does while the user drags, and holds each picture until the next one is there.
class Dragging {
public:
    Dragging(const CudaDevice& device, const Volume& volume)
        : m_volume(volume), m_projector(device.makeProjector(volume, ignoreProgress)) {}

    void showFrames(int first, int end) {
        for (int frame = first; frame < end; ++frame) {
            SinogramRequest sinogram = wholeSinogram(m_volume, Axis::Z, evenAngles(180, 180));
            sinogram.slices = {frame, frame + 1 + frame % 2};
            m_shown = {show(wholeView(m_volume, Axis::Z, 17.0 * frame)),
                       show(AxisProjectionRequest{Axis::Z, {frame, frame + 1}}), show(sinogram)};
        }
    }

    [[nodiscard]] MemorySpace memory() const { return m_shown.front().second.memory; }

private:
    using Shown = std::pair<std::shared_ptr<const Image>, DisplayBuffer>;

    Shown show(const ProjectionRequest& request) {
        const auto result = m_projector->project(request, ignoreProgress);
        return {result, result->pixels(MemorySpace::Device, 8192)};
    }

    Volume m_volume;
    std::unique_ptr<Projector> m_projector;
    std::vector<Shown> m_shown;
};

} // namespace

class StreamingTest : public QObject {
    Q_OBJECT

private slots:
    void init() {
        if (const auto reason = cudaUnavailableReason()) {
            QSKIP(reason->c_str());
        }
    }

    void limitChangesNoBit_data() {
        QTest::addColumn<ScalarType>("type");
        QTest::addColumn<ProjectionMode>("mode");
        QTest::newRow("exact sums") << ScalarType::UInt16 << ProjectionMode::Sum;
        QTest::newRow("sums whose order matters") << ScalarType::Float64 << ProjectionMode::Integral;
        QTest::newRow("a level taken from the whole volume") << ScalarType::Float32 << ProjectionMode::Std;
        QTest::newRow("holes") << ScalarType::Float32 << ProjectionMode::Max;
        QTest::newRow("the median") << ScalarType::Int16 << ProjectionMode::Median;
    }

    void limitChangesNoBit() {
        QFETCH(const ScalarType, type);
        QFETCH(const ProjectionMode, mode);
        const Volume noise = withSpacing(noiseVolume({83, 70, 77}, type), {0.8, 1, 1.3});
        const Volume volume = type == ScalarType::Float32 ? withMissing(noise) : noise;
        verifyUnchangedByLimit(volume, everyKindOfRequest(volume, {mode}), 3 * mebibyte / 4);
    }

    void fansAndXraysAreStreamedButConesAreNot() {
        const Volume volume = noiseVolume({83, 70, 77}, ScalarType::Int16);
        const Reduction xray{ProjectionMode::Xray, -1000, 1e-6};
        std::vector<ProjectionRequest> requests = everyKindOfRequest(volume, xray);
        for (const Axis rotationAxis : allAxes) {
            const Beam fan{BeamKind::Fan, 150, 100, {1, 2, 3}};
            requests.insert(requests.end(),
                            {ViewRequest{rotationAxis, 33, {171, 1}, xray, {}, fan},
                             SinogramRequest{rotationAxis, {5, 60}, true, {0, 70}, {171, 1}, {}, fan},
                             SinogramRequest{rotationAxis, {5, 60}, false, {0, 70}, {171, 1}, {}, fan}});
        }
        verifyUnchangedByLimit(volume, requests, 3 * mebibyte / 4);

        const ViewRequest cone{.detector = {9, 1}, .beam = {BeamKind::Cone, 150, 100, {}, 9}};
        const auto limited = CudaDevice(3 * mebibyte / 4).makeProjector(volume, ignoreProgress);
        QVERIFY_THROWS_EXCEPTION(OutOfDeviceMemory, valuesOf(*limited, cone));
    }

    void resultsMayExceedTheLimit() {
        const Volume volume = noiseVolume({41, 37, 70}, ScalarType::UInt8);
        verifyUnchangedByLimit(volume,
                               {sweepOf(volume, Axis::Z, 100), sweepOf(volume, Axis::X, 100, {ProjectionMode::Mean}),
                                wholeSinogram(volume, Axis::Z, evenAngles(5001, 180))},
                               mebibyte);
    }

    void sweepsOfManyBundlesAreRight() {
        const Volume volume = noiseVolume({35, 141, 67}, ScalarType::Int16);
        const auto projector = CudaDevice().makeProjector(volume, ignoreProgress);
        for (const Axis rotationAxis : allAxes) {
            for (const double pitchFactor : {0.4, 1.0, 2.7, 0x1p32}) {
                SinogramRequest sweep = sweepOf(volume, rotationAxis, 19);
                sweep.detector = {pitchFactor > 3 ? 5 : 150, pitchFactor};
                QCOMPARE_LE(errorOfPeak(project(*projector, sweep), referenceValues(volume, sweep)), 1e-5);
            }
        }
    }

    void streamsYieldAndCanBeCancelled() {
        const Volume volume = noiseVolume({64, 64, 300}, ScalarType::Float32);
        const auto projector = CudaDevice(2 * mebibyte).makeProjector(volume, ignoreProgress);
        const ProjectionRequest sweep = sweepOf(volume, Axis::Z, 8);
        const ProjectionRequest urgent = wholeAxis(volume, Axis::Y);
        const Array sweepAlone = valuesOf(*projector, sweep);
        const Array urgentAlone = valuesOf(*projector, urgent);

        QVERIFY_THROWS_EXCEPTION(Cancelled, valuesOf(*projector, sweep, [](double /*done*/) { throw Cancelled(); }));
        Values reports;
        const Array interrupted = valuesOf(*projector, sweep, [&](double done) {
            QVERIFY(reports.size() > 2 || sameBits(valuesOf(*projector, urgent), urgentAlone));
            reports.push_back(done);
        });
        QVERIFY(sameBits(interrupted, sweepAlone));
        QVERIFY(reports.size() > 2 && std::ranges::is_sorted(reports) && reports.back() < 1);
    }

    void tooLowLimitIsReported() {
        const Volume volume = noiseVolume({1024, 1024, 2}, ScalarType::UInt16);
        try {
            valuesOf(*CudaDevice(mebibyte).makeProjector(volume, ignoreProgress), wholeView(volume, Axis::Z, 10));
            QFAIL("a slice of 2 MiB fitted in 1 MiB");
        } catch (const OutOfDeviceMemory& error) {
            QVERIFY2(QString(error.what()).contains("--device-memory 1 is too little"), error.what());
        }
    }

    void framesAllocateNothing_data() {
        QTest::addColumn<double>("limitInVolumes");
        QTest::addColumn<MemorySpace>("memory");
        QTest::newRow("without a limit that matters") << 100.0 << MemorySpace::Device;
        QTest::newRow("resident in a quarter more than the volume") << 1.25 << MemorySpace::Device;
        QTest::newRow("streamed") << 0.5 << MemorySpace::Host;
    }

    void framesAllocateNothing() {
        QFETCH(const double, limitInVolumes);
        QFETCH(const MemorySpace, memory);
        const Volume volume = noiseVolume({200, 200, 200}, ScalarType::Float32);
        const auto volumeBytes = static_cast<double>(volume.voxels.byteCount());
        const CudaDevice device(static_cast<std::size_t>(limitInVolumes * volumeBytes));
        Dragging dragging(device, volume);
        dragging.showFrames(0, 4);
        const std::size_t allocations = device.allocationCount();
        QCOMPARE_GT(allocations, 0U);
        dragging.showFrames(4, 16);
        QCOMPARE(device.allocationCount(), allocations);
        QCOMPARE(dragging.memory(), memory);
        QCOMPARE_LE(static_cast<double>(device.peakBytes()), 1.25 * volumeBytes);
    }

    void uploadWhileReading_data() {
        QTest::addColumn<int>("toldSlices");
        QTest::addColumn<bool>("sameVolume");
        QTest::addColumn<bool>("uploadsAgain");
        QTest::newRow("is taken over") << 11 << true << false;
        QTest::newRow("is not waited for when it lacks slices") << 6 << true << true;
        QTest::newRow("is not taken for another volume") << 11 << false << true;
    }

    void uploadWhileReading() {
        QFETCH(const int, toldSlices);
        QFETCH(const bool, sameVolume);
        QFETCH(const bool, uploadsAgain);
        const Volume read = noiseVolume(oddSize, ScalarType::UInt16);
        const Volume volume = sameVolume ? read : constantVolume(oddSize, ScalarType::UInt16, 3);
        const CudaDevice device;
        const SliceReadyCallback observer = device.uploadWhileReading();
        for (int count = 1; count <= toldSlices; ++count) {
            observer(read.voxels, count);
        }
        bool uploaded = false;
        const auto projector = device.makeProjector(volume, [&](double /*done*/) { uploaded = true; });
        QCOMPARE(uploaded, uploadsAgain);
        const ProjectionRequest request = wholeAxis(volume, Axis::Y);
        QCOMPARE(project(*projector, request), referenceValues(volume, request));
    }

    void largeSidesStream() {
        for (const Axis along : allAxes) {
            Size3 size{8, 8, 8};
            size[along] = 70'001;
            const Volume volume = noiseVolume(size, ScalarType::UInt8);
            const Axis across = along == Axis::Z ? Axis::X : Axis::Z;
            const std::vector<ProjectionRequest> requests{wholeAxis(volume, across), wholeView(volume, along, 33),
                                                          sweepOf(volume, along, 2)};
            verifyUnchangedByLimit(volume, requests, 4 * mebibyte);
            const SinogramRequest lengthwise{across, {0, 5}, true, {0, 1e-4, 90, 90.0001}, {9}};
            for (const ProjectionRequest& request : {requests.back(), ProjectionRequest(lengthwise)}) {
                const Values values = project(*CudaDevice().makeProjector(volume, ignoreProgress), request);
                QCOMPARE_LE(errorOfPeak(values, referenceValues(volume, request)), 1e-5);
            }
        }
    }

    void largeVolumesStreamPastTwoToThe32Voxels() {
        const Size3 size{2048, 2048, 1025};
        Volume volume = untouchedZeros(size);
        volume.voxels.as<std::uint8_t>().back() = 7;
        const auto projector = CudaDevice(1024 * mebibyte).makeProjector(volume, ignoreProgress);
        QCOMPARE(project(*projector, wholeAxis(volume, Axis::Z)).back(), 7.0);
        QCOMPARE(project(*projector, ViewRequest{Axis::Z, 0, {size.x}}).back(), 7.0);
    }
};

QTEST_APPLESS_MAIN(StreamingTest)
#include "StreamingTest.moc"
