// Stepping through time points: the cache, playing, and the contrast.

#include "tests/support/Volumes.h"
#include "tests/ui/model/support/FakeGpu.h"
#include "tests/ui/model/support/SessionFixture.h"
#include "tests/ui/model/support/TestFiles.h"
#include "ui/model/ScanActions.h"
#include "ui/model/ShownLayers.h"

#include <QSignalSpy>

using namespace raysum;
using test::SessionFixture;

namespace {

constexpr Size3 seriesSize{8, 8, 4};
constexpr double timePointBytes = 8 * 8 * 4 * 2;

/// Each voxel is `gain` times one more than its x.
Volume rampOf(int gain) {
    Volume volume = test::constantVolume(seriesSize, ScalarType::UInt16, 0);
    for (int index = 0; std::uint16_t& voxel : volume.voxels.as<std::uint16_t>()) {
        voxel = static_cast<std::uint16_t>(gain * (index++ % 8 + 1));
    }
    return volume;
}

void playTo(Session& session, int stepCount, std::vector<int>& shown) {
    const QObject context;
    QObject::connect(&session.images(), &ImageScheduler::changed, &context, [&](ImageRole role) {
        if (role == ImageRole::Projection && std::ssize(shown) < stepCount) {
            shown.push_back(static_cast<int>(session.images().displayImage(role)->result->valueAt(0)));
        }
    });
    session.change([](ViewerState& state) { state.views.timePointsPerSecond = 250; });
    session.setPlayingTime(true);
    QTRY_COMPARE_WITH_TIMEOUT(std::ssize(shown), stepCount, test::patienceMs);
}

Interval windowOf(const Session& session, ViewName view, int layer = 0) {
    return shownLayers(session, view).at(layer).colorMapping.window;
}

} // namespace

class TimeTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    /// Time point t has the gain `firstGain` + t, and the projection's first value is 4 times that.
    QString writeRamps(int count, int firstGain = 1) {
        std::vector<Volume> timePoints;
        timePoints.reserve(count);
        for (int time = 0; time < count; ++time) {
            timePoints.push_back(rampOf(firstGain + time));
        }
        return test::writeSeries(m_folder, "ramps.nrrd", timePoints);
    }

