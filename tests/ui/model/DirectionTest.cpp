// Turning, tilting, paging and sweeping, without a window.

#include "operations/Project.h"
#include "operations/scan/Slab.h"
#include "operations/scan/ValuesCommand.h"
#include "operations/settings/SessionFile.h"
#include "tests/support/Reference.h"
#include "tests/support/Volumes.h"
#include "tests/ui/model/support/SessionFixture.h"
#include "tests/ui/model/support/TestFiles.h"
#include "ui/model/DirectionActions.h"
#include "ui/model/PlaybackAngles.h"
#include "ui/model/ScanActions.h"
#include "ui/model/Trackball.h"
#include "ui/model/ViewActions.h"
#include "ui/model/VoxelPicking.h"

#include <QLineF>

using namespace raysum;
using test::SessionFixture;

namespace {

constexpr Orientation storedRas{{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}};
constexpr Orientation storedFeetLast{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}};
constexpr Orientation storedSagittal{{0, 0, -1}, {1, 0, 0}, {0, 1, 0}};
constexpr Orientation storedCoronal{{-1, 0, 0}, {0, 0, 1}, {0, 1, 0}};
/// Slices that are tilted by 16.3 degrees about the patient's left.
constexpr Orientation storedOblique{{1, 0, 0}, {0, 0.96, 0.28}, {0, -0.28, 0.96}};

/// The same patient for any axes: 16 voxels each way, with values that tell every direction from every other.
Volume patientStored(const Orientation& axes) {
    Volume volume = test::makeVolume({16, 16, 16}, ScalarType::Float32, [&](const Size3& at) {
        const Vec3 lps = toPatient(axes, toVec3(at) - Vec3{7.5, 7.5, 7.5});
        return 1000 / (4 + length(lps - Vec3{4, -3, 2})) + lps.x * lps.z;
    });
    volume.geometry.direction = axes;
    volume.geometry.relatesToPatient = true;
    return test::withSpacing(volume, {1, 1, 1});
}

/// Where a detector offset lies on the screen, in mm to the right and down.
QPointF onScreenMm(const ImagePlane& layout, const Vec3& offsetMm) {
    return {(layout.flippedX ? -1 : 1) * dot(offsetMm, layout.horizontal().direction),
            (layout.flippedY ? -1 : 1) * dot(offsetMm, layout.vertical().direction)};
}

/// The values as they lie on the screen, row by row.
std::vector<double> pictureOf(const DisplayImage& image) {
    const ImagePlane& layout = image.layout;
    std::vector<double> picture;
    for (std::int64_t y = 0; y < layout.vertical().count; ++y) {
        for (std::int64_t x = 0; x < layout.horizontal().count; ++x) {
            const std::int64_t across = layout.flippedX ? layout.horizontal().count - 1 - x : x;
            const std::int64_t down = layout.flippedY ? layout.vertical().count - 1 - y : y;
            picture.push_back(image.result->valueAt(layout.transposed ? across * layout.columns.count + down
                                                                      : down * layout.columns.count + across));
        }
    }
    return picture;
}

QPointF anglesOf(const Session& session) {
    const ViewPose pose = poseOf(session.scan(), session.geometry());
    return {pose.angleDeg, pose.elevationDeg};
}

} // namespace

class DirectionTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    [[nodiscard]] ViewerState stateOf(const Orientation& axes, const ScanSettings& scan = {}) const {
        return {.source = {.path = test::writeVolume(m_folder, "patient.nrrd", patientStored(axes)).toStdString()},
                .scan = scan};
    }

    static void addStorages() {
        QTest::addColumn<Orientation>("axes");
        QTest::newRow("LPS") << identityOrientation;
        QTest::newRow("RAS") << storedRas;
        QTest::newRow("head first") << storedFeetLast;
        QTest::newRow("sagittal") << storedSagittal;
        QTest::newRow("coronal") << storedCoronal;
    }

