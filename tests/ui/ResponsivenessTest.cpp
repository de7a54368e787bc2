#include "core/cpu/CpuProjector.h"
#include "tests/support/Volumes.h"
#include "tests/ui/support/Rig.h"

#include <QSlider>
#include <QThread>

using namespace raysum;
using test::Rig;

namespace {

/// What the test shares with the projectors that the window makes.
struct Gate {
    std::atomic<bool> closed = false;
    std::atomic<bool> holding = false;
    std::atomic<bool> heedsCancel = false;
    std::atomic<int> viewCount = 0;
    std::atomic<bool> ranOnGuiThread = false;
};

/// The CPU projector, behind a gate.
class GatedProjector : public Projector {
public:
    GatedProjector(const Volume& volume, Gate& gate) : m_inner(makeCpuProjector(volume)), m_gate(gate) {}

    std::shared_ptr<const Result> project(const Request& request, const Progress& progress) override {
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
    [[nodiscard]] Backend backend() const override { return m_inner->backend(); }
    [[nodiscard]] std::string deviceName() const override { return m_inner->deviceName(); }

private:
    std::unique_ptr<Projector> m_inner;
    Gate& m_gate;
};

BackendChoice gated(Gate& gate) {
    return {[&gate](const Volume& volume, const Progress&) { return std::make_unique<GatedProjector>(volume, gate); }};
}

double shownAngle(const Rig& rig) {
    const auto* view = std::get_if<ViewRequest>(&rig.picture(PictureKind::Projection).request);
    return view != nullptr ? view->angleDeg : -1;
}

} // namespace

class ResponsivenessTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { Rig::prepare(); }

private slots:
    void windowWorksWhileTheProjectorIsBlocked() {
        Gate gate;
        Rig rig("phantom:bead:48", gated(gate));
        const auto reopen = qScopeGuard([&] { gate.closed = false; });
        gate.closed = true;
        rig.click("atAngle");
        QTRY_VERIFY(gate.holding);
        const QImage before = rig.onScreen(rig.view(ViewName::Slice));

        auto& slider = rig.find<QSlider>("angle");
        slider.setFocus();
        for (int step = 0; step < 200; ++step) {
            QTest::keyClick(rig.window.windowHandle(), Qt::Key_Right);
        }
        QCOMPARE(rig.session.setup().angleDeg, 200);
        QVERIFY2(rig.onScreen(rig.view(ViewName::Slice)) != before, "the rays were not drawn at the new angle");
        QVERIFY(gate.holding);

        gate.closed = false;
        rig.settle();
        QCOMPARE_LE(gate.viewCount.load(), 10); // The first and the last, and four views for the contrast.
        QVERIFY(!gate.ranOnGuiThread);
        QCOMPARE(shownAngle(rig), 200);

        // The bead lies 12 voxels along u and 6 along v from the centre.
        const Picture& picture = rig.picture(PictureKind::Projection);
        const Rotation turn = rotation(200);
        const QPointF bead = rig.view(ViewName::Projection)
                                 .viewport()
                                 .toScreen({picture.layout.columns.indexAt(12 * turn.cos - 6 * turn.sin), 22.5});
        QCOMPARE_GT(qGray(rig.onScreen(rig.view(ViewName::Projection)).pixel(bead.toPoint())), 128);
    }

    void slowProjectorGivesAMarkedPreviewAndExportsWait() {
        Gate gate;
        gate.heedsCancel = true;
        const QTemporaryDir folder;
        Rig rig(test::writeVolume(folder, "wide.nrrd", test::constantVolume({600, 20, 6}, ValueType::UInt8, 3)),
                gated(gate));
        const auto reopen = qScopeGuard([&] { gate.closed = false; });
        gate.closed = true;
        rig.click("alongY");
        QTRY_VERIFY(gate.holding);
        QTest::qWait(300); // Long enough to count as slow.
        rig.click("alongX");
        QTRY_VERIFY(rig.session.pictures().picture(PictureKind::Projection)->preview);
        QCOMPARE(rig.picture(PictureKind::Projection).result->valueAt(0), 1800);

        std::optional<bool> exportedAPreview;
        rig.session.whenCurrent([&] { exportedAPreview = rig.picture(PictureKind::Projection).preview; });
        QTRY_VERIFY(gate.holding); // The refinement.
        QVERIFY(!exportedAPreview);
        gate.closed = false;
        QTRY_VERIFY(exportedAPreview == false);
    }

    void cancelStopsLongWork() {
        Gate gate;
        gate.heedsCancel = true;
        Rig rig("phantom:bead:32", gated(gate));
        gate.closed = true;
        rig.click("alongX");
        QTRY_VERIFY(rig.find("cancel").isVisible());
        rig.click("cancel");
        QTRY_VERIFY(!gate.holding && !rig.find("cancel").isVisible());
        QVERIFY2(rig.session.pictures().picture(PictureKind::Projection) == nullptr, "an outdated picture is shown");

        gate.closed = false;
        rig.click("alongY");
        rig.settle();
        QVERIFY(rig.picture(PictureKind::Projection).request == rig.session.setup().projectionRequest());
    }

    void closingDuringASweepIsClean() {
        Gate gate;
        gate.heedsCancel = true;
        {
            Rig rig("phantom:head:32", gated(gate));
            rig.click("play");
            QTRY_VERIFY(shownAngle(rig) > 0);
            gate.closed = true;
            QTRY_VERIFY(gate.holding);
            QVERIFY(rig.window.close());
        }
        QVERIFY(!gate.holding);
    }

    void openingDuringASweepShowsOnlyTheNewVolume() {
        Rig rig("phantom:head:32");
        rig.click("play");
        QTRY_VERIFY(shownAngle(rig) > 0);

        bool stale = false;
        connect(&rig.session.pictures(), &LivePictures::changed, &rig.window, [&](PictureKind kind) {
            const Picture* picture = rig.session.pictures().picture(kind);
            stale = stale || (picture != nullptr &&
                              picture->result->shape() != resultShape(rig.session.volume(), picture->request));
        });
        rig.session.open(QString("phantom:bead:20"));
        QTRY_COMPARE(rig.session.volume().size().x, 20);
        rig.settle();
        QVERIFY(!stale && !rig.session.isPlaying());
        QCOMPARE(rig.picture(PictureKind::Projection).result->shape(), (Shape{20, 20}));
        QVERIFY(!rig.find("messageBar").isVisible());
    }
};

QTEST_MAIN(ResponsivenessTest)
#include "ResponsivenessTest.moc"
