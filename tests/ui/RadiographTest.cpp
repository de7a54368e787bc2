#include "operations/settings/SessionFile.h"
#include "tests/ui/support/Program.h"
#include "tests/ui/support/WindowFixture.h"
#include "ui/display/CursorProbe.h"
#include "ui/widgets/RangeSlider.h"

#include <QClipboard>
#include <QLabel>
#include <QToolButton>

using namespace raysum;
using test::WindowFixture;

namespace {

QImage plainPicture(WindowFixture& fixture) {
    fixture.settle();
    return fixture.view(ViewName::Projection).renderImage({120, 100}, 1, true);
}

/// In a picture of 600 by 500 in the dark theme.
int scaleBarPixels(WindowFixture& fixture) {
    const QImage picture = fixture.view(ViewName::Projection).renderImage({600, 500}, 1, false);
    int length = 0;
    while (qGray(picture.pixel(12 + length, 486)) > 128) {
        ++length;
    }
    return length;
}

} // namespace

class RadiographTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { WindowFixture::prepare(); }

private slots:
    void boneGainShowsOnlyForAnXrayOfACt() {
        WindowFixture fixture("phantom:head:32");
        QVERIFY(fixture.find<QToolButton>("presetSum").isChecked() && !fixture.find("boneGain").isVisible());
        fixture.click("presetRadiograph");
        QVERIFY(fixture.find<QToolButton>("presetRadiograph").isChecked() && fixture.find("boneGain").isVisible());
        fixture.type("boneGain", "2.5");
        QCOMPARE(fixture.session.scan().reduction.boneGain, 2.5);
        fixture.session.open("phantom:bead:16");
        fixture.settle();
        fixture.click("presetRadiograph");
        QVERIFY(fixture.find<QToolButton>("presetRadiograph").isChecked() && !fixture.find("boneGain").isVisible());
    }

    void graysFollowTheAttenuation() {
        WindowFixture fixture("phantom:head:32");
        fixture.click("presetRadiograph");
        fixture.settle();
        fixture.type("windowHigh", "1");
        fixture.type("windowLow", "1e-6");
        const DisplayImage& image = fixture.displayImage(ImageRole::Projection);
        const QSize size(static_cast<int>(image.layout.columns.count), static_cast<int>(image.layout.rows.count));
        const QImage picture = fixture.view(ViewName::Projection).renderImage(size, 1, true);
        const Viewport port(image.layout, {}, picture.rect());
        for (int row = 0; row < size.height(); ++row) {
            const QPoint at(size.width() / 2, row);
            const QPointF data = port.toData(QPointF(at) + QPointF(0.5, 0.5));
            const double expected = std::min(255.0, -255 * std::log10(valueAt(image, data).value()) / 6);
            QCOMPARE_LE(std::abs(qGray(picture.pixel(at)) - expected), 1.5);
        }
    }

    void shortDragsChangeThePictureByLittle() {
        WindowFixture fixture("phantom:head:32");
        fixture.click("presetRadiograph");
        QImage before = plainPicture(fixture);
        const auto change = [&] {
            const QImage after = plainPicture(fixture);
            return test::meanDifference(std::exchange(before, after), after);
        };
        ImageView& view = fixture.view(ViewName::Projection);
        const QPointF middle = view.viewport().area().center();
        for (const QPointF by : {QPointF(0, -12), QPointF(12, 0), QPointF(0, 12)}) {
            fixture.drag(view, middle, middle + by, Qt::RightButton);
            const double grays = change();
            QVERIFY2(grays > 0.1 && grays < 13, qPrintable(QString::number(grays))); // One for each pixel at most.
        }
        auto& histogram = fixture.findAs<RangeSlider>("histogram");
        const double lowEnd = histogram.positionOf(std::log10(fixture.session.state().views.projection.window->low));
        fixture.drag(histogram, {lowEnd, 20}, {lowEnd + 7, 20});
        const double grays = change();
        QVERIFY2(grays > 0.1 && grays < 13, qPrintable(QString::number(grays)));
    }

    void presetComesBackFromAViewAndACommand_data() {
        QTest::addColumn<QString>("preset");
        QTest::addColumn<bool>("drags");
        QTest::newRow("MIP") << "presetMip" << false;
        QTest::newRow("MinIP") << "presetMinIp" << false;
        QTest::newRow("radiograph") << "presetRadiograph" << false;
        QTest::newRow("radiograph with a window of its own") << "presetRadiograph" << true;
    }

    void presetComesBackFromAViewAndACommand() {
        QFETCH(const QString, preset);
        QFETCH(const bool, drags);
        const QTemporaryDir folder;
        WindowFixture fixture("phantom:head:32");
        fixture.click("fromLeft");
        fixture.click(preset);
        fixture.settle();
        if (ImageView& view = fixture.view(ViewName::Projection); drags) {
            fixture.drag(view, view.rect().center(), view.rect().center() + QPoint(-30, 20), Qt::RightButton);
        }
        saveSession(folder.filePath("view.json").toStdString(), fixture.session.state());
        fixture.enterPath(QKeySequence("Ctrl+E"), folder.filePath("exported"));
        fixture.press(QKeySequence("Ctrl+Shift+C"));
        const QImage shown = plainPicture(fixture);
        const test::Outcome outcome = test::runLine(
            folder, QApplication::clipboard()->text() + " -o again.npy && raysum screenshot view.json "
                                                        "--view projection --plain --size 120x100 -o again.png");
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        QCOMPARE(test::contentsOf(folder.filePath("again.npy")), test::contentsOf(folder.filePath("exported.npy")));
        QCOMPARE(test::meanDifference(shown, QImage(folder.filePath("again.png"))), 0);
    }

    void lengthsHoldAtTheIsocentre_data() {
        QTest::addColumn<int>("beam");
        QTest::addColumn<QString>("length");
        QTest::addColumn<double>("magnification");
        QTest::newRow("parallel rays: 24 by 16 mm") << static_cast<int>(BeamKind::Parallel) << "28.84 mm" << 1.0;
        QTest::newRow("a fan halves the width") << static_cast<int>(BeamKind::Fan) << "20 mm" << 2.0;
        QTest::newRow("a cone halves both") << static_cast<int>(BeamKind::Cone) << "14.42 mm" << 2.0;
    }

    void lengthsHoldAtTheIsocentre() {
        QFETCH(const int, beam);
        QFETCH(const QString, length);
        QFETCH(const double, magnification);
        ViewerState state{.source = {.path = "phantom:bead:32"}, .scan = {.direction = Orbit{0}}};
        state.scan.detector.columnCount = 161;
        state.scan.beam = {static_cast<BeamKind>(beam), 100, 100, 41};
        state.views.projection.line = ProfileLine{2, 3, 26, 19};
        WindowFixture fixture(state);
        const ImageView& view = fixture.view(ViewName::Projection);

        // The picture's 494 pixels show 161 mm of the detector, and the bar is the first round length from 60 pixels
        // on.
        const double barMm = 20 / magnification;
        QCOMPARE_LE(std::abs(scaleBarPixels(fixture) - barMm * magnification * 494 / 161), 1);
        QCOMPARE(view.lineProfile()->length(), length);
        QCOMPARE(view.lineProfile()->lengthNote().contains("isocentre"), magnification != 1);
        QCOMPARE(readoutText(fixture.session.volume(), *view.displayImage(), {92, 5}).contains("6 mm at the isocentre"),
                 magnification != 1);
    }

    void closeSourceIsNoted() {
        WindowFixture fixture("phantom:bead:32");
        fixture.choose("beam", static_cast<int>(BeamKind::Cone));
        QVERIFY(!fixture.find("detectorNote").isVisible());
        fixture.type("sourceDistance", "25");
        QVERIFY(fixture.find("detectorNote").isVisible());
        QVERIFY(fixture.find<QLabel>("detectorNote").text().contains("corners"));
    }
};

QTEST_MAIN(RadiographTest)
#include "RadiographTest.moc"
