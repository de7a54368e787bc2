#include "core/display/Slab.h"
#include "tests/support/Volumes.h"
#include "tests/ui/support/Rig.h"
#include "ui/views/scene/VolumeView.h"

#include <QSlider>

using namespace raysum;
using test::centreOfInk;
using test::Rig;

namespace {

// The bead of phantom:bead:64 lies 16 mm along x and 8 mm along y from the centre.
constexpr Vec3 beadMm{16, 8, 0.5};
const Ink ink = inkOf(Theme::Dark);

bool isMarked(const QImage& image, const QPointF& place, const QColor& colour) {
    const QRect around = QRect(place.toPoint(), QSize(1, 1)).adjusted(-7, -7, 7, 7);
    return QLineF(centreOfInk(image, around, colour), place).length() < 2.5;
}

double centreOfRow(const Result& result, std::int64_t row) {
    const std::int64_t count = result.shape().back();
    double moment = 0;
    double total = 0;
    for (std::int64_t bin = 0; bin < count; ++bin) {
        moment += static_cast<double>(bin) * result.valueAt(row * count + bin);
        total += result.valueAt(row * count + bin);
    }
    return moment / total;
}

double totalOf(const Result& result) {
    const Array values = result.values();
    double total = 0;
    for (std::int64_t index = 0; index < values.count(); ++index) {
        total += values.valueAt(index);
    }
    return total;
}

VolumeView& volumeView(const Rig& rig) {
    return dynamic_cast<VolumeView&>(rig.window.views().view(ViewName::Volume));
}

} // namespace

class LinksTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { Rig::prepare(); }

