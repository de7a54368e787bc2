#include "core/cpu/CpuBackend.h"
#include "tests/support/Volumes.h"
#include "tests/ui/support/WindowFixture.h"

#include <QSlider>
#include <QThread>

using namespace raysum;
using test::WindowFixture;

namespace {

/// What the test shares with the projectors that the window makes.
struct BlockingSwitch {
    std::atomic<bool> closed = false;
    std::atomic<bool> holding = false;
    std::atomic<bool> heedsCancel = false;
    std::atomic<int> viewCount = 0;
    std::atomic<bool> ranOnGuiThread = false;
};

/// The CPU projector, behind a gate.
class GatedProjector : public Projector {
public:
    GatedProjector(const Volume& volume, BlockingSwitch& blocker)
        : m_inner(makeCpuProjector(volume)), m_gate(blocker) {}

    std::shared_ptr<const Image> project(const ProjectionRequest& request, const Progress& progress) override {
        m_gate.ranOnGuiThread = m_gate.ranOnGuiThread || QThread::isMainThread();
        m_gate.viewCount += std::holds_alternative<ViewRequest>(request) ? 1 : 0;
        const auto leave = qScopeGuard([this] { m_gate.holding = false; });
        while (m_gate.closed) {
            m_gate.holding = true;
            if (m_gate.heedsCancel) {
                progress(0.5);
            }
            QThread::msleep(1);
        }
        return m_inner->project(request, progress);
    }

    void readAllVoxels() override { m_inner->readAllVoxels(); }
    [[nodiscard]] BackendKind backend() const override { return m_inner->backend(); }
    [[nodiscard]] std::string deviceName() const override { return m_inner->deviceName(); }

private:
    std::unique_ptr<Projector> m_inner;
    BlockingSwitch& m_gate;
};

BackendChoice gated(BlockingSwitch& blocker) {
    return {[&blocker](const Volume& volume, const Progress&) {
        return std::make_unique<GatedProjector>(volume, blocker);
    }};
}

double shownAngle(const WindowFixture& fixture) {
    const auto* view = std::get_if<ViewRequest>(&fixture.displayImage(ImageRole::Projection).request);
    return view != nullptr ? view->angleDeg : -1;
}

} // namespace

class ResponsivenessTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { WindowFixture::prepare(); }

private slots:
    void windowWorksWhileTheProjectorIsBlocked() {
        BlockingSwitch blocker;
        WindowFixture fixture("phantom:bead:48", gated(blocker));
        const auto reopen = qScopeGuard([&] { blocker.closed = false; });
        blocker.closed = true;
        fixture.click("atAngle");
        QTRY_VERIFY(blocker.holding);
        const QImage before = fixture.onScreen(fixture.view(ViewName::Slice));

        auto& slider = fixture.find<QSlider>("angle");
        slider.setFocus();
        for (int step = 0; step < 200; ++step) {
            QTest::keyClick(fixture.window.windowHandle(), Qt::Key_Right);
        }
        QCOMPARE(fixture.session.scan().angleDeg, 200);
        QVERIFY2(fixture.onScreen(fixture.view(ViewName::Slice)) != before, "the rays were not drawn at the new angle");
        QVERIFY(blocker.holding);

        blocker.closed = false;
        fixture.settle();
        QCOMPARE_LE(blocker.viewCount.load(), 10); // The first and the last, and four views for the contrast.
        QVERIFY(!blocker.ranOnGuiThread);
        QCOMPARE(shownAngle(fixture), 200);

        // The bead lies 12 voxels along u and 6 along v from the centre.
        const DisplayImage& displayImage = fixture.displayImage(ImageRole::Projection);
        const Rotation turn = rotation(200);
        const QPointF bead = fixture.view(ViewName::Projection)
                                 .viewport()
                                 .toScreen({displayImage.layout.columns.indexAt(12 * turn.cos - 6 * turn.sin), 22.5});
        QCOMPARE_GT(qGray(fixture.onScreen(fixture.view(ViewName::Projection)).pixel(bead.toPoint())), 128);
    }

    void slowProjectorGivesAMarkedPreviewAndExportsWait() {
        BlockingSwitch blocker;
        blocker.heedsCancel = true;
        const QTemporaryDir folder;
        WindowFixture fixture(
            test::writeVolume(folder, "wide.nrrd", test::constantVolume({600, 20, 6}, ScalarType::UInt8, 3)),
            gated(blocker));
        const auto reopen = qScopeGuard([&] { blocker.closed = false; });
        blocker.closed = true;
        fixture.click("alongY");
        QTRY_VERIFY(blocker.holding);
        QTest::qWait(300); // Long enough to count as slow.
        fixture.click("alongX");
        QTRY_VERIFY(fixture.session.images().displayImage(ImageRole::Projection)->preview);
        QCOMPARE(fixture.displayImage(ImageRole::Projection).result->valueAt(0), 1800);

        std::optional<bool> exportedAPreview;
        fixture.session.runWhenUpToDate(
            [&] { exportedAPreview = fixture.displayImage(ImageRole::Projection).preview; });
        QTRY_VERIFY(blocker.holding); // The refinement.
        QVERIFY(!exportedAPreview);
        blocker.closed = false;
        QTRY_VERIFY(exportedAPreview == false);
    }

    void cancelStopsLongWork() {
        BlockingSwitch blocker;
        blocker.heedsCancel = true;
        WindowFixture fixture("phantom:bead:32", gated(blocker));
        blocker.closed = true;
        fixture.click("alongX");
        QTRY_VERIFY(fixture.find("cancel").isVisible());
        fixture.click("cancel");
        QTRY_VERIFY(!blocker.holding && !fixture.find("cancel").isVisible());
        QVERIFY2(fixture.session.images().displayImage(ImageRole::Projection) == nullptr,
                 "an outdated picture is shown");

        blocker.closed = false;
        fixture.click("alongY");
        fixture.settle();
        QVERIFY(fixture.displayImage(ImageRole::Projection).request == fixture.session.scan().projectionRequest());
    }

    void closingDuringASweepIsClean() {
        BlockingSwitch blocker;
        blocker.heedsCancel = true;
        {
            WindowFixture fixture("phantom:head:32", gated(blocker));
            fixture.click("play");
            QTRY_VERIFY(shownAngle(fixture) > 0);
            blocker.closed = true;
            QTRY_VERIFY(blocker.holding);
            QVERIFY(fixture.window.close());
        }
        QVERIFY(!blocker.holding);
    }

    void openingDuringASweepShowsOnlyTheNewVolume() {
        WindowFixture fixture("phantom:head:32");
        fixture.click("play");
        QTRY_VERIFY(shownAngle(fixture) > 0);

        bool stale = false;
        connect(&fixture.session.images(), &ImageScheduler::changed, &fixture.window, [&](ImageRole kind) {
            const DisplayImage* displayImage = fixture.session.images().displayImage(kind);
            stale = stale ||
                    (displayImage != nullptr &&
                     displayImage->result->shape() != resultShape(fixture.session.volume(), displayImage->request));
        });
        fixture.session.open(QString("phantom:bead:20"));
        QTRY_COMPARE(fixture.session.volume().size().x, 20);
        fixture.settle();
        QVERIFY(!stale && !fixture.session.isPlaying());
        QCOMPARE(fixture.displayImage(ImageRole::Projection).result->shape(), (Shape{20, 20}));
        QVERIFY(!fixture.find("messageBar").isVisible());
    }
};

QTEST_MAIN(ResponsivenessTest)
#include "ResponsivenessTest.moc"
