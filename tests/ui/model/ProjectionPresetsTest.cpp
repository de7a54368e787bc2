#include "ui/model/ProjectionPresets.h"

#include "operations/scan/Slab.h"
#include "tests/support/Reference.h"
#include "tests/support/Volumes.h"
#include "tests/ui/model/support/SessionFixture.h"
#include "ui/model/ScanActions.h"
#include "ui/model/ViewActions.h"

using namespace raysum;
using test::SessionFixture;

namespace {

Volume ctOfSpacing(double spacingMm) {
    Volume volume =
        test::withSpacing(test::constantVolume({10, 10, 10}, ScalarType::Int16, 0), {spacingMm, spacingMm, spacingMm});
    volume.geometry.spacingKnown = {true, true, true};
    volume.hounsfield = true;
    return volume;
}

} // namespace

class ProjectionPresetsTest : public QObject {
    Q_OBJECT

private slots:
    void eachPresetFollowsAnyOther() {
        using enum ProjectionPreset;
        SessionFixture fixture("phantom:head:16");
        for (const ProjectionPreset first : {Sum, Mip, MinIp, Radiograph}) {
            for (const ProjectionPreset second : {Sum, Mip, MinIp, Radiograph}) {
                edit::setMode(fixture.session, ProjectionMode::Median);
                QVERIFY(!presetOf(fixture.session));
                edit::applyPreset(fixture.session, first);
                edit::applyPreset(fixture.session, second);
                QVERIFY(presetOf(fixture.session) == second);
            }
        }
        QCOMPARE(fixture.takeMessages(), QStringList());
    }

    void radiographKeepsTheSideAndSumComesBack_data() {
        QTest::addColumn<int>("side");
        for (int side = 0; side < 6; ++side) {
            QTest::addRow("side %d", side) << side;
        }
    }

    void radiographKeepsTheSideAndSumComesBack() {
        QFETCH(const int, side);
        SessionFixture fixture("phantom:head:16");
        Session& session = fixture.session;
        edit::lookFrom(session, static_cast<AnatomicalDirection>(side));
        const DisplayImage sum = fixture.image();
        edit::changeDisplay(session, ViewName::Projection, [](DisplaySettings& display) {
            display = {.window = Interval{0, 9}, .locked = true, .colors = {.inverted = true}};
        });

        edit::applyPreset(session, ProjectionPreset::Radiograph);
        const Beam beam = session.scan().projectionGeometry().beam;
        QVERIFY(beam.kind == BeamKind::Cone && beam.sourceMm == 1000 && beam.detectorMm == 500);
        QCOMPARE(session.scan().reduction.boneGain, 4);
        QVERIFY(session.state().views.projection == DisplaySettings());
        QVERIFY(fixture.image().layout.letters == sum.layout.letters);

        edit::applyPreset(session, ProjectionPreset::Sum);
        QCOMPARE(test::asDoubles(fixture.image().result->values()), test::asDoubles(sum.result->values()));
    }

    void sideAndRadiographComeInEitherOrder_data() { radiographKeepsTheSideAndSumComesBack_data(); }

    void sideAndRadiographComeInEitherOrder() {
        QFETCH(const int, side);
        SessionFixture sideFirst("phantom:head:16");
        edit::lookFrom(sideFirst.session, static_cast<AnatomicalDirection>(side));
        edit::applyPreset(sideFirst.session, ProjectionPreset::Radiograph);
        SessionFixture sideLast("phantom:head:16");
        edit::applyPreset(sideLast.session, ProjectionPreset::Radiograph);
        edit::lookFrom(sideLast.session, static_cast<AnatomicalDirection>(side));

        QVERIFY(presetOf(sideLast.session) == ProjectionPreset::Radiograph);
        QVERIFY(sideLast.session.scan().side == static_cast<AnatomicalDirection>(side));
        QVERIFY(sideLast.session.scan().projectionRequest() == sideFirst.session.scan().projectionRequest());
    }

