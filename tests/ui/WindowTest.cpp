#include "gpu/Cuda.h"
#include "tests/support/Volumes.h"
#include "tests/ui/model/support/FakeGpu.h"
#include "tests/ui/support/WindowFixture.h"
#include "ui/views/scene/VolumeView.h"

#include <QDropEvent>
#include <QLabel>
#include <QMimeData>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLFunctions>
#include <QSignalSpy>
#include <QSlider>

using namespace raysum;
using test::WindowFixture;

namespace {

/// 12 x 10 x 8 voxels whose value is their z index plus one.
Volume steps() {
    return test::withSpacing(test::makeVolume({12, 10, 8}, ScalarType::UInt16,
                                              [](const Size3& at) { return static_cast<double>(at.z + 1); }),
                             {1, 1, 2});
}

void drop(WindowFixture& fixture, const QString& path) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(path)});
    QDragEnterEvent enter({600, 400}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent release({600, 400}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(fixture.window.windowHandle(), &enter);
    QCoreApplication::sendEvent(fixture.window.windowHandle(), &release);
    fixture.settle();
}

/// The display path that must be in use with a CUDA device, as a pattern. It goes by the names that OpenGL gives.
QString requiredDisplayPath(const QString& cudaDevice) {
    QOffscreenSurface surface;
    surface.create();
    QOpenGLContext context;
    if (!context.create() || !context.makeCurrent(&surface)) {
        throw std::runtime_error("there is no OpenGL");
    }
    const auto text = [&](GLenum name) {
        return QString::fromUtf8(reinterpret_cast<const char*>(context.functions()->glGetString(name)));
    };
    if (!text(GL_VENDOR).contains("NVIDIA")) {
        return "copy";
    }
    // The renderer reads like "NVIDIA H100 80GB HBM3/PCIe/SSE2". Between two different GPUs the driver decides.
    return text(GL_RENDERER).contains(cudaDevice) ? "interop" : "(interop|copy)";
}

} // namespace

class WindowTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { WindowFixture::prepare(); }

private:
    QTemporaryDir m_folder;

private slots:
    void axisButtonsAndModeGiveTheSums() {
        WindowFixture fixture(test::writeVolume(m_folder, "steps.nrrd", steps()));
        const auto firstValueAfter = [&](const QString& button) {
            fixture.click(button);
            fixture.settle();
            return fixture.displayImage(ImageRole::Projection).result->valueAt(0);
        };
        QCOMPARE(firstValueAfter("alongX"), 12);
        QCOMPARE(firstValueAfter("alongY"), 10);
        QCOMPARE(firstValueAfter("alongZ"), 36);
        fixture.choose("mode", static_cast<int>(ProjectionMode::Integral));
        QCOMPARE(firstValueAfter("alongZ"), 72);
        fixture.click("background");
        fixture.type("backgroundLevel", "6");
        QCOMPARE(firstValueAfter("alongZ"), 6);
    }

    void sinogramFollowsTheSliceAndTheSweep() {
        WindowFixture fixture(test::writeVolume(m_folder, "steps.nrrd", steps()));
        auto& slider = fixture.find<QSlider>("slice");
        fixture.drag(slider, QRectF(slider.rect()).center(), {slider.width() + 20.0, 5});
        fixture.type("endAngle", "360");
        fixture.type("angleCount", "4");
        fixture.settle();
        const Image& sinogram = *fixture.displayImage(ImageRole::Sinogram).result;
        QCOMPARE(sinogram.shape(), (Shape{4, 16}));
        QCOMPARE(sinogram.valueAt(8), 10 * 8);      // At 0 degrees, through the last slice.
        QCOMPARE(sinogram.valueAt(16 + 8), 12 * 8); // At 90 degrees.
    }

    void playStepsThroughTheSweepAndPauses() {
        WindowFixture fixture("phantom:head:32");
        QSignalSpy renderings(&dynamic_cast<VolumeView&>(fixture.window.views().view(ViewName::Volume)),
                              &VolumeView::volumeRendered);
        fixture.type("angleCount", "60");
        fixture.click("play");
        QTRY_VERIFY(!fixture.session.scan().axis && fixture.session.scan().angleDeg > 0);
        const auto contrast = [&] { return fixture.displayImage(ImageRole::Projection).valueSample; };
        QTRY_VERIFY(test::shownAngleDeg(fixture.session) >= 0);
        const auto atStart = contrast();
        const double startDeg = fixture.session.scan().angleDeg;
        QTRY_VERIFY(fixture.session.scan().angleDeg != startDeg);
        fixture.click("play");
        fixture.settle();

        const double pausedDeg = fixture.session.scan().angleDeg;
        QCOMPARE(std::fmod(pausedDeg, 3), 0);
        QVERIFY2(contrast() == atStart, "the contrast moved during the sweep");
        QVERIFY2(renderings.isEmpty(), "the volume was rendered again for an angle");
        QTest::qWait(300);
        QCOMPARE(fixture.session.scan().angleDeg, pausedDeg);
    }

    void statusBarNamesTheDisplayPath() {
        WindowFixture fixture("phantom:bead:16");
        (void)fixture.onScreen(fixture.window); // The first frame decides the path.
        fixture.settle();
        const QString device = QString::fromStdString(fixture.displayImage(ImageRole::Projection).deviceName);
        const QString pattern = cudaUnavailableReason()
                                    ? R"(^CPU \(.+\), cpu, [\d.]+ ms$)"
                                    : QString(R"(^CUDA \(.+\), %1, [\d.]+ ms$)").arg(requiredDisplayPath(device));
        const QString text = fixture.find<QLabel>("device").text();
        QVERIFY2(text.contains(QRegularExpression(pattern)), qPrintable(text + " does not match " + pattern));
    }

    void deviceFailureIsReportedAndTheCpuGoesOn() {
        test::FakeGpu gpu{.lost = true};
        const WindowFixture fixture(test::writeVolume(m_folder, "steps.nrrd", steps()), gpu.choice());
        QVERIFY(fixture.find<QLabel>("message").text().contains("going on with the CPU: The GPU failed"));
        QCOMPARE(fixture.displayImage(ImageRole::Projection).result->valueAt(0), 36);
    }

    void filesOpenByDialogAndByDrop() {
        WindowFixture fixture("phantom:bead:16");
        drop(fixture, test::writeVolume(m_folder, "dropped.nrrd", steps()));
        QCOMPARE(fixture.session.volume().name, "dropped.nrrd");
        fixture.enterPath(QKeySequence::Open, test::writeVolume(m_folder, "by dialog.nrrd", steps()));
        fixture.settle();
        QCOMPARE(fixture.session.volume().name, "by dialog.nrrd");
    }

    void badFileGetsAMessageAndChangesNothing() {
        WindowFixture fixture("phantom:bead:16");
        fixture.type("angle", "33");
        const ViewerState before = fixture.session.state();
        QFile file(m_folder.filePath("<b>notes.nii"));
        QVERIFY(file.open(QIODevice::WriteOnly) && file.write("NRRD0004\nnot a scan") > 0 && file.flush());
        drop(fixture, file.fileName());

        const auto& message = fixture.find<QLabel>("message");
        QVERIFY(message.isVisible() && message.text().contains("<b>notes.nii"));
        QCOMPARE(message.textFormat(), Qt::PlainText);
        QVERIFY(fixture.session.state() == before);
        QCOMPARE(fixture.displayImage(ImageRole::Projection).result->shape().front(), 16);
    }
};

QTEST_MAIN(WindowTest)
#include "WindowTest.moc"
