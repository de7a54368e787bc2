#include "operations/scan/Slab.h"
#include "tests/support/Volumes.h"
#include "tests/ui/support/WindowFixture.h"
#include "ui/views/scene/VolumeView.h"

#include <QSlider>

using namespace raysum;
using test::centroidOfColor;
using test::WindowFixture;

namespace {

// The bead of phantom:bead:64 lies 16 mm along x and 8 mm along y from the centre.
constexpr Vec3 beadMm{16, 8, 0.5};
const AnnotationColors colors = annotationColorsOf(Theme::Dark);

bool isMarked(const QImage& image, const QPointF& place, const QColor& color) {
    const QRect around = QRect(place.toPoint(), QSize(1, 1)).adjusted(-7, -7, 7, 7);
    return QLineF(centroidOfColor(image, around, color), place).length() < 2.5;
}

double centerOfRow(const Image& result, std::int64_t row) {
    const std::int64_t count = result.shape().back();
    double moment = 0;
    double total = 0;
    for (std::int64_t column = 0; column < count; ++column) {
        moment += static_cast<double>(column) * result.valueAt(row * count + column);
        total += result.valueAt(row * count + column);
    }
    return moment / total;
}

double totalOf(const Image& result) {
    const Array values = result.values();
    double total = 0;
    for (std::int64_t index = 0; index < values.count(); ++index) {
        total += values.valueAt(index);
    }
    return total;
}

VolumeView& volumeView(const WindowFixture& fixture) {
    return dynamic_cast<VolumeView&>(fixture.window.views().view(ViewName::Volume));
}

} // namespace

class LinksTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { WindowFixture::prepare(); }