    void radiographOfAnyVolumeKeepsItsPicture() {
        SessionFixture fixture("phantom:bead:16");
        Session& session = fixture.session;
        session.setVolume(test::noiseVolume({9, 8, 7}, ScalarType::UInt8), {});
        const DisplayImage sum = fixture.image();
        edit::applyPreset(session, ProjectionPreset::Radiograph);
        QVERIFY(!session.state().scan.beam.sourceDistanceMm && session.state().scan.xray.boneGain == 1);
        QVERIFY(fixture.image().layout.columns.direction == sum.layout.columns.direction);
        QVERIFY(fixture.image().layout.rows.direction == sum.layout.rows.direction);
        edit::applyPreset(session, ProjectionPreset::Sum);
        QVERIFY(fixture.image().request == sum.request);
        QCOMPARE(fixture.takeMessages(), QStringList());
    }

    void sourceStaysOutsideALargeCt() {
        SessionFixture fixture("phantom:bead:16");
        fixture.session.setVolume(ctOfSpacing(200), {});
        edit::applyPreset(fixture.session, ProjectionPreset::Radiograph);
        QCOMPARE(fixture.takeMessages(), QStringList());
        QCOMPARE_GT(fixture.session.scan().projectionGeometry().beam.sourceMm, 1733); // Half its diagonal.
    }

    void minIpStartsASlabWhereWholeRaysWouldShowAir_data() {
        QTest::addColumn<double>("surroundings");
        QTest::addColumn<int>("slices");
        QTest::newRow("a bright object in the dark") << 0.0 << 4;
        QTest::newRow("a dark object in a bright field") << 200.0 << 48;
    }

    void minIpStartsASlabWhereWholeRaysWouldShowAir() {
        QFETCH(const double, surroundings);
        QFETCH(const int, slices);
        SessionFixture fixture("phantom:bead:16");
        const auto valueAt = [&](const Size3& at) { return at.x == 4 && at.y > 3 ? 100 : surroundings; };
        fixture.session.setVolume(test::makeVolume({8, 8, 48}, ScalarType::UInt8, valueAt), {});
        fixture.settle();
        edit::applyPreset(fixture.session, ProjectionPreset::MinIp);
        QCOMPARE(fixture.session.scan().slab.count(), slices);
    }

    void intensityProjectionsKeepASlab() {
        SessionFixture fixture("phantom:head:32");
        edit::setSlab(fixture.session, Interval{10, 50});
        const IndexRange slab = fixture.session.scan().slab;
        for (const ProjectionPreset preset : {ProjectionPreset::Mip, ProjectionPreset::MinIp}) {
            edit::applyPreset(fixture.session, preset);
            QVERIFY(fixture.session.scan().slab == slab);
        }
    }

    void poseHasOneContrastHoweverItIsReached() {
        const auto windowAfter = [](const std::vector<double>& elevationsDeg) {
            SessionFixture fixture("phantom:head:32");
            edit::applyPreset(fixture.session, ProjectionPreset::Radiograph);
            for (const double elevationDeg : elevationsDeg) {
                fixture.session.change(
                    [=](ViewerState& state) { makeOrbit(state.scan.direction).freeView = FreeView{elevationDeg}; });
                fixture.settle();
            }
            return fixture.image().valueSample->autoWindow();
        };
        const Interval direct = windowAfter({70});
        const Interval dragged = windowAfter({20, 50, 70});
        QCOMPARE_LT(std::abs(std::log(dragged.low / direct.low)), 0.02 * std::log(direct.high / direct.low));
        QVERIFY(direct != windowAfter({0}));
    }

    void boneGainLeavesTheReconstructionsDifferenceAlone() {
        SessionFixture fixture(ViewerState{.source = {.path = "phantom:head:32"},
                                           .reconstruction = {.isShown = true, .showsDifference = true}});
        const std::vector<double> ofSums = test::asDoubles(fixture.image(ImageRole::Reconstruction).result->values());
        edit::applyPreset(fixture.session, ProjectionPreset::Radiograph);
        fixture.session.change([](ViewerState& state) { state.scan.beam = {}; });
        QCOMPARE(fixture.session.scan().reduction.boneGain, 4);
        QCOMPARE(test::asDoubles(fixture.image(ImageRole::Reconstruction).result->values()), ofSums);
    }
};

QTEST_GUILESS_MAIN(ProjectionPresetsTest)
#include "ProjectionPresetsTest.moc"
