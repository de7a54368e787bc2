#include "tests/support/Volumes.h"
#include "tests/ui/support/WindowFixture.h"
#include "ui/model/SourceActions.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/RangeSlider.h"

#include <QClipboard>

using namespace raysum;
using test::WindowFixture;

namespace {

/// 10 x 8 x 4 voxels of 2 mm³, whose value is ten times their x index.
Volume ramp() {
    return test::withSpacing(test::makeVolume({10, 8, 4}, ScalarType::UInt8,
                                              [](const Size3& at) { return 10.0 * static_cast<double>(at.x); }),
                             {1, 1, 2});
}

QString labelText(WindowFixture& fixture, const QString& id) {
    fixture.reveal(fixture.find(id));
    fixture.settle();
    return fixture.find<QLabel>(id).text();
}

double projected(WindowFixture& fixture, int x) {
    fixture.settle();
    return fixture.displayImage(ImageRole::Projection).result->valueAt(x);
}

} // namespace

class MeasureTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { WindowFixture::prepare(); }

private:
    QTemporaryDir m_folder;

private slots:
    void thresholdUpdatesStatisticsTintAndProjection() {
        WindowFixture fixture(test::writeVolume(m_folder, "ramp.nrrd", ramp()));
        QCOMPARE(labelText(fixture, "count"), "320");
        auto& bar = fixture.findAs<RangeSlider>("thresholds");
        fixture.drag(bar, {bar.positionOf(0), 20}, {bar.positionOf(65), 20});
        QCOMPARE(labelText(fixture, "count"), "96");
        QCOMPARE(labelText(fixture, "mean"), "80");
        QCOMPARE(labelText(fixture, "volume"), "192 mm³");
        QCOMPARE(labelText(fixture, "centroid"), "8, 3.5, 1.5");

        ImageView& slice = fixture.view(ViewName::Slice);
        const QImage shown = fixture.onScreen(slice);
        const auto isTinted = [&](double x) {
            return shown.pixelColor(slice.viewport().toScreen({x, 2}).toPoint()).saturation() > 30;
        };
        QVERIFY(isTinted(6.75) && !isTinted(6.2));

        QCOMPARE(projected(fixture, 6), 240);
        fixture.click("restrict");
        QCOMPARE(projected(fixture, 6), 0);
        QCOMPARE(projected(fixture, 7), 280);
    }

    void slabBoxAndMaskLimitTheStatistics() {
        WindowFixture fixture(test::writeVolume(m_folder, "ramp.nrrd", ramp()));
        fixture.click("slab");
        fixture.choose("region", static_cast<int>(Region::Slab));
        QCOMPARE(labelText(fixture, "count"), "80");

        fixture.choose("region", static_cast<int>(Region::Box));
        QCOMPARE(labelText(fixture, "count"), "0");
        QVERIFY(fixture.find("noBox").isVisible());
        fixture.press(Qt::Key_Escape);
        fixture.click("drawBox");
        ImageView& slice = fixture.view(ViewName::Slice);
        fixture.drag(slice, slice.viewport().toScreen({2, 1}), slice.viewport().toScreen({4, 2}));
        QCOMPARE(labelText(fixture, "sum"), "720");
        QVERIFY(!fixture.find("noBox").isVisible());

        test::answerFileDialog(
            test::writeVolume(m_folder, "wrong.nrrd", test::constantVolume({3, 3, 3}, ScalarType::UInt8, 1)));
        fixture.click("mask");
        QCOMPARE(labelText(fixture, "sum"), "720");
        QVERIFY(fixture.find<QLabel>("message").text().contains("wrong.nrrd") &&
                fixture.session.state().selection.maskPath.empty());
        test::answerFileDialog(test::writeVolume(
            m_folder, "mask.nrrd",
            test::makeVolume({10, 8, 4}, ScalarType::UInt8, [](const Size3& at) { return at.z == 3 ? 1 : 0; })));
        fixture.click("mask");
        QCOMPARE(labelText(fixture, "sum"), "180");

        fixture.click("copyTable");
        QVERIFY(QApplication::clipboard()->text().contains("\nsum\t180\n"));
        test::answerFileDialog(m_folder.filePath("table.csv"));
        fixture.click("exportTable");
        fixture.settle();
        QVERIFY(test::contentsOf(m_folder.filePath("table.csv")).startsWith("figure,value\ncount,6\nvolume_mm3,12\n"));
    }

    void binningHasAWayBack() {
        WindowFixture fixture(test::writeVolume(m_folder, "ramp.nrrd", ramp()));
        fixture.type("slice", "3");
        fixture.type("bin", "2");
        QCOMPARE(projected(fixture, 1), 2 * 25);
        QVERIFY(fixture.session.volume().spacingMm() == Vec3(2, 2, 4));
        QVERIFY(labelText(fixture, "binningCounts").contains("280 collided"));
        fixture.choose("collisions", static_cast<int>(Aggregation::Count));
        QCOMPARE(projected(fixture, 1), 2 * 8);
        fixture.type("bin", "1");
        QCOMPARE(projected(fixture, 1), 40);
        fixture.type("above", "15");
        fixture.session.change([](ViewerState& state) { state.source.collisions = Aggregation::Mean; });
        fixture.settle();
        fixture.type("bin", "2");
        fixture.settle();
        QCOMPARE(fixture.session.state().selection.above, 15);
        edit::openWhole(fixture.session);
        QCOMPARE(projected(fixture, 1), 40);
    }

    void pointListOpensAsAVolume() {
        const QString path = m_folder.filePath("points.csv");
        test::writeFile(path, "Value;Z;Y;X\n1,5;0;0;0\n2;0;0;0\n4;3;2;1\n");
        WindowFixture fixture("phantom:bead:16");
        fixture.enterPath(QKeySequence::Open, path);
        QCOMPARE(labelText(fixture, "sum"), "7.5");
        QVERIFY(labelText(fixture, "binningCounts").startsWith("3 placed\n0 outside\n1 collided"));
    }

    void voxelSizeOfAListIsTypedAsALength() {
        const QString path = m_folder.filePath("molecules.csv");
        test::writeFile(path, "x [nm],y [nm],z [nm]\n0,0,0\n100,10,5\n");
        WindowFixture fixture(path);
        fixture.type("spacingX", "2e-5 mm");
        fixture.settle();
        QVERIFY(fixture.session.state().source.spacingMm == Vec3(20, 1, 1));
        QVERIFY(fixture.session.volume().size() == Size3(6, 11, 6));
        QCOMPARE(fixture.findAs<NumberBox>("spacingX").value(), 20.0);
    }
};

QTEST_MAIN(MeasureTest)
#include "MeasureTest.moc"