private slots:
    void draggedPointDrawsItsCurveOnTheRidge() {
        Rig rig("phantom:bead:64");
        rig.type("angle", "300");
        rig.settle();
        PictureView& slice = rig.view(ViewName::Slice);
        rig.drag(slice, slice.viewport().project({-10, -10, 0}), slice.viewport().project(beadMm));
        rig.settle();

        PictureView& sinogram = rig.view(ViewName::Sinogram);
        const Viewport port = sinogram.viewport();
        const QImage shown = rig.onScreen(sinogram);
        for (const int row : {3, 30, 60, 90, 105, 150, 176}) {
            const int y = qFloor(port.toScreen({0, static_cast<double>(row)}).y());
            const double drawnBin = port.toData(centreOfInk(shown, {0, y, shown.width(), 1}, ink.point)).x();
            QCOMPARE_LT(std::abs(drawnBin - centreOfRow(*rig.picture(PictureKind::Sinogram).result, row)), 1);
        }

        PictureView& projection = rig.view(ViewName::Projection);
        const double beadBin = centreOfRow(*rig.picture(PictureKind::Projection).result, 32);
        QVERIFY(isMarked(rig.onScreen(projection), projection.viewport().toScreen({beadBin, 32}), ink.point));
        QVERIFY(isMarked(rig.onScreen(volumeView(rig)), volumeView(rig).scene().project(beadMm), ink.point));

        rig.press(Qt::Key_Escape);
        QVERIFY(std::isnan(centreOfInk(rig.onScreen(sinogram), port.area().toRect(), ink.point).x()));
    }

    void sinogramPicksTheAngleAndARayThroughTheBead() {
        Rig rig("phantom:bead:64");
        PictureView& sinogram = rig.view(ViewName::Sinogram);
        const double ridgeBin = centreOfRow(*rig.picture(PictureKind::Sinogram).result, 120);
        rig.drag(sinogram, sinogram.viewport().toScreen({10, 20}), sinogram.viewport().toScreen({ridgeBin, 120}));
        rig.settle();

        QCOMPARE(std::get<ViewRequest>(rig.picture(PictureKind::Projection).request).angleDeg, 120);
        QCOMPARE_LT(std::abs(*rig.session.options().rayMm - (16 * -0.5 - 8 * std::sqrt(0.75))), 0.5);
        PictureView& slice = rig.view(ViewName::Slice);
        const Vec3 beforeBeadMm = beadMm - 20 * depthDirection(Axis::Z, 120);
        QVERIFY(isMarked(rig.onScreen(slice), slice.viewport().project(beforeBeadMm), ink.ray));
        QVERIFY(isMarked(rig.onScreen(volumeView(rig)), volumeView(rig).scene().project(beadMm), ink.ray));
    }

    void clickInTheProjectionPicksTheSlice() {
        Rig rig("phantom:head:48");
        PictureView& projection = rig.view(ViewName::Projection);
        rig.click(projection, projection.viewport().toScreen({20, 37}));
        rig.settle();
        QVERIFY(std::get<AxisRequest>(rig.picture(PictureKind::Slice).request).slab == IndexRange(37, 38));
        QTRY_COMPARE(rig.find<QSlider>("slice").value(), 37);
        QVERIFY(rig.session.setup().axis == Axis::Y);
    }

    void clickFromAboveFindsTheBrightestSlice() {
        const QTemporaryDir folder;
        Rig rig(test::writeVolume(folder, "spot.nrrd",
                                  test::makeVolume({12, 10, 8}, ValueType::UInt8,
                                                   [](const Size3& at) { return at == Size3{3, 7, 1} ? 9 : 1; })));
        PictureView& projection = rig.view(ViewName::Projection);
        rig.click(projection, projection.viewport().toScreen({3, 7}));
        QCOMPARE(rig.session.setup().slice, 1);
    }

    void sidewaysDragTurnsTheNearSideWithTheHand() {
        Rig rig("phantom:head:48");
        PictureView& projection = rig.view(ViewName::Projection);
        const QPointF middle = projection.viewport().area().center();
        rig.drag(projection, middle, middle + QPointF(75, 0));
        rig.settle();
        QCOMPARE(std::get<ViewRequest>(rig.picture(PictureKind::Projection).request).angleDeg, 30);
        QCOMPARE_GT(projection.viewport().project({0, -100, 0}).x(), middle.x() + 20); // The nose.
        QCOMPARE(rig.session.setup().slice, 24);
    }

    void slabEdgesAreDraggedInTheSlice() {
        Rig rig("phantom:bead:64");
        rig.click("alongY");
        rig.settle();
        const double wholeBead = totalOf(*rig.picture(PictureKind::Projection).result);
        rig.click("slab");
        rig.type("slabThickness", "6");
        rig.type("slabCentre", "0");
        rig.settle();
        QVERIFY(rig.session.setup().slab == IndexRange(29, 35));
        QCOMPARE(totalOf(*rig.picture(PictureKind::Projection).result), 0);

        PictureView& slice = rig.view(ViewName::Slice);
        rig.drag(slice, slice.viewport().project({-20, 3, 0}), slice.viewport().project({-20, 14, 0}));
        rig.settle();
        QVERIFY(rig.session.setup().slab == IndexRange(29, 46));
        QCOMPARE(totalOf(*rig.picture(PictureKind::Projection).result), wholeBead);

        // At an angle the slab keeps its place in depth, so half a turn takes it off the bead.
        rig.type("angle", "180");
        rig.settle();
        QVERIFY(rig.session.options().depthMm == Interval(-3, 14));
        QCOMPARE(totalOf(*rig.picture(PictureKind::Projection).result), 0);
        rig.drag(slice, slice.viewport().project({-20, 3, 0}), slice.viewport().project({-20, 14, 0}));
        rig.settle();
        QCOMPARE_LT(std::abs(totalOf(*rig.picture(PictureKind::Projection).result) / wholeBead - 1), 1e-5);
    }

    void slabIsTypedInSlicesAndFollowsTheSlice() {
        Rig rig("phantom:head:48");
        rig.click("alongZ");
        rig.click("slab");
        rig.choose("slabUnit", 1);
        rig.type("slabThickness", "5");
        rig.type("slabCentre", "10");
        QVERIFY(rig.session.setup().slab == IndexRange(8, 13));
        rig.type("slice", "47");
        QVERIFY(rig.session.setup().slab == IndexRange(43, 48));
    }

    void modesGiveTheirValuesAndTheMedianStaysOnAnAxis() {
        const QTemporaryDir folder;
        Rig rig(test::writeVolume(folder, "squares.nrrd",
                                  test::makeVolume({6, 6, 3}, ValueType::Int16, [](const Size3& at) {
                                      return static_cast<double>(at.z * at.z * 3);
                                  })));
        for (const auto& [mode, value] :
             {std::pair(Mode::Mean, 5.0), std::pair(Mode::Max, 12.0), std::pair(Mode::Min, 0.0),
              std::pair(Mode::Std, std::sqrt(39.0)), std::pair(Mode::Median, 3.0)}) {
            rig.choose("mode", static_cast<int>(mode));
            rig.settle();
            QCOMPARE(rig.picture(PictureKind::Projection).result->valueAt(0), value);
        }
        rig.type("angle", "80");
        QVERIFY(rig.session.options().mode == Mode::Mean);
        rig.choose("mode", static_cast<int>(Mode::Median));
        QVERIFY(rig.session.setup().axis == Axis::X);
        QVERIFY(!rig.find("messageBar").isVisible());
    }
};

QTEST_MAIN(LinksTest)
#include "LinksTest.moc"
