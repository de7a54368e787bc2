// Jobs that are slow, are cancelled or fail.

#include "core/Error.h"
#include "io/ImageWriter.h"
#include "tests/support/Volumes.h"
#include "tests/ui/model/support/FakeGpu.h"
#include "tests/ui/model/support/SessionFixture.h"
#include "tests/ui/model/support/TestFiles.h"
#include "ui/model/ScanActions.h"
#include "ui/model/ViewActions.h"

#include <QSemaphore>

#include <thread>

using namespace raysum;
using test::patienceMs;
using test::SessionFixture;
using test::shownAngleDeg;

namespace {

/// Holds a job at one place until the test lets it go on.
struct Breakpoint {
    QSemaphore reached;
    QSemaphore resumed;

    void stop() {
        reached.release();
        (void)resumed.tryAcquire(1, patienceMs);
    }

    [[nodiscard]] bool isReached() { return reached.tryAcquire(1, patienceMs); }
};

/// Writes an image of two rows, and runs `betweenRows` on the way.
void saveRows(Session& session, const QString& path, const std::function<void()>& betweenRows) {
    const ChunkedImage image{{2, 4}, ScalarType::UInt8, [=](const ChunkedImage::Take& take) {
                                 const Array row = test::constantVolume({4, 1, 1}, ScalarType::UInt8, 'n').voxels;
                                 take(row.reshaped({1, 4}));
                                 betweenRows();
                                 take(row.reshaped({1, 4}));
                             }};
    session.save(path.toStdString(),
                 [=](const Progress& progress) { writeImage(path.toStdString(), image, {}, progress); });
}

} // namespace

class BackgroundWorkTest : public QObject {
    Q_OBJECT

private slots:
    void cancelStopsSavesAndKeepsTheEarlierFile() {
        const QTemporaryDir folder;
        const QString path = folder.filePath("a.npy");
        test::writeFile(path, "earlier");
        Breakpoint halfway;
        SessionFixture fixture("phantom:bead:16");
        saveRows(fixture.session, path, [&] { halfway.stop(); });
        saveRows(fixture.session, folder.filePath("b.npy"), [] {});
        QVERIFY(halfway.isReached());
        fixture.session.cancel();
        halfway.resumed.release();
        QCOMPARE(fixture.takeMessages(),
                 (QStringList{"Warning: Cancelled: " + path + " was not saved",
                              "Warning: Cancelled: " + folder.filePath("b.npy") + " was not saved"}));
        QCOMPARE(test::contentsOf(path), "earlier");
        QCOMPARE(test::namesIn(folder), {"a.npy"});

        saveRows(fixture.session, path, [] {});
        QCOMPARE(fixture.takeMessages(), QStringList());
        QVERIFY(test::contentsOf(path).endsWith("nnnnnnnn"));
    }

    void writeErrorIsReportedEvenAfterCancel() {
        const QTemporaryDir folder;
        Breakpoint halfway;
        SessionFixture fixture("phantom:bead:16");
        saveRows(fixture.session, folder.filePath("a.npy"), [&] {
            halfway.stop();
            throw Error("the disk is full");
        });
        QVERIFY(halfway.isReached());
        fixture.session.cancel();
        halfway.resumed.release();
        QCOMPARE(fixture.takeMessages(), {"Error: the disk is full"});
        QCOMPARE(test::namesIn(folder), QStringList());
    }

    void cancellingALoadKeepsAWaitingSave_data() {
        QTest::addColumn<bool>("loadsMask");
        QTest::newRow("a volume") << false;
        QTest::newRow("a mask") << true;
    }

