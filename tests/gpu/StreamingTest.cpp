#include "core/Error.h"
#include "core/compute/VolumeCache.h"
#include "tests/gpu/ProjectorSuite.h"

#include <cstring>

using namespace raysum;
using namespace raysum::test;

namespace {

constexpr std::size_t mebibyte = 1 << 20;

bool sameBits(const Array& a, const Array& b) {
    return a.shape() == b.shape() && a.type() == b.type() && std::memcmp(a.bytes(), b.bytes(), a.byteCount()) == 0;
}

Array valuesOf(const Projector& projector, const ProjectionRequest& request) {
    return projector.project(request)->values();
}

RayProjectionRequest stackOf(const Volume& volume, Axis rotationAxis, int angleCount, const Reduction& reduction = {}) {
    return wholeStack(volume, rotationAxis, evenAngles(angleCount, 360), reduction);
}

void verifyUnchangedByLimit(const Volume& volume, const std::vector<ProjectionRequest>& requests,
                            std::size_t limitBytes) {
    const auto device = makeCudaBackend(limitBytes);
    const auto limited = makeProjector(volume, device);
    const auto whole = makeProjector(volume, makeCudaBackend());
    for (const ProjectionRequest& request : requests) {
        QVERIFY2(sameBits(valuesOf(limited, request), valuesOf(whole, request)), describe(request).c_str());
    }
    QCOMPARE_GT(device->memoryUse().peakBytes, 0U);
    QCOMPARE_LE(device->memoryUse().peakBytes, limitBytes);
}

/// Asks for what the window does while the user drags, and holds each image until the next one is there.
class Dragging {
public:
    Dragging(const std::shared_ptr<Backend>& device, const Volume& volume)
        : m_volume(volume), m_projector(makeProjector(volume, device)) {}

    void showFrames(int first, int end) {
        for (int frame = first; frame < end; ++frame) {
            RayProjectionRequest sinogram = wholeSinogram(m_volume, Axis::Z, evenAngles(180, 180));
            sinogram.rows = {frame, frame + 1 + frame % 2};
            m_shown = {show(wholeProjection(m_volume, Axis::Z, 17.0 * frame)),
                       show(AxisProjectionRequest{Axis::Z, {frame, frame + 1}}), show(sinogram)};
        }
    }

    [[nodiscard]] MemorySpace memory() const { return m_shown.front().second.memory; }

private:
    using Shown = std::pair<ImagePtr, DisplayBuffer>;

    Shown show(const ProjectionRequest& request) {
        const auto result = m_projector.project(request);
        return {result, result->pixels(MemorySpace::Device, 8192)};
    }

    Volume m_volume;
    Projector m_projector;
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
        QTest::newRow("missing values") << ScalarType::Float32 << ProjectionMode::Max;
        QTest::newRow("the median") << ScalarType::Int16 << ProjectionMode::Median;
    }

    void limitChangesNoBit() {
        QFETCH(const ScalarType, type);
        QFETCH(const ProjectionMode, mode);
        const Volume noise = withSpacing(noiseVolume({83, 70, 77}, type), {0.8, 1, 1.3});
        const Volume volume = type == ScalarType::Float32 ? withMissing(noise) : noise;
        verifyUnchangedByLimit(volume, everyKindOfRequest(volume, {mode}), 3 * mebibyte / 4);
    }

    void fansAndXraysAreStreamed() {
        const Volume volume = noiseVolume({83, 70, 77}, ScalarType::Int16);
        const Reduction xray{ProjectionMode::Xray, -1000, 1e-6};
        std::vector<ProjectionRequest> requests = everyKindOfRequest(volume, xray);
        for (const Axis rotationAxis : allAxes) {
            const Beam fan{BeamKind::Fan, 150, 100, {1, 2, 3}};
            requests.insert(requests.end(), {projectionRequest(volume, {rotationAxis, {33}, {171, 1}, fan}, xray),
                                             stackRequest({rotationAxis, {0, 70}, {171, 1}, fan}, {5, 60}),
                                             sinogramRequest({rotationAxis, {0, 70}, {171, 1}, fan}, {5, 60})});
        }
        verifyUnchangedByLimit(volume, requests, 3 * mebibyte / 4);
    }

