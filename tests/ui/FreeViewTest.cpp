#include "tests/ui/support/Program.h"
#include "tests/ui/support/WindowFixture.h"
#include "ui/display/CursorProbe.h"
#include "ui/display/Formatting.h"
#include "ui/model/ScanActions.h"
#include "ui/views/scene/VolumeView.h"

#include <QDoubleSpinBox>
#include <QLabel>
#include <QMenu>
#include <QToolButton>

using namespace raysum;
using test::WindowFixture;

namespace {

QString anglesShown(WindowFixture& fixture) {
    fixture.settle();
    return fixture.find<QDoubleSpinBox>("angle").text() + ", " + fixture.find<QDoubleSpinBox>("elevation").text();
}

} // namespace

class FreeViewTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { WindowFixture::prepare(); }

private slots:
    void controlsReadInPatientTerms() {
        WindowFixture fixture("phantom:head:24");
        ImageView& projection = fixture.view(ViewName::Projection);
        const QPointF middle = projection.viewport().area().center().toPoint();
        fixture.drag(projection, middle, middle + QPointF(-75, 62));
        QCOMPARE(anglesShown(fixture), "LAO 30.0°, Cranial 20.0°");
        QCOMPARE(directionText(fixture.session.volume(), projection.displayImage()->request),
                 "LAO 30.0°, cranial 20.0°");
        fixture.drag(projection, middle, middle + QPointF(100, 40), Qt::LeftButton, Qt::ShiftModifier);
        QCOMPARE(anglesShown(fixture), "RAO 10.0°, Cranial 20.0°");
        fixture.press(Qt::Key_0);
        QCOMPARE(anglesShown(fixture), "RAO 10.0°, Cranial 0.0°");
        fixture.type("angle", "r 45");
        fixture.type("elevation", "caudal 10");
        QCOMPARE(anglesShown(fixture), "RAO 45.0°, Caudal 10.0°");

        fixture.session.open("phantom:bead:16");
        fixture.settle();
        fixture.type("angle", "200");
        fixture.type("elevation", "-10");
        QCOMPARE(anglesShown(fixture), "200.0°, -10.0°");
    }

    void markedPointLiesOnTheBeadInEveryView_data() {
        QTest::addColumn<BeamKind>("beam");
        QTest::newRow("parallel") << BeamKind::Parallel;
        QTest::newRow("cone") << BeamKind::Cone;
    }

    void markedPointLiesOnTheBeadInEveryView() {
        QFETCH(const BeamKind, beam);
        WindowFixture fixture({.source = {.path = "phantom:bead:64"},
                               .scan = {.direction = Orbit{.angleDeg = 110, .freeView = FreeView{35, 20}},
                                        .beam = {.kind = beam, .isocenter = Vec3{28, 36, 25}}}});
        ImageView& slice = fixture.view(ViewName::Slice);
        fixture.click(slice, slice.viewport().project({16, 8, 0}));

        ImageView& projection = fixture.view(ViewName::Projection);
        const QImage shown = fixture.onScreen(projection);
        const QPointF mark = test::centroidOfColor(shown, shown.rect(), annotationColorsOf(Theme::Dark).point);
        const DisplayImage& image = *projection.displayImage();
        const QPointF data = projection.viewport().toData(mark);
        QCOMPARE_GT(valueAt(image, data).value_or(0), 3.2); // The bead is 4 thick.

        // In the 3D view, the ray through the bead ends on its shadow.
        const Scene scene = dynamic_cast<VolumeView&>(fixture.window.views().view(ViewName::Volume)).scene();
        const ViewGeometry view = image.view.value_or(ViewGeometry());
        const Vec3 rayEndMm = view.pointOnRay(view.projectPoint({16, 8, 0.5}), scene.clearanceMm(view.centralRay()));
        const QPointF shadow = scene.detectorToScreen(image.layout, view.centralRay(), view)
                                   .map(QPointF((data.x() + 0.5) / static_cast<double>(image.layout.columns.count),
                                                (data.y() + 0.5) / static_cast<double>(image.layout.rows.count)));
        QCOMPARE_LT(QLineF(scene.project(rayEndMm), shadow).length(), 2);
    }

    void sinogramDrawsNoLineOffItsPlane() {
        WindowFixture fixture("phantom:bead:32");
        ImageView& sinogram = fixture.view(ViewName::Sinogram);
        const auto hasLine = [&] {
            fixture.settle();
            const QRect aroundRow(sinogram.viewport().toScreen({2, 88}).toPoint(),
                                  sinogram.viewport().toScreen({6, 92}).toPoint());
            return !fixture.onScreen(sinogram).copy(aroundRow).allGray();
        };
        fixture.type("angle", "90");
        QVERIFY(hasLine());
        fixture.type("elevation", "20");
        QVERIFY(!hasLine());
        fixture.click(sinogram, sinogram.viewport().toScreen({20, 90}));
        QVERIFY(hasLine());
    }

    void wheelAndKeysMoveASlabOrElseZoomAndStep() {
        WindowFixture fixture("phantom:bead:32");
        fixture.click("alongY");
        fixture.settle();
        ImageView& projection = fixture.view(ViewName::Projection);
        const QPointF middle = projection.viewport().area().center();
        const Zoom& zoom = fixture.session.state().views.projection.zoom;
        const auto wheelAndKey = [&] {
            fixture.wheel(projection, middle, 3);
            projection.setFocus();
            fixture.press(Qt::Key_Up);
        };
        edit::setSlab(fixture.session, Interval{-2, 2});
        wheelAndKey();
        QVERIFY(fixture.session.scan().slab == IndexRange(18, 22));
        QVERIFY(zoom.factor == 1 && fixture.session.scan().slice == 16);
        edit::setSlab(fixture.session, std::nullopt);
        wheelAndKey();
        QVERIFY(zoom.factor > 1 && fixture.session.scan().slice == 17);
    }

    void savedViewAndExportedGeometryGiveTheSamePicture_data() {
        QTest::addColumn<ProjectionMode>("mode");
        QTest::newRow("a linear contrast") << ProjectionMode::Sum;
        QTest::newRow("an X-ray's") << ProjectionMode::Xray;
    }

    void savedViewAndExportedGeometryGiveTheSamePicture() {
        QFETCH(const ProjectionMode, mode);
        const QTemporaryDir folder;
        WindowFixture fixture("phantom:head:24");
        edit::setMode(fixture.session, mode);
        for (const char* elevation : {"55", "60"}) { // The automatic contrast stays that of the first.
            fixture.type("elevation", elevation);
            fixture.settle();
        }
        fixture.enterPath(QKeySequence("Ctrl+Shift+S"), folder.filePath("view.json"));
        const QList<QAction*> entries =
            QMenu::menuInAction(fixture.find<QToolButton>("exportValues").defaultAction())->actions();
        test::answerFileDialog(folder.filePath("window.txt"));
        (*std::ranges::find(entries, "View &Geometry…", &QAction::text))->trigger();
        fixture.settle();
        const QString line = "raysum screenshot view.json --view projection --plain --size 90x90 -o a.png && "
                             "raysum project phantom:head:24 --c-arm 0,60 --save-geometry command.txt -o a.npy";
        QCOMPARE(test::runLine(folder, line).status, 0);
        QVERIFY(!test::contentsOf(folder.filePath("window.txt")).isEmpty());
        QCOMPARE(test::contentsOf(folder.filePath("window.txt")), test::contentsOf(folder.filePath("command.txt")));
        QCOMPARE(test::meanDifference(QImage(folder.filePath("a.png")),
                                      fixture.view(ViewName::Projection).renderImage({90, 90}, 1, true)),
                 0);
    }

    void savedViewWithAListOfViewsIsRefused() {
        const QTemporaryDir folder;
        WindowFixture fixture("phantom:bead:16");
        const ViewerState before = fixture.session.state();
        test::writeFile(folder.filePath("list.json"), R"({"format": "raysum-view", "version": 1,
            "source": "phantom:head:16", "options": {"geometry": "views.txt"}})");
        fixture.window.openController().open(folder.filePath("list.json"));
        fixture.settle();
        QVERIFY(fixture.find<QLabel>("message").text().contains("the viewer has no option --geometry"));
        QVERIFY(fixture.session.state() == before);
    }
};

QTEST_MAIN(FreeViewTest)
#include "FreeViewTest.moc"
