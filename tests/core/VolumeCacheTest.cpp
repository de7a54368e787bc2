#include "core/compute/VolumeCache.h"

#include "tests/core/SimulatedGpu.h"
#include "tests/support/Volumes.h"

#include <QTest>

#include <cmath>
#include <future>
#include <semaphore>

using namespace raysum;
using namespace raysum::test;

namespace {

Volume ramp() {
    return makeVolume({4, 1, 1}, ScalarType::UInt8, [](const Size3& at) { return at.x; });
}

void cancel(double /*fractionDone*/) {
    throw Cancelled();
}

} // namespace

class VolumeCacheTest : public QObject {
    Q_OBJECT

private slots:
    void uploadsOnceUntilItIsReleased() {
        SimulatedGpu gpu;
        VolumeCache cache(ramp());
        QVERIFY(!cache.onGpu());
        const std::weak_ptr<const Image> voxels = cache.on(gpu, {}, ignoreProgress).voxels;
        QCOMPARE(cache.on(gpu, {}, ignoreProgress).voxels, voxels.lock());
        QCOMPARE(cache.onGpu(), voxels.lock());
        QCOMPARE(gpu.uploadCount.load(), 1);

        cache.release();
        QVERIFY(voxels.expired());
        QCOMPARE(cache.on(gpu, {}, ignoreProgress).voxels->valueAt(3), 3.0);
        QCOMPARE(gpu.uploadCount.load(), 2);
    }

    void masksOncePerSelection() {
        SimulatedGpu gpu;
        VolumeCache cache(ramp());
        const UploadedVolume first = cache.on(gpu, {.above = 1}, ignoreProgress);
        QCOMPARE(first.type, ScalarType::Float32);
        QVERIFY(std::isnan(first.voxels->valueAt(1)) && first.voxels->valueAt(2) == 2);
        QCOMPARE(cache.on(gpu, {}, ignoreProgress).type, ScalarType::UInt8);
        QCOMPARE(cache.on(gpu, {.above = 1}, ignoreProgress).voxels, first.voxels);
        QCOMPARE(gpu.maskCount.load(), 1);

        const std::weak_ptr<const Image> second = cache.on(gpu, {.above = 2}, ignoreProgress).voxels;
        QVERIFY(std::isnan(second.lock()->valueAt(2)) && first.voxels->valueAt(2) == 2);
        cache.releaseMasked();
        QVERIFY(second.expired() && cache.onGpu());
        QCOMPARE(gpu.uploadCount.load(), 1);
    }

    void newSpacingTakesOverTheVoxels() {
        SimulatedGpu gpu;
        VolumeCache before(ramp());
        const ImagePtr voxels = before.on(gpu, {}, ignoreProgress).voxels;
        VolumeCache after(withSpacing(before.host(), {2, 3, 4}), before.onGpu());
        const UploadedVolume volume = after.on(gpu, {}, ignoreProgress);
        QCOMPARE(volume.voxels, voxels);
        QCOMPARE(volume.spacingMm(), (Vec3{2, 3, 4}));
        QCOMPARE(gpu.uploadCount.load(), 1);
    }

    void anotherBackendFreesTheCopiesOfTheFirst() {
        SimulatedGpu gpu;
        CpuBackend cpu;
        VolumeCache cache(ramp());
        const std::weak_ptr<const Image> masked = cache.on(gpu, {.above = 1}, ignoreProgress).voxels;
        const std::weak_ptr<const Image> whole = cache.onGpu();
        QCOMPARE(cache.on(cpu, {.above = 1}, ignoreProgress).voxels->valueAt(2), 2.0);
        QVERIFY(masked.expired() && whole.expired() && !cache.onGpu());
    }

    void cancelledUploadIsMadeAgain() {
        SimulatedGpu gpu;
        VolumeCache cache(ramp());
        QVERIFY_THROWS_EXCEPTION(Cancelled, std::ignore = cache.on(gpu, {}, cancel));
        QCOMPARE(cache.on(gpu, {}, ignoreProgress).voxels->valueAt(3), 3.0);
    }

    void secondThreadWaitsForTheUploadAndCanBeCancelled() {
        SimulatedGpu gpu;
        VolumeCache cache(ramp());
        std::binary_semaphore started(0);
        std::binary_semaphore mayEnd(0);
        auto first = std::async(std::launch::async, [&] {
            return cache.on(gpu, {}, [&](double /*fractionDone*/) {
                started.release();
                mayEnd.acquire();
            });
        });
        started.acquire();
        auto cancelled = std::async(std::launch::async, [&] { return cache.on(gpu, {}, cancel); });
        cancelled.wait();
        mayEnd.release();
        QVERIFY_THROWS_EXCEPTION(Cancelled, cancelled.get());
        QCOMPARE(cache.on(gpu, {}, ignoreProgress).voxels, first.get().voxels);
        QCOMPARE(gpu.uploadCount.load(), 1);
    }
};

QTEST_APPLESS_MAIN(VolumeCacheTest)
#include "VolumeCacheTest.moc"
