#include "tests/support/Volumes.h"
#include "tests/ui/support/Program.h"
#include "tests/ui/support/Rig.h"
#include "ui/model/SourceEdits.h"
#include "ui/panels/Controls.h"
#include "ui/panels/RangeBar.h"

#include <QClipboard>

using namespace raysum;
using test::Rig;

namespace {

/// 10 x 8 x 4 voxels of 2 mm³, whose value is ten times their x index.
Volume ramp() {
    return test::withSpacing(test::makeVolume({10, 8, 4}, ValueType::UInt8,
                                              [](const Size3& at) { return 10.0 * static_cast<double>(at.x); }),
                             {1, 1, 2});
}

QString figure(Rig& rig, const QString& id) {
    rig.reveal(rig.find(id));
    rig.settle();
    return rig.find<QLabel>(id).text();
}

double projected(Rig& rig, int x) {
    rig.settle();
    return rig.picture(PictureKind::Projection).result->valueAt(x);
}

} // namespace

class MeasureTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { Rig::prepare(); }

private:
    QTemporaryDir m_folder;

private slots:
    void thresholdUpdatesFiguresTintAndProjection() {
        Rig rig(test::writeVolume(m_folder, "ramp.nrrd", ramp()));
        QCOMPARE(figure(rig, "count"), "320");
        auto& bar = rig.findAs<RangeBar>("thresholds");
        rig.drag(bar, {bar.positionOf(0), 20}, {bar.positionOf(65), 20});
        QCOMPARE(figure(rig, "count"), "96");
        QCOMPARE(figure(rig, "mean"), "80");
        QCOMPARE(figure(rig, "volume"), "192 mm³");
        QCOMPARE(figure(rig, "centroid"), "8, 3.5, 1.5");

        PictureView& slice = rig.view(ViewName::Slice);
        const QImage shown = rig.onScreen(slice);
        const auto isTinted = [&](double x) {
            return shown.pixelColor(slice.viewport().toScreen({x, 2}).toPoint()).saturation() > 30;
        };
        QVERIFY(isTinted(6.75) && !isTinted(6.2));

        QCOMPARE(projected(rig, 6), 240);
        rig.click("restrict");
        QCOMPARE(projected(rig, 6), 0);
        QCOMPARE(projected(rig, 7), 280);
    }

    void slabBoxAndMaskLimitTheFigures() {
        Rig rig(test::writeVolume(m_folder, "ramp.nrrd", ramp()));
        rig.click("slab");
        rig.choose("region", static_cast<int>(Region::Slab));
        QCOMPARE(figure(rig, "count"), "80");

        rig.choose("region", static_cast<int>(Region::Box));
        QCOMPARE(figure(rig, "count"), "0");
        QVERIFY(rig.find("noBox").isVisible());
        rig.press(Qt::Key_Escape);
        rig.click("drawBox");
        PictureView& slice = rig.view(ViewName::Slice);
        rig.drag(slice, slice.viewport().toScreen({2, 1}), slice.viewport().toScreen({4, 2}));
        QCOMPARE(figure(rig, "sum"), "720");
        QVERIFY(!rig.find("noBox").isVisible());

        test::answerFileDialog(
            test::writeVolume(m_folder, "wrong.nrrd", test::constantVolume({3, 3, 3}, ValueType::UInt8, 1)));
        rig.click("mask");
        QCOMPARE(figure(rig, "sum"), "720");
        QVERIFY(rig.find<QLabel>("message").text().contains("wrong.nrrd") && rig.session.options().maskPath.empty());
        test::answerFileDialog(test::writeVolume(
            m_folder, "mask.nrrd",
            test::makeVolume({10, 8, 4}, ValueType::UInt8, [](const Size3& at) { return at.z == 3 ? 1 : 0; })));
        rig.click("mask");
        QCOMPARE(figure(rig, "sum"), "180");

        rig.click("copyTable");
        QVERIFY(QApplication::clipboard()->text().contains("\nsum\t180\n"));
        test::answerFileDialog(m_folder.filePath("table.csv"));
        rig.click("exportTable");
        rig.settle();
        QVERIFY(test::contentsOf(m_folder.filePath("table.csv")).startsWith("figure,value\ncount,6\nvolume_mm3,12\n"));
    }

    void binningHasAWayBack() {
        Rig rig(test::writeVolume(m_folder, "ramp.nrrd", ramp()));
        rig.type("slice", "3");
        rig.type("bin", "2");
        QCOMPARE(projected(rig, 1), 2 * 25);
        QVERIFY(rig.session.volume().spacingMm() == Vec3(2, 2, 4));
        QVERIFY(figure(rig, "placement").contains("280 collided"));
        rig.choose("collisions", static_cast<int>(Collisions::Count));
        QCOMPARE(projected(rig, 1), 2 * 8);
        rig.type("bin", "1");
        QCOMPARE(projected(rig, 1), 40);
        rig.type("above", "15");
        rig.session.change([](Options& options) { options.source.collisions = Collisions::Mean; });
        rig.settle();
        rig.type("bin", "2");
        rig.settle();
        QCOMPARE(rig.session.options().above, 15);
        edit::openWhole(rig.session);
        QCOMPARE(projected(rig, 1), 40);
    }

    void pointListOpensAsAVolume() {
        const QString path = m_folder.filePath("points.csv");
        test::writeFile(path, "Value;Z;Y;X\n1,5;0;0;0\n2;0;0;0\n4;3;2;1\n");
        Rig rig("phantom:bead:16");
        rig.enterPath(QKeySequence::Open, path);
        QCOMPARE(figure(rig, "sum"), "7.5");
        QVERIFY(figure(rig, "placement").startsWith("3 placed\n0 outside\n1 collided"));
    }

    void voxelSizeOfAListIsTypedInMillimetres() {
        const QString path = m_folder.filePath("molecules.csv");
        test::writeFile(path, "x [nm],y [nm],z [nm]\n0,0,0\n100,10,5\n");
        Rig rig(path);
        rig.type("spacingX", "2e-5");
        rig.settle();
        QVERIFY(rig.session.options().source.spacingMm == Vec3(20, 1, 1));
        QVERIFY(rig.session.volume().size() == Size3(6, 11, 6));
        QCOMPARE(rig.findAs<NumberBox>("spacingX").value(), 2e-5);
    }
};

QTEST_MAIN(MeasureTest)
#include "MeasureTest.moc"