private slots:
    void storageChangesNeitherPictureNorAngles_data() { addStorages(); }

    void storageChangesNeitherPictureNorAngles() {
        QFETCH(const Orientation, axes);
        using Step = std::function<void(Session&)>;
        const std::vector<std::pair<Step, QPointF>> steps{
            {[](Session&) {}, {0, 0}},
            {[](Session& s) { edit::setAngle(s, 30); }, {30, 0}},
            {[](Session& s) { edit::turnBy(s, 10); }, {40, 0}},
            {[](Session& s) { edit::setElevation(s, 20); }, {40, 20}},
            {[](Session& s) { edit::setBeam(s, BeamKind::Cone); }, {40, 20}},
            {[](Session& s) { edit::setBeam(s, BeamKind::Parallel); }, {40, 20}},
            {edit::returnToPlane, {40, 0}},
            {[](Session& s) { Trackball(s).move({150, -62}, false); }, {-20, -20}},
            {[](Session& s) { edit::lookFrom(s, AnatomicalDirection::Right); }, {-90, 0}},
            {edit::lookAlongCamera, {Camera().azimuthDeg, Camera().elevationDeg}}};
        SessionFixture plain(stateOf(identityOrientation));
        SessionFixture other(stateOf(axes));
        for (const auto& [step, anglesDeg] : steps) {
            step(plain.session);
            step(other.session);
            QCOMPARE(anglesOf(other.session), anglesDeg);
            QCOMPARE(pictureOf(other.image()).size(), pictureOf(plain.image()).size());
            QCOMPARE_LT(test::errorOfPeak(pictureOf(other.image()), pictureOf(plain.image())), 1e-4);
        }
        QCOMPARE(other.takeMessages(), QStringList());
    }

    void nearSideFollowsTheMouse_data() {
        QTest::addColumn<Orientation>("axes");
        QTest::addColumn<ScanSettings>("scan");
        const FreeView rolled{.elevationDeg = 10, .rollDeg = 70};
        QTest::newRow("from the plane") << storedRas << ScanSettings{.direction = Orbit{180}};
        QTest::newRow("head first") << storedFeetLast << ScanSettings{.direction = Orbit{40}};
        QTest::newRow("about the patient's left")
            << identityOrientation << ScanSettings{.direction = Orbit{0}, .rotationAxis = Axis::X};
        QTest::newRow("rolled") << storedRas << ScanSettings{.direction = Orbit{.angleDeg = 20, .freeView = rolled}};
        QTest::newRow("a C-arm") << storedSagittal
                                 << ScanSettings{.direction = Orbit{.angleDeg = 20, .freeView = FreeView{10, 0, true}}};
    }

    void nearSideFollowsTheMouse() {
        QFETCH(const Orientation, axes);
        QFETCH(const ScanSettings, scan);
        SessionFixture fixture(stateOf(axes, scan));
        const Vec3 nearMm = (isCArm(scan.direction) ? 10 : -10) * fixture.session.scan().rayDirection;
        Trackball trackball(fixture.session);
        for (const QPointF pixels : {QPointF(50, 50), QPointF(-50, 50), QPointF(50, -70)}) {
            trackball.move(pixels, false);
            const DisplayImage& image = fixture.image();
            const QPointF movedMm = onScreenMm(image.layout, image.view.value_or(ViewGeometry()).projectPoint(nearMm));
            QCOMPARE_LT(std::abs(std::remainder(QLineF({}, movedMm).angleTo(QLineF({}, pixels)), 360)), 25);
        }
    }

    void dragGivesItsAngles_data() {
        QTest::addColumn<ScanSettings>("scan");
        QTest::addColumn<QPointF>("pixels");
        QTest::addColumn<bool>("oneAngle");
        QTest::addColumn<QPointF>("anglesDeg");
        const ScanSettings level{.direction = Orbit{10}};
        const ScanSettings tilted{.direction = Orbit{.angleDeg = 10, .freeView = FreeView{20}}};
        QTest::newRow("an unsteady hand stays in the plane") << level << QPointF(50, 11) << false << QPointF(30, 0);
        QTest::newRow("beyond the dead zone") << level << QPointF(50, 62) << false << QPointF(30, 20);
        QTest::newRow("it stops at the pole") << level << QPointF(0, -900) << false << QPointF(10, -90);
        QTest::newRow("it rests in the plane on its way") << tilted << QPointF(0, -70) << false << QPointF(10, 0);
        QTest::newRow("held to the angle") << tilted << QPointF(50, 40) << true << QPointF(30, 20);
        QTest::newRow("held to the elevation") << tilted << QPointF(40, 50) << true << QPointF(10, 40);
        QTest::newRow("sideways from the axis") << ScanSettings() << QPointF(50, 5) << false << QPointF(20, 0);
        QTest::newRow("down from the axis") << ScanSettings() << QPointF(5, 50) << false << QPointF(2, -70);
        QTest::newRow("a fan only turns") << ScanSettings{.direction = Orbit{10}, .beam = {.kind = BeamKind::Fan}}
                                          << QPointF(50, 62) << false << QPointF(30, 0);
    }

    void dragGivesItsAngles() {
        QFETCH(const ScanSettings, scan);
        QFETCH(const QPointF, pixels);
        QFETCH(const bool, oneAngle);
        QFETCH(const QPointF, anglesDeg);
        SessionFixture fixture({.source = {.path = "phantom:bead:16"}, .scan = scan});
        Trackball(fixture.session).move(pixels, oneAngle);
        QCOMPARE(anglesOf(fixture.session), anglesDeg);
        QCOMPARE(fixture.session.scan().freeGeometry.has_value(), anglesDeg.y() != 0);
        QCOMPARE(fixture.takeMessages(), QStringList());
    }

    void fanAndSinogramBringAViewBackToThePlane() {
        SessionFixture fixture(stateOf(storedRas));
        Session& session = fixture.session;
        edit::setPose(session, {30, 20, true});
        QVERIFY(isOffPlane(session.scan()));
        edit::pickRay(session, 45, 0);
        QVERIFY(!session.scan().freeGeometry && session.scan().angleDeg == 45);
        edit::setPose(session, {30, 20, true});
        edit::setBeam(session, BeamKind::Fan);
        QCOMPARE(anglesOf(session), QPointF(30, 0));
        QCOMPARE(fixture.takeMessages(), QStringList());
    }

    void profileIsProjectedOnlyInThePlane() {
        SessionFixture fixture(stateOf(storedRas));
        edit::setPose(fixture.session, {30, 20, true});
        fixture.settle();
        QVERIFY(fixture.session.images().displayImage(ImageRole::Profile) == nullptr);
        edit::pickRay(fixture.session, 45, 0);
        const auto& rays = std::get<RayProjectionRequest>(fixture.image(ImageRole::Profile).request);
        QCOMPARE(rays.circular().anglesDeg, std::vector{45.0});
    }

    void obliqueScanIsSeenFromItsTrueSide() {
        SessionFixture fixture(stateOf(storedOblique));
        Session& session = fixture.session;
        QCOMPARE(anglesOf(session), QPointF(0, -16.3));
        QVERIFY(!trueSideOf(session.scan(), session.geometry()));
        Trackball(session).move({50, 0}, false);
        QVERIFY(!session.scan().freeGeometry);

        edit::lookFrom(session, AnatomicalDirection::Anterior);
        QVERIFY(trueSideOf(session.scan(), session.geometry()) == AnatomicalDirection::Anterior);
        QCOMPARE_LT(length(session.scan().rayDirection - Vec3{0, -0.96, 0.28}), 1e-6);
        QVERIFY(isOffPlane(session.scan()));
        edit::returnToPlane(session);
        QCOMPARE(session.scan().rayDirection, (Vec3{0, 1, 0}));
        QCOMPARE(fixture.takeMessages(), QStringList());
    }

    void slabOfObliqueSlicesGetsAWarning() {
        SessionFixture fixture(
            stateOf(storedOblique, {.direction = AlongAxis{AnatomicalDirection::Anterior, IndexRange{4, 8}}}));
        QVERIFY(fixture.takeMessages().join(' ').contains("Warning: the scan is oblique"));
    }

    void slabPagesAwayFromTheViewerAndKeepsItsPlaceAsItTilts_data() { addStorages(); }

    void slabPagesAwayFromTheViewerAndKeepsItsPlaceAsItTilts() {
        QFETCH(const Orientation, axes);
        SessionFixture fixture(stateOf(axes));
        Session& session = fixture.session;
        const auto isCenteredOn = [&](const Vec3& lpsMm) {
            const Slab slab = slabOf(session.scan(), session.volume());
            const Vec3 centerMm = session.geometry().directionToWorld(slab.mm.middle() * slab.along.direction);
            return length(centerMm - lpsMm) < 1e-3 && std::abs(slab.mm.width() - 4) < 1e-3;
        };
        edit::setSlab(session, Interval{-2, 2});
        edit::page(session, 3);
        QVERIFY(isCenteredOn({0, 3, 0}));
        edit::page(session, 100);
        QVERIFY(isCenteredOn({0, 6, 0}));
        edit::setElevation(session, 30);
        const Vec3 away{0, std::sqrt(0.75), -0.5};
        QVERIFY(isCenteredOn(6 * away));
        edit::page(session, -8);
        QVERIFY(isCenteredOn(-2 * away));
        edit::returnToPlane(session);
        QVERIFY(isCenteredOn({0, -2, 0}));
        QCOMPARE(session.scan().slice, 8);

        edit::setSlab(session, std::nullopt);
        edit::page(session, 2);
        QCOMPARE(session.scan().slice, 10);
    }

    void thinMipHasNoStripesAsItTurns() {
        const Volume ones = test::makeVolume({40, 40, 20}, ScalarType::Float32, [](const Size3&) { return 1; });
        SessionFixture fixture(ViewerState{.source = {.path = "phantom:bead:8"}});
        Session& session = fixture.session;
        session.setVolume(test::withSpacing(ones, {1, 1, 2}),
                          {.scan = {.direction = Orbit{10}, .mode = ProjectionMode::Max}});
        edit::setSlab(session, Interval{-0.1, 0.1});
        for (const double elevationDeg : {0, 35, 70}) {
            edit::setAngle(session, 45);
            edit::setElevation(session, elevationDeg);
            fixture.settle();
            const Array values = session.images().displayImage(ImageRole::Projection)->result->values();
            const Size3 size = sizeOf(values);
            for (std::int64_t row = size.y / 2 - 8; row < size.y / 2 + 8; ++row) {
                for (std::int64_t column = size.x / 2 - 8; column < size.x / 2 + 8; ++column) {
                    QCOMPARE_GT(values.valueAt(row * size.x + column), 0.99);
                }
            }
            QCOMPARE_LT(session.scan().depthMm->width(), length(session.volume().spacingMm()));
        }
    }

    void rotatingMipMakesAFullTurnFromTheFront_data() {
        addStorages();
        QTest::newRow("oblique") << storedOblique;
    }

    void rotatingMipMakesAFullTurnFromTheFront() {
        QFETCH(const Orientation, axes);
        SessionFixture fixture(stateOf(axes, {.mode = ProjectionMode::Max, .angles = EvenAngles{4}}));
        Session& session = fixture.session;
        for (const double cranialDeg : {0, 20}) {
            const PlaybackAngles sweep(session);
            QList<QPointF> seen;
            for (const double angleDeg : sweep.anglesDeg()) {
                QVERIFY(sweep.turnTo(session, angleDeg));
                seen << anglesOf(session);
            }
            QCOMPARE(seen, (QList<QPointF>{{0, cranialDeg}, {90, cranialDeg}, {180, cranialDeg}, {-90, cranialDeg}}));
            edit::setElevation(session, 20);
        }
    }

    void playbackKeepsTheElevationAndPassesHalfATurn() {
        SessionFixture fixture(stateOf(storedRas));
        edit::setPose(fixture.session, {170, 20, true});
        fixture.session.setPlaying(true);
        QTRY_VERIFY(anglesOf(fixture.session).x() < 0);
        QCOMPARE(anglesOf(fixture.session).y(), 20);
    }

    void otherSweepsKeepTheSinogramsAngles() {
        SessionFixture fixture(stateOf(storedRas, {.angles = EvenAngles{2}}));
        QCOMPARE(PlaybackAngles(fixture.session).anglesDeg(), (std::vector<double>{0, 90}));
        edit::setMode(fixture.session, ProjectionMode::Max);
        fixture.session.change([](ViewerState& state) { state.scan.angles = EvenAngles{2, Interval{10, 50}}; });
        QVERIFY(PlaybackAngles(fixture.session).turnTo(fixture.session, 30));
        QCOMPARE(fixture.session.scan().angleDeg, 30);
    }

    void cameraAndProjectionShowTheSameRightAndUp() {
        SessionFixture fixture("phantom:bead:16");
        edit::lookAlongCamera(fixture.session);
        const CameraFrame camera = cameraFrame(Camera(), fixture.session.geometry());
        QCOMPARE_LT(QLineF(onScreenMm(fixture.image().layout, camera.right), {1, 0}).length(), 1e-9);
        QCOMPARE_LT(QLineF(onScreenMm(fixture.image().layout, camera.up), {0, -1}).length(), 1e-9);
    }

    void clickOffThePlaneMarksTheBrightestVoxel_data() {
        QTest::addColumn<BeamKind>("beam");
        QTest::newRow("parallel") << BeamKind::Parallel;
        QTest::newRow("cone") << BeamKind::Cone;
    }

    void clickOffThePlaneMarksTheBrightestVoxel() {
        QFETCH(const BeamKind, beam);
        const Volume spot = test::makeVolume({12, 10, 8}, ScalarType::UInt8,
                                             [](const Size3& at) { return at == Size3{3, 7, 1} ? 9 : 1; });
        SessionFixture fixture(test::writeVolume(m_folder, "spot.nrrd", test::withSpacing(spot, {1, 1, 3})));
        edit::setBeam(fixture.session, beam);
        edit::setPose(fixture.session, {50, 35});
        const DisplayImage image = fixture.image();
        edit::pickExtremeVoxel(fixture.session, std::get<RayProjectionRequest>(image.request),
                               image.view.value_or(ViewGeometry()).projectPoint({-2.5, 2.5, -7.5}));
        QCOMPARE(fixture.session.state().cursor.point, (Vec3{3, 7, 1}));
        QCOMPARE(fixture.session.scan().slice, 1);
    }

    void windowOfASumGoesWhereItsScaleChanges_data() {
        QTest::addColumn<double>("sliceMm");
        QTest::newRow("cubic voxels keep it") << 1.0;
        QTest::newRow("thick slices drop it") << 3.0;
    }

    void windowOfASumGoesWhereItsScaleChanges() {
        QFETCH(const double, sliceMm);
        SessionFixture fixture(
            {.source = {.path = "phantom:bead:16", .spacingMm = Vec3{1, 1, sliceMm}}, .scan = {.direction = Orbit{0}}});
        edit::setWindow(fixture.session, ViewName::Projection, {0, 5});
        edit::setElevation(fixture.session, 1);
        QCOMPARE(fixture.session.state().views.projection.window.has_value(), sliceMm == 1);
    }

    void savedViewAndCommandGiveTheSameValues_data() {
        QTest::addColumn<ScanSettings>("scan");
        const Orbit rolled{20, Interval{-3, 5}, FreeView{10, 30}};
        QTest::newRow("a C-arm") << ScanSettings();
        QTest::newRow("a C-arm's cone") << ScanSettings{.beam = {.kind = BeamKind::Cone}};
        QTest::newRow("a rolled slab") << ScanSettings{.direction = rolled, .rotationAxis = Axis::Y};
    }

    void savedViewAndCommandGiveTheSameValues() {
        QFETCH(const ScanSettings, scan);
        SessionFixture fixture(stateOf(storedSagittal, scan));
        Trackball(fixture.session).move({33, 71}, false);
        QVERIFY(isOffPlane(fixture.session.scan()));
        const std::vector<double> values = test::asDoubles(fixture.image().result->values());

        const std::string saved = m_folder.filePath("view.json").toStdString();
        saveSession(saved, fixture.session.state());
        QCOMPARE(test::asDoubles(SessionFixture(loadSession(saved)).image().result->values()), values);

        const ViewerSettings window{.state = fixture.session.state(),
                                    .output = {m_folder.filePath("again.nrrd").toStdString()}};
        const CommandInvocation copied = valuesCommand(window, fixture.session.scan(), ViewName::Projection);
        ProjectSettings command{.source = {.path = copied.source}};
        optionsOf(copied.command, command).apply(copied.options);
        writeProjection(copied.command, command, {});
        QCOMPARE(test::asDoubles(loadVolume({.path = window.output.path}, ignoreProgress).volume.voxels), values);
    }
};

QTEST_GUILESS_MAIN(DirectionTest)
#include "DirectionTest.moc"