    void raysAcrossSlicesAreStreamed_data() {
        QTest::addColumn<ProjectionMode>("mode");
        QTest::addColumn<bool>("volumeFits");
        for (const ProjectionMode mode :
             {ProjectionMode::Integral, ProjectionMode::Mean, ProjectionMode::Min, ProjectionMode::Std}) {
            QTest::newRow(std::string(traitsOf(mode).name).c_str()) << mode << false;
        }
        QTest::newRow("only the result is too large") << ProjectionMode::Sum << true;
    }

    void raysAcrossSlicesAreStreamed() {
        QFETCH(const ProjectionMode, mode);
        QFETCH(const bool, volumeFits);
        const Volume volume = withMissing(noiseVolume(volumeFits ? oddSize : Size3{63, 50, 77}, ScalarType::Float32));
        const Beam cone{BeamKind::Cone, 150, 100, {1, 2, 3}, 161};
        RayProjectionRequest stack = withVectors(
            volume, projectionRequest(volume, {Axis::Z, {0, 1, 2, 50}, {171, 1}, cone, FreeView{20}}, {mode}));
        stack.layout = RayLayout::ProjectionStack;
        const auto device = makeCudaBackend(3 * mebibyte / 4);
        const auto limited = makeProjector(volume, device);
        const auto whole = makeProjector(volume, makeCudaBackend());
        for (const RayProjectionRequest& request :
             {projectionRequest(volume, {Axis::Z, {33}, {171, 1}, cone}, {mode}),
              projectionRequest(volume, {Axis::X, {70}, {171, 1}, cone}, {mode}, Interval{-9.2, 14}),
              projectionRequest(volume, {Axis::Z, {100}, {171, 1}, {.rowCount = 150}, FreeView{-65, 30}}, {mode}),
              stackRequest({Axis::Y, {0, 70}, {171, 1}, cone}, {5, 160}, {mode}), stack}) {
            QCOMPARE_LE(errorOfPeak(project(limited, request), project(whole, request)), rayTolerance);
        }
        QCOMPARE_LE(device->memoryUse().peakBytes, 3 * mebibyte / 4);
    }

    void resultsMayExceedTheLimit() {
        const Volume volume = noiseVolume({41, 37, 70}, ScalarType::UInt8);
        verifyUnchangedByLimit(volume,
                               {stackOf(volume, Axis::Z, 100), stackOf(volume, Axis::X, 100, {ProjectionMode::Mean}),
                                wholeSinogram(volume, Axis::Z, evenAngles(5001, 180))},
                               mebibyte);
    }

    void stacksOfManySliceGroupsAreRight() {
        const Volume volume = noiseVolume({35, 141, 67}, ScalarType::Int16);
        const Projector projector = makeProjector(volume, makeCudaBackend());
        for (const Axis rotationAxis : allAxes) {
            for (const double pitchFactor : {0.4, 1.0, 2.7, 0x1p32}) {
                RayProjectionRequest stack = stackOf(volume, rotationAxis, 19);
                stack.circular().detector = {pitchFactor > 3 ? 5 : 150, pitchFactor};
                QCOMPARE_LE(errorOfPeak(project(projector, stack), referenceValues(volume, stack)), 1e-5);
            }
        }
    }

    void streamsShareTheDeviceAndCanBeCancelled() {
        const Volume volume = noiseVolume({64, 64, 300}, ScalarType::Float32);
        const auto device = makeCudaBackend(2 * mebibyte);
        verifyTwoQueues(makeProjector(volume, device), stackOf(volume, Axis::Z, 8), wholeAxis(volume, Axis::Y));
        QCOMPARE_LE(device->memoryUse().peakBytes, 2 * mebibyte);
    }