    void cancellingALoadKeepsAWaitingSave() {
        QFETCH(const bool, loadsMask);
        const QTemporaryDir folder;
        Breakpoint halfway;
        SessionFixture fixture("phantom:bead:16");
        saveRows(fixture.session, folder.filePath("running.npy"), [&] { halfway.stop(); });
        saveRows(fixture.session, folder.filePath("waiting.npy"), [] {});
        QVERIFY(halfway.isReached());
        if (loadsMask) {
            fixture.session.change([](ViewerState& state) { state.selection.maskPath = "phantom:bead:16"; });
        } else {
            fixture.session.open("phantom:bead:20");
        }
        fixture.session.cancel();
        halfway.resumed.release();
        QCOMPARE(fixture.takeMessages(), QStringList());
        QCOMPARE(test::namesIn(folder), (QStringList{"running.npy", "waiting.npy"}));
        QVERIFY(fixture.session.volume().size().x == 16 && !fixture.session.state().selection.selects());
    }

    void exportThatWaitsForImagesIsNotDroppedInSilence() {
        SessionFixture fixture("phantom:bead:16");
        bool exported = false;
        edit::turnTo(fixture.session, 30);
        fixture.session.runWhenUpToDate([&] { exported = true; });
        fixture.session.cancel();
        QCOMPARE(fixture.takeMessages(), {"Warning: Nothing was exported, because the images were not finished"});
        QVERIFY(!exported);
    }

    void exportGoesOnWhenItsLastImageIsHidden() {
        test::FakeGpu gpu;
        SessionFixture fixture("phantom:bead:16", gpu.choice());
        gpu.blocksBatch = true;
        fixture.session.change([](ViewerState& state) { state.reconstruction.isShown = true; });
        QTRY_VERIFY(gpu.blockedCount > 0);
        bool exported = false;
        fixture.session.runWhenUpToDate([&] { exported = true; });
        QTest::qWait(100);
        QVERIFY(!exported);
        fixture.session.change([](ViewerState& state) { state.reconstruction.isShown = false; });
        QTRY_VERIFY(exported);
    }

    void failedImageIsComputedAgainAtTheNextChange() {
        test::FakeGpu gpu;
        SessionFixture fixture("phantom:bead:16", gpu.choice(false));
        gpu.failsNextLaunch = true;
        edit::lookAlong(fixture.session, Axis::X);
        QCOMPARE(fixture.takeMessages(), {"Error: The GPU failed while starting a kernel"});
        QVERIFY(fixture.session.images().displayImage(ImageRole::Projection) == nullptr);

        edit::zoomCamera(fixture.session, 2); // It changes no request.
        fixture.settle();
        QCOMPARE_LE(test::errorOfImages(fixture.session), 1e-5);
    }

    void cpuTakesOverASweep_data() {
        QTest::addColumn<bool>("lost");
        QTest::newRow("a launch fails") << false;
        QTest::newRow("the device is lost") << true;
    }

    void cpuTakesOverASweep() {
        QFETCH(const bool, lost);
        test::FakeGpu gpu;
        SessionFixture fixture({.source = {.path = "phantom:head:24"},
                                .reconstruction = {.isShown = true},
                                .views = {.showsFourier = true}},
                               gpu.choice());
        Session& session = fixture.session;
        session.setPlaying(true);
        QTRY_VERIFY(shownAngleDeg(session) > 0);
        (lost ? gpu.lost : gpu.failsNextLaunch) = true;
        QTRY_VERIFY(session.images().displayPath() == "cpu");
        const double angleDeg = shownAngleDeg(session);
        QTRY_VERIFY(shownAngleDeg(session) != angleDeg);
        session.setPlaying(false);

        const QStringList messages = fixture.takeMessages();
        QVERIFY2(messages.size() == 1 && messages.first().startsWith("Warning: going on with the CPU: The GPU failed"),
                 qPrintable(messages.join('\n')));
        for (const ImageRole role : allImageRoles) {
            QVERIFY(fixture.image(role).backend == BackendKind::Cpu);
        }
        QCOMPARE_LE(test::errorOfImages(session), 1e-5);
        QCOMPARE_LE(gpu.failedLaunchCount.load(), 2); // One for each queue.
    }