private slots:
    void cacheKeepsToItsLimits_data() {
        QTest::addColumn<double>("hostRoom");
        QTest::addColumn<double>("deviceRoom");
        QTest::addColumn<int>("onHost");
        QTest::addColumn<int>("onDevice");
        QTest::addColumn<int>("missesInALoop");
        QTest::newRow("a series that fits is kept whole") << 99.0 << 99.0 << 30 << 30 << 0;
        QTest::newRow("ten times the cache is read ahead") << 3.5 << 99.0 << 3 << 3 << 0;
        QTest::newRow("the GPU holds fewer, but always the next") << 10.0 << 2.0 << 10 << 2 << 0;
        QTest::newRow("one too large for the GPU's share stays on the host") << 10.0 << 1.5 << 10 << 0 << 0;
        QTest::newRow("room for one is no cache") << 1.5 << 99.0 << 0 << 0 << 30;
    }

    void cacheKeepsToItsLimits() {
        QFETCH(const double, hostRoom);
        QFETCH(const double, deviceRoom);
        QFETCH(const int, onHost);
        QFETCH(const int, onDevice);
        test::FakeGpu gpu;
        gpu.uploadsWhileReading = true;
        const BackendChoice backend = gpu.choice();
        TimeCache cache(backend, {hostRoom * timePointBytes, deviceRoom * timePointBytes});
        SourceSettings source{.path = writeRamps(30).toStdString()};
        cache.setCurrent(readTimePoint(source, false, backend, ignoreProgress), source);
        cache.setLooping(true);
        int missCount = 0;
        for (int step = 1; step <= 60; ++step) {
            while (const std::optional<int> next = cache.nextToReadAhead()) {
                cache.readAhead(*next, ignoreProgress);
            }
            QVERIFY(std::ssize(cache.times()) <= onHost && std::ssize(cache.times(MemorySpace::Device)) <= onDevice);
            source.time = step % 30;
            missCount += step > 30 && !cache.find(source) ? 1 : 0;
            const TimePoint point = cache.read(source, ignoreProgress).value();
            QCOMPARE(point.volume().voxels.valueAt(0), step % 30 + 1);
            QVERIFY(onDevice == 0 || point.channels.front().onGpu);
            cache.setCurrent(point, source);
        }
        QCOMPARE(std::ssize(cache.times()), onHost);
        QCOMPARE(std::ssize(cache.times(MemorySpace::Device)), onDevice);
        QTEST(missCount, "missesInALoop");
    }

    void playingShowsEveryTimePointInALoop() {
        SessionFixture fixture(writeRamps(3));
        QVERIFY(fixture.session.document().timeCache().times() == std::vector{0});
        std::vector<int> shown;
        playTo(fixture.session, 7, shown);
        QCOMPARE(shown, std::vector({8, 12, 4, 8, 12, 4, 8}));
        fixture.session.pause();
        fixture.settle();
        QVERIFY(test::errorOfImages(fixture.session) < 1e-4);
        QCOMPARE(fixture.session.document().renderTime(), timeOf(fixture.session));
    }

    void stepFromTheCacheOnlyProjects() {
        test::FakeGpu gpu;
        gpu.uploadsWhileReading = true;
        SessionFixture fixture(ViewerState{.source = {.path = writeRamps(4).toStdString()}, .scan = {Orbit{30}}},
                               gpu.choice());
        Session& session = fixture.session;
        const auto sample = fixture.image().valueSample;
        const QSignalSpy copies(&session.document(), &Document::renderVolumeChanged);
        const int uploadsBefore = gpu.uploadCount;
        std::vector<int> shown;
        playTo(session, 12, shown);
        QCOMPARE(gpu.uploadCount, uploadsBefore);
        QCOMPARE(copies.size(), 0);
        QVERIFY(session.images().displayImage(ImageRole::Projection)->valueSample == sample);
        QVERIFY(!gpu.ranOnGuiThread);
        session.pause();
        QVERIFY(fixture.image().valueSample != sample);
    }

    void quickSliderEndsAtItsLastTime() {
        test::FakeGpu gpu;
        SessionFixture fixture(writeRamps(4), gpu.choice());
        for (const int time : {1, 2, 3}) {
            edit::goToTime(fixture.session, time);
            fixture.settle();
        }
        gpu.blocksInteractive = true;
        for (const int time : {0, 2, 0, 1}) {
            edit::goToTime(fixture.session, time);
        }
        QCOMPARE(fixture.session.document().source().time, 0);
        gpu.blocksInteractive = false;
        QCOMPARE(fixture.image().result->valueAt(0), 8);
        QCOMPARE(fixture.session.images().timeOf(ImageRole::Sinogram), 1);
    }

    void contrastHoldsStillUntilTheQuantityChanges() {
        SessionFixture fixture(writeRamps(4));
        Session& session = fixture.session;
        const Interval ofSinogram = windowOf(session, ViewName::Sinogram);
        edit::goToTime(session, 2);
        fixture.settle();
        QVERIFY(windowOf(session, ViewName::Projection) == Interval(4, 32));
        QVERIFY(windowOf(session, ViewName::Slice) == Interval(1, 8));
        QVERIFY(windowOf(session, ViewName::Sinogram) == ofSinogram);
        edit::setMode(session, ProjectionMode::Max);
        edit::goToTime(session, 3); // Before the maximum is there, so the sum's window must not be held.
        fixture.settle();
        QVERIFY(windowOf(session, ViewName::Projection) == Interval(4, 32));
        edit::goToTime(session, 0);
        edit::setMode(session, ProjectionMode::Mean);
        edit::goToTime(session, 1);
        fixture.settle();
        QVERIFY(windowOf(session, ViewName::Projection) == Interval(2, 16));
    }

    void heldWindowsAreReleasedAndSetOnesStay() {
        SessionFixture fixture(writeRamps(4));
        Session& session = fixture.session;
        edit::goToTime(session, 2);
        session.change([&](ViewerState& state) {
            state.views.slice.window = {0, 99};
            session.heldContrast().releaseFrom(state);
        });
        fixture.settle();
        QVERIFY(windowOf(session, ViewName::Projection) == Interval(12, 96));
        QVERIFY(windowOf(session, ViewName::Slice) == Interval(0, 99));
    }

    void blankTimePointHoldsNoContrast() {
        SessionFixture fixture(writeRamps(3, 0));
        for (const int time : {1, 2}) {
            edit::goToTime(fixture.session, time);
            fixture.settle();
            QVERIFY(windowOf(fixture.session, ViewName::Slice) == Interval(1, 8));
        }
    }

    void eachChannelHoldsItsOwnContrast() {
        SessionFixture fixture(ViewerState{.source = {.path = "phantom:cells:32"}, .layers = {.allChannels = true}});
        Session& session = fixture.session;
        const std::vector<ShownLayer> before = shownLayers(session, ViewName::Projection);
        edit::stepTime(session, -1);
        fixture.settle();
        QCOMPARE(timeOf(session), timeCountOf(session) - 1);
        for (int channel = 0; channel < 3; ++channel) {
            QVERIFY(windowOf(session, ViewName::Projection, channel) == before.at(channel).colorMapping.window);
            const Volume own =
                loadVolume({.path = "phantom:cells:32", .channel = channel, .time = timeOf(session)}, ignoreProgress)
                    .volume;
            const Array& shown = session.document().layers().at(channel).volume->voxels;
            QVERIFY(std::ranges::equal(std::span(own.voxels.bytes(), own.voxels.byteCount()),
                                       std::span(shown.bytes(), shown.byteCount())));
        }
    }

    void frameTellsItsTime() {
        const SessionFixture fixture(ViewerState{.source = {.path = "phantom:cells:16", .frame = 7}});
        QCOMPARE(timeOf(fixture.session), 2);
    }

    void anotherGridLeavesNothingInTheCache() {
        SessionFixture fixture(writeRamps(3));
        edit::goToTime(fixture.session, 1);
        fixture.settle();
        fixture.session.change([](ViewerState& state) { state.source.bin = 2; });
        fixture.settle();
        edit::goToTime(fixture.session, 2);
        QCOMPARE(fixture.image().result->valueAt(0), 2 * 4 * (3 + 6));
    }

    void changedFileStopsPlayingWithOneError() {
        const QString path = writeRamps(20);
        SessionFixture fixture(path);
        edit::goToTime(fixture.session, 1);
        fixture.settle();
        test::writeFile(path, "gone");
        fixture.session.setPlayingTime(true);
        QTRY_VERIFY(!fixture.session.isPlayingTime());
        QCOMPARE(fixture.takeMessages().size(), 1);
        QCOMPARE(timeOf(fixture.session), 2);
        QCOMPARE(fixture.image().result->valueAt(0), 12);
    }
};

QTEST_GUILESS_MAIN(TimeTest)
#include "TimeTest.moc"