    void roomReturnsWithAReleasedVolume() {
        // Two such volumes leave too little for the cone's result of 1 MiB, and one leaves enough.
        const Volume volume = constantVolume({128, 128, 128}, ScalarType::UInt16, 1);
        const auto cone = projectionRequest(volume, {Axis::Z, {0}, {512}, {BeamKind::Cone, 500, 500, {}, 512}});
        const auto device = makeCudaBackend(10 * mebibyte);
        const Projector projector = makeProjector(volume, device);
        Projector other = makeProjector(volume, device);
        QCOMPARE(projector.project(cone)->memory(), MemorySpace::Host);
        other = {};
        QCOMPARE(projector.project(cone)->memory(), MemorySpace::Device);
    }

    void smallVolumesInTurnAllocateNothing() {
        const Volume slice = noiseVolume({256, 256, 1}, ScalarType::Float32);
        const auto device = makeCudaBackend();
        const auto stroke = [&] { (void)makeProjector(slice, device).project(wholeSinogram(slice, Axis::Z, {0, 30})); };
        stroke();
        const std::size_t allocations = device->memoryUse().allocationCount;
        stroke();
        QCOMPARE(device->memoryUse().allocationCount, allocations);
    }

    void tooLowLimitIsReported() {
        const Volume volume = noiseVolume({1024, 1024, 2}, ScalarType::UInt16);
        try {
            valuesOf(makeProjector(volume, makeCudaBackend(mebibyte)), wholeProjection(volume, Axis::Z, 10));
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
        const auto device = makeCudaBackend(static_cast<std::size_t>(limitInVolumes * volumeBytes));
        Dragging dragging(device, volume);
        dragging.showFrames(0, 4);
        const std::size_t allocations = device->memoryUse().allocationCount;
        QCOMPARE_GT(allocations, 0U);
        dragging.showFrames(4, 16);
        QCOMPARE(device->memoryUse().allocationCount, allocations);
        QCOMPARE(dragging.memory(), memory);
        QCOMPARE_LE(static_cast<double>(device->memoryUse().peakBytes), 1.25 * volumeBytes);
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
        const auto device = makeCudaBackend();
        const std::unique_ptr<VolumeUpload> upload = device->beginUpload();
        for (int count = 1; count <= toldSlices; ++count) {
            upload->addSlices(read.voxels, count);
        }
        VolumeCache cache(volume, upload->finish(volume.voxels));
        bool uploaded = false;
        const Projector projector{device, cache.on(*device, {}, [&](double /*done*/) { uploaded = true; })};
        QCOMPARE(uploaded, uploadsAgain);
        const ProjectionRequest request = wholeAxis(volume, Axis::Y);
        QCOMPARE(project(projector, request), referenceValues(volume, request));
    }

    void largeSidesStream() {
        for (const Axis along : allAxes) {
            Size3 size{8, 8, 8};
            size[along] = 70'001;
            const Volume volume = noiseVolume(size, ScalarType::UInt8);
            const Axis across = along == Axis::Z ? Axis::X : Axis::Z;
            const std::vector<ProjectionRequest> requests{wholeAxis(volume, across), wholeProjection(volume, along, 33),
                                                          stackOf(volume, along, 2)};
            verifyUnchangedByLimit(volume, requests, 4 * mebibyte);
            const auto lengthwise = stackRequest({across, {0, 1e-4, 90, 90.0001}, {9}}, {0, 5});
            for (const ProjectionRequest& request : {requests.back(), ProjectionRequest(lengthwise)}) {
                const Values values = project(makeProjector(volume, makeCudaBackend()), request);
                QCOMPARE_LE(errorOfPeak(values, referenceValues(volume, request)), 1e-5);
            }
        }
    }

    void largeVolumesStreamPastTwoToThe32Voxels() {
        const Size3 size{2048, 2048, 1025};
        Volume volume = untouchedZeros(size);
        volume.voxels.as<std::uint8_t>().back() = 7;
        const Projector projector = makeProjector(volume, makeCudaBackend(1024 * mebibyte));
        QCOMPARE(project(projector, wholeAxis(volume, Axis::Z)).back(), 7.0);
        QCOMPARE(project(projector, projectionRequest(volume, {Axis::Z, {0}, {size.x}})).back(), 7.0);
    }
};

QTEST_APPLESS_MAIN(StreamingTest)
#include "StreamingTest.moc"