private slots:
    void draggedPointDrawsItsCurveOnTheRidge() {
        WindowFixture fixture("phantom:bead:64");
        fixture.type("angle", "300");
        fixture.settle();
        ImageView& slice = fixture.view(ViewName::Slice);
        fixture.drag(slice, slice.viewport().project({-10, -10, 0}), slice.viewport().project(beadMm));
        fixture.settle();

        ImageView& sinogram = fixture.view(ViewName::Sinogram);
        const Viewport port = sinogram.viewport();
        const QImage shown = fixture.onScreen(sinogram);
        for (const int row : {3, 30, 60, 90, 105, 150, 176}) {
            const int y = qFloor(port.toScreen({0, static_cast<double>(row)}).y());
            const double drawnColumn = port.toData(centroidOfColor(shown, {0, y, shown.width(), 1}, colors.point)).x();
            QCOMPARE_LT(std::abs(drawnColumn - centerOfRow(*fixture.displayImage(ImageRole::Sinogram).result, row)), 1);
        }

        ImageView& projection = fixture.view(ViewName::Projection);
        const double beadColumn = centerOfRow(*fixture.displayImage(ImageRole::Projection).result, 32);
        QVERIFY(isMarked(fixture.onScreen(projection), projection.viewport().toScreen({beadColumn, 32}), colors.point));
        QVERIFY(
            isMarked(fixture.onScreen(volumeView(fixture)), volumeView(fixture).scene().project(beadMm), colors.point));

        fixture.press(Qt::Key_Escape);
        QVERIFY(std::isnan(centroidOfColor(fixture.onScreen(sinogram), port.area().toRect(), colors.point).x()));
    }

    void sinogramPicksTheAngleAndARayThroughTheBead() {
        WindowFixture fixture("phantom:bead:64");
        ImageView& sinogram = fixture.view(ViewName::Sinogram);
        const double ridgeColumn = centerOfRow(*fixture.displayImage(ImageRole::Sinogram).result, 120);
        fixture.drag(sinogram, sinogram.viewport().toScreen({10, 20}),
                     sinogram.viewport().toScreen({ridgeColumn, 120}));
        fixture.settle();

        QCOMPARE(test::shownAngleDeg(fixture.session), 120);
        QCOMPARE_LT(std::abs(*fixture.session.state().cursor.rayMm - (16 * -0.5 - 8 * std::sqrt(0.75))), 0.5);
        ImageView& slice = fixture.view(ViewName::Slice);
        const Vec3 beforeBeadMm = beadMm - 20 * depthDirection(Axis::Z, 120);
        QVERIFY(isMarked(fixture.onScreen(slice), slice.viewport().project(beforeBeadMm), colors.ray));
        QVERIFY(
            isMarked(fixture.onScreen(volumeView(fixture)), volumeView(fixture).scene().project(beadMm), colors.ray));
    }

    void clickInTheProjectionPicksTheSlice() {
        WindowFixture fixture("phantom:head:48");
        ImageView& projection = fixture.view(ViewName::Projection);
        fixture.click(projection, projection.viewport().toScreen({20, 37}));
        fixture.settle();
        QVERIFY(std::get<AxisProjectionRequest>(fixture.displayImage(ImageRole::Slice).request).slab ==
                IndexRange(37, 38));
        QTRY_COMPARE(fixture.find<QSlider>("slice").value(), 37);
        QVERIFY(fixture.session.scan().axis == Axis::Y);
    }

    void clickFromAboveFindsTheBrightestSlice() {
        const QTemporaryDir folder;
        WindowFixture fixture(test::writeVolume(folder, "spot.nrrd",
                                                test::makeVolume({12, 10, 8}, ScalarType::UInt8, [](const Size3& at) {
                                                    return at == Size3{3, 7, 1} ? 9 : 1;
                                                })));
        ImageView& projection = fixture.view(ViewName::Projection);
        fixture.click(projection, projection.viewport().toScreen({3, 7}));
        QCOMPARE(fixture.session.scan().slice, 1);
    }

    void sidewaysDragTurnsTheNearSideWithTheMouse() {
        WindowFixture fixture("phantom:head:48");
        ImageView& projection = fixture.view(ViewName::Projection);
        const QPointF middle = projection.viewport().area().center();
        fixture.drag(projection, middle, middle + QPointF(75, 0));
        fixture.settle();
        QCOMPARE(test::shownAngleDeg(fixture.session), 30);
        QCOMPARE_GT(projection.viewport().project({0, -100, 0}).x(), middle.x() + 20); // The nose.
        QCOMPARE(fixture.session.scan().slice, 24);
    }

    void slabEdgesAreDraggedInTheSlice() {
        WindowFixture fixture("phantom:bead:64");
        fixture.click("alongY");
        fixture.settle();
        const double wholeBead = totalOf(*fixture.displayImage(ImageRole::Projection).result);
        fixture.click("slab");
        fixture.type("slabThickness", "6");
        fixture.type("slabCenter", "0");
        fixture.settle();
        QVERIFY(fixture.session.scan().slab == IndexRange(29, 35));
        QCOMPARE(totalOf(*fixture.displayImage(ImageRole::Projection).result), 0);

        ImageView& slice = fixture.view(ViewName::Slice);
        fixture.drag(slice, slice.viewport().project({-20, 3, 0}), slice.viewport().project({-20, 14, 0}));
        fixture.settle();
        QVERIFY(fixture.session.scan().slab == IndexRange(29, 46));
        QCOMPARE(totalOf(*fixture.displayImage(ImageRole::Projection).result), wholeBead);

        // At an angle the slab keeps its place in depth, so half a turn takes it off the bead.
        fixture.type("angle", "180");
        fixture.settle();
        QVERIFY(fixture.session.scan().depthMm == Interval(-3, 14));
        QCOMPARE(totalOf(*fixture.displayImage(ImageRole::Projection).result), 0);
        fixture.drag(slice, slice.viewport().project({-20, 3, 0}), slice.viewport().project({-20, 14, 0}));
        fixture.settle();
        QCOMPARE_LT(std::abs(totalOf(*fixture.displayImage(ImageRole::Projection).result) / wholeBead - 1), 1e-5);
    }

    void slabIsTypedInSlicesAndFollowsTheSlice() {
        WindowFixture fixture("phantom:head:48");
        fixture.click("alongZ");
        fixture.click("slab");
        fixture.choose("slabUnit", 1);
        fixture.type("slabThickness", "5");
        fixture.type("slabCenter", "10");
        QVERIFY(fixture.session.scan().slab == IndexRange(8, 13));
        fixture.type("slice", "47");
        QVERIFY(fixture.session.scan().slab == IndexRange(43, 48));
    }
};

QTEST_MAIN(LinksTest)
#include "LinksTest.moc"
