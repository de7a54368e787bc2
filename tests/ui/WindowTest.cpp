#include "core/Error.h"
#include "gpu/CudaProjector.h"
#include "tests/support/Volumes.h"
#include "tests/ui/support/Rig.h"
#include "ui/views/scene/VolumeView.h"

#include <QDropEvent>
#include <QLabel>
#include <QMimeData>
#include <QSignalSpy>
#include <QSlider>

using namespace raysum;
using test::Rig;

namespace {

/// 12 x 10 x 8 voxels whose value is their z index plus one.
Volume steps() {
    return test::withSpacing(
        test::makeVolume({12, 10, 8}, ValueType::UInt16, [](const Size3& at) { return static_cast<double>(at.z + 1); }),
        {1, 1, 2});
}

void drop(Rig& rig, const QString& path) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(path)});
    QDragEnterEvent enter({600, 400}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent release({600, 400}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(rig.window.windowHandle(), &enter);
    QCoreApplication::sendEvent(rig.window.windowHandle(), &release);
    rig.settle();
}

} // namespace

class WindowTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { Rig::prepare(); }

private:
    QTemporaryDir m_folder;

private slots:
    void axisButtonsAndModeGiveTheSums() {
        Rig rig(test::writeVolume(m_folder, "steps.nrrd", steps()));
        const auto firstValueAfter = [&](const QString& button) {
            rig.click(button);
            rig.settle();
            return rig.picture(PictureKind::Projection).result->valueAt(0);
        };
        QCOMPARE(firstValueAfter("alongX"), 12);
        QCOMPARE(firstValueAfter("alongY"), 10);
        QCOMPARE(firstValueAfter("alongZ"), 36);
        rig.choose("mode", static_cast<int>(Mode::Integral));
        QCOMPARE(firstValueAfter("alongZ"), 72);
        rig.click("background");
        rig.type("backgroundLevel", "6");
        QCOMPARE(firstValueAfter("alongZ"), 6);
    }

    void sinogramFollowsTheSliceAndTheSweep() {
        Rig rig(test::writeVolume(m_folder, "steps.nrrd", steps()));
        auto& slider = rig.find<QSlider>("slice");
        rig.drag(slider, QRectF(slider.rect()).center(), {slider.width() + 20.0, 5});
        rig.type("endAngle", "360");
        rig.type("angleCount", "4");
        rig.settle();
        const Result& sinogram = *rig.picture(PictureKind::Sinogram).result;
        QCOMPARE(sinogram.shape(), (Shape{4, 16}));
        QCOMPARE(sinogram.valueAt(8), 10 * 8);      // At 0 degrees, through the last slice.
        QCOMPARE(sinogram.valueAt(16 + 8), 12 * 8); // At 90 degrees.
    }

    void playStepsThroughTheSweepAndPauses() {
        Rig rig("phantom:head:32");
        QSignalSpy renderings(&dynamic_cast<VolumeView&>(rig.window.views().view(ViewName::Volume)),
                              &VolumeView::volumeRendered);
        rig.type("angleCount", "60");
        rig.click("play");
        QTRY_VERIFY(!rig.session.setup().axis && rig.session.setup().angleDeg > 0);
        const auto contrast = [&] { return rig.picture(PictureKind::Projection).distribution; };
        QTRY_VERIFY(std::holds_alternative<ViewRequest>(rig.picture(PictureKind::Projection).request));
        const auto atStart = contrast();
        const double startDeg = rig.session.setup().angleDeg;
        QTRY_VERIFY(rig.session.setup().angleDeg != startDeg);
        rig.click("play");
        rig.settle();

        const double pausedDeg = rig.session.setup().angleDeg;
        QCOMPARE(std::fmod(pausedDeg, 3), 0);
        QVERIFY2(contrast() == atStart, "the contrast moved during the sweep");
        QVERIFY2(renderings.isEmpty(), "the volume was rendered again for an angle");
        QTest::qWait(300);
        QCOMPARE(rig.session.setup().angleDeg, pausedDeg);
    }

    void statusBarNamesTheDisplayPath() {
        const Rig rig("phantom:bead:16");
        const QString pattern =
            whyNoCuda() ? R"(^CPU \(.+\), cpu, [\d.]+ ms$)" : R"(^CUDA \(.+\), (interop|copy), [\d.]+ ms$)";
        const QString text = rig.find<QLabel>("device").text();
        QVERIFY2(text.contains(QRegularExpression(pattern)), qPrintable(text));
    }

    void deviceFailureIsReportedAndTheCpuGoesOn() {
        const Rig rig(test::writeVolume(m_folder, "steps.nrrd", steps()),
                      {[](const Volume&, const Progress&) -> std::unique_ptr<Projector> {
                          throw OutOfDeviceMemory("the GPU is full");
                      }});
        QVERIFY(rig.find<QLabel>("message").text().contains("the GPU is full"));
        QCOMPARE(rig.picture(PictureKind::Projection).result->valueAt(0), 36);
    }

    void filesOpenByDialogAndByDrop() {
        Rig rig("phantom:bead:16");
        rig.enterPath(QKeySequence::Open, test::writeVolume(m_folder, "by dialog.nrrd", steps()));
        rig.settle();
        QCOMPARE(rig.session.volume().name, "by dialog.nrrd");
        drop(rig, test::writeVolume(m_folder, "dropped.nrrd", steps()));
        QCOMPARE(rig.session.volume().name, "dropped.nrrd");
    }

    void badFileGetsAMessageAndChangesNothing() {
        Rig rig("phantom:bead:16");
        rig.type("angle", "33");
        const Options before = rig.session.options();
        QFile file(m_folder.filePath("<b>notes.nii"));
        QVERIFY(file.open(QIODevice::WriteOnly) && file.write("NRRD0004\nnot a scan") > 0 && file.flush());
        drop(rig, file.fileName());

        const auto& message = rig.find<QLabel>("message");
        QVERIFY(message.isVisible() && message.text().contains("<b>notes.nii"));
        QCOMPARE(message.textFormat(), Qt::PlainText);
        QVERIFY(rig.session.options() == before);
        QCOMPARE(rig.picture(PictureKind::Projection).result->shape().front(), 16);
    }
};

QTEST_MAIN(WindowTest)
#include "WindowTest.moc"
