#include "tests/ui/model/support/FakeGpu.h"
#include "tests/ui/support/WindowFixture.h"
#include "ui/widgets/Throttle.h"

#include <QSlider>

using namespace raysum;
using test::WindowFixture;

class ResponsivenessTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { WindowFixture::prepare(); }

private slots:
    void windowWorksWhileTheBackendIsBlocked() {
        test::FakeGpu gpu;
        gpu.ignoresCancel = true;
        WindowFixture fixture("phantom:bead:48", gpu.choice());
        const auto unblock = qScopeGuard([&] { gpu.blocksInteractive = false; });
        gpu.blocksInteractive = true;
        fixture.click("atAngle");
        QTRY_VERIFY(gpu.blockedCount > 0);
        const QImage before = fixture.onScreen(fixture.view(ViewName::Slice));

        auto& slider = fixture.find<QSlider>("angle");
        slider.setFocus();
        for (int step = 0; step < 200; ++step) {
            QTest::keyClick(fixture.window.windowHandle(), Qt::Key_Right);
        }
        QCOMPARE(fixture.session.scan().angleDeg, 200);
        QVERIFY2(fixture.onScreen(fixture.view(ViewName::Slice)) != before, "the rays were not drawn at the new angle");
        QVERIFY(gpu.blockedCount > 0);

        gpu.blocksInteractive = false;
        fixture.settle();
        QCOMPARE_LE(gpu.angleProjectionCount.load(), 10); // The first and the last, and four angles for the contrast.
        QVERIFY(!gpu.ranOnGuiThread);
        QCOMPARE(test::shownAngleDeg(fixture.session), 200);

        // The bead lies 12 voxels along u and 6 along v from the centre.
        const DisplayImage& image = fixture.displayImage(ImageRole::Projection);
        const Rotation turn = rotation(200);
        const QPointF bead = fixture.view(ViewName::Projection)
                                 .viewport()
                                 .toScreen({image.layout.columns.indexAt(12 * turn.cos - 6 * turn.sin), 22.5});
        QCOMPARE_GT(qGray(fixture.onScreen(fixture.view(ViewName::Projection)).pixel(bead.toPoint())), 128);
    }

    void readoutsPauseUntilTheSameMoment() {
        using namespace std::chrono_literals;
        // The last is a timer that fires early, and must not fire again at once.
        for (const auto now : {600ms, 601ms, 629ms, 599ms}) {
            QCOMPARE(now + Throttle::pauseAt(now), 660ms);
        }
        QCOMPARE(Throttle::pauseAt(630ms), 90ms);
    }

    void cancelStopsLongWork() {
        test::FakeGpu gpu;
        WindowFixture fixture("phantom:bead:32", gpu.choice());
        gpu.blocksInteractive = true;
        fixture.click("alongX");
        QTRY_VERIFY(fixture.find("cancel").isVisible());
        fixture.click("cancel");
        QTRY_VERIFY(gpu.blockedCount == 0 && !fixture.find("cancel").isVisible());
        QVERIFY2(fixture.session.images().displayImage(ImageRole::Projection) == nullptr, "an outdated image is shown");

        gpu.blocksInteractive = false;
        fixture.click("alongY");
        fixture.settle();
        QVERIFY(fixture.displayImage(ImageRole::Projection).request == fixture.session.scan().projectionRequest());
    }

    void closingDuringASweepIsClean() {
        test::FakeGpu gpu;
        {
            WindowFixture fixture("phantom:head:32", gpu.choice());
            fixture.click("play");
            QTRY_VERIFY(test::shownAngleDeg(fixture.session) > 0);
            gpu.blocksInteractive = true;
            QTRY_VERIFY(gpu.blockedCount > 0);
            QVERIFY(fixture.window.close());
        }
        QVERIFY(gpu.blockedCount == 0);
    }
};

QTEST_MAIN(ResponsivenessTest)
#include "ResponsivenessTest.moc"