    void longSinogramDoesNotHoldUpTheProjection() {
        test::FakeGpu gpu;
        SessionFixture fixture("phantom:bead:16", gpu.choice());
        const auto unblock = qScopeGuard([&] { gpu.blocksBatch = false; });
        gpu.blocksBatch = gpu.ignoresCancel = true;
        edit::goToSlice(fixture.session, 3);
        QTRY_COMPARE(gpu.blockedCount.load(), 1);
        edit::turnTo(fixture.session, 30);
        QTRY_COMPARE(shownAngleDeg(fixture.session), 30);
        QVERIFY(fixture.session.images().isPending(ImageRole::Sinogram));
    }

    void noJobRunsInsideAnother() {
        std::atomic<bool> mayEnd = false;
        std::atomic<bool> hasEnded = false;
        std::thread::id batchThread;
        std::thread::id interactiveThread;
        std::optional<bool> nextCameAfter;
        JobRunner jobs;
        jobs.submit(0, Priority::Batch, {}, [&](const Progress& progress) {
            while (!mayEnd) {
                progress(0.5);
                std::this_thread::yield();
            }
            hasEnded = true;
            return [&, thread = std::this_thread::get_id()] { batchThread = thread; };
        });
        QTRY_VERIFY(jobs.activity());
        jobs.submit(1, Priority::Batch, {},
                    [&](const Progress&) { return [&, after = hasEnded.load()] { nextCameAfter = after; }; });
        jobs.submit(2, Priority::Interactive, {}, [&](const Progress&) {
            return [&, thread = std::this_thread::get_id()] { interactiveThread = thread; };
        });
        QTRY_VERIFY(!jobs.isPending(2));
        mayEnd = true;
        QTRY_VERIFY(jobs.isIdle());
        QVERIFY(nextCameAfter == true);
        QVERIFY(interactiveThread != batchThread);
    }

    void slowProjectionGivesAMarkedPreviewAndExportsWait() {
        const QTemporaryDir folder;
        test::FakeGpu gpu;
        SessionFixture fixture(
            test::writeVolume(folder, "wide.nrrd", test::constantVolume({600, 20, 6}, ScalarType::UInt8, 3)),
            gpu.choice());
        const auto projection = [&] { return fixture.session.images().displayImage(ImageRole::Projection); };
        gpu.blocksInteractive = true;
        edit::lookAlong(fixture.session, Axis::Y);
        QTRY_VERIFY(gpu.blockedCount > 0);
        QTest::qWait(300); // Long enough to count as slow.
        edit::lookAlong(fixture.session, Axis::X);
        QTRY_VERIFY(projection()->preview);
        QCOMPARE(projection()->result->valueAt(0), 1800);

        std::optional<bool> exportedAPreview;
        fixture.session.runWhenUpToDate([&] { exportedAPreview = projection()->preview; });
        QTRY_VERIFY(gpu.blockedCount > 0); // The refinement.
        QVERIFY(!exportedAPreview);
        gpu.blocksInteractive = false;
        QTRY_VERIFY(exportedAPreview == false);
    }

    void openingDuringASweepShowsOnlyTheNewVolume() {
        SessionFixture fixture("phantom:head:32");
        Session& session = fixture.session;
        session.setPlaying(true);
        QTRY_VERIFY(shownAngleDeg(session) > 0);

        bool stale = false;
        const QObject listener;
        connect(&session.images(), &ImageScheduler::changed, &listener, [&](ImageRole role) {
            const DisplayImage* image = session.images().displayImage(role);
            stale = stale || (image != nullptr &&
                              image->result->shape() != resultShape(session.volume().size(), image->request));
        });
        session.open("phantom:bead:20");
        QTRY_COMPARE(session.volume().size().x, 20);
        QCOMPARE(fixture.image().result->shape(), (Shape{20, 20}));
        QVERIFY(!stale && !session.isPlaying());
        QCOMPARE(fixture.takeMessages(), QStringList());
    }
};

QTEST_GUILESS_MAIN(BackgroundWorkTest)
#include "BackgroundWorkTest.moc"
