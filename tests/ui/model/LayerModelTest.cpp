// Channels, overlays and labels in the session.

#include "operations/settings/SessionFile.h"
#include "tests/support/Volumes.h"
#include "tests/ui/model/support/FakeGpu.h"
#include "tests/ui/model/support/SessionFixture.h"
#include "tests/ui/model/support/TestFiles.h"
#include "ui/model/LayerActions.h"
#include "ui/model/LayerFiles.h"
#include "ui/model/ScanActions.h"
#include "ui/model/ShownLayers.h"

using namespace raysum;
using test::SessionFixture;

namespace {

constexpr Size3 baseSize{8, 8, 4};
constexpr LayerId firstOverlay{LayerKind::Overlay};

Volume placed(Volume volume, double spacingMm, const Vec3& originMm = {}) {
    volume = test::withSpacing(volume, {spacingMm, spacingMm, spacingMm});
    volume.geometry.originMm = originMm;
    volume.geometry.positionKnown = volume.geometry.relatesToPatient = true;
    return volume;
}

ViewerState allChannelsOf(const std::string& path) {
    return {.source = {.path = path}, .layers = {.allChannels = true}};
}

/// Channel c is c + 1 everywhere, and is summed along z.
void openChannels(Session& session, int count) {
    TimePoint point;
    for (int channel = 0; channel < count; ++channel) {
        const Volume volume = test::constantVolume(baseSize, ScalarType::UInt16, channel + 1);
        point.channels.push_back({volume, {.stored = volume.geometry, .frameAxes = {.channelCount = count}}});
    }
    session.setVolume(point, {.scan = {.direction = AlongAxis{Axis::Z}}});
}

/// What each shown layer has in one pixel of the projection.
QList<double> shownValues(SessionFixture& fixture, int x = 0, int y = 0) {
    fixture.settle();
    QList<double> values;
    for (const ShownLayer& layer : shownLayers(fixture.session, ViewName::Projection)) {
        values << layer.values->valueAt(y * baseSize.x + x);
    }
    return values;
}

} // namespace

class LayerModelTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    std::string m_base;
    std::string m_overlay;
    std::string m_labels;

    [[nodiscard]] std::string write(const QString& name, const Volume& volume) const {
        return test::writeVolume(m_folder, name, volume).toStdString();
    }

    [[nodiscard]] ViewerState baseState(const LayerSettings& layers = {}) const {
        return {.source = {.path = m_base}, .scan = {.direction = AlongAxis{Axis::Z}}, .layers = layers};
    }

private slots:
    void initTestCase() {
        m_base = write("base.nrrd", placed(test::constantVolume(baseSize, ScalarType::Int16, -3), 1));
        // Voxels of 2 mm, which cover the base's columns from 4 on.
        m_overlay =
            write("pet.nrrd", placed(test::constantVolume({2, 4, 2}, ScalarType::Float32, 7.5), 2, {4.5, 0.5, 0.5}));
        const auto labelAt = [](const Size3& voxel) { return voxel.z > 0 ? 0 : (voxel.x < 4 ? 2 : 5); };
        m_labels = write("labels.nrrd", placed(test::makeVolume(baseSize, ScalarType::UInt8, labelAt), 1));
    }

    void channelsAreLayersOnlyWhenOpenedAfresh_data() {
        QTest::addColumn<ViewerState>("state");
        QTest::addColumn<bool>("afresh");
        QTest::addColumn<int>("layerCount");
        const std::string cells = "phantom:cells:16";
        QTest::newRow("afresh shows all") << ViewerState{.source = {cells}} << true << 3;
        QTest::newRow("a screenshot shows one") << ViewerState{.source = {cells}} << false << 1;
        QTest::newRow("unless it asks") << ViewerState{.source = {cells}, .layers = {true}} << false << 3;
        QTest::newRow("a picked channel stays alone") << ViewerState{.source = {cells, 0, 1}} << true << 1;
        QTest::newRow("so does a picked frame") << ViewerState{.source = {cells, 2}} << true << 1;
        QTest::newRow("and a saved view's") << ViewerState{.source = {cells}, .sessionFile = "a.json"} << true << 1;
        QTest::newRow("one channel is plain") << ViewerState{.source = {"phantom:bead:16"}} << true << 1;
    }

    void channelsAreLayersOnlyWhenOpenedAfresh() {
        QFETCH(ViewerState, state);
        QFETCH(bool, afresh);
        QFETCH(int, layerCount);
        SessionFixture fixture("phantom:bead:8");
        afresh ? fixture.session.openAfresh(state) : fixture.session.open(state);
        QCOMPARE(fixture.takeMessages(), {});
        QCOMPARE(fixture.session.state().layers.allChannels, layerCount > 1);
        QCOMPARE(std::ssize(shownVolumes(fixture.session)), layerCount);
        for (const ViewName view : imageViews) {
            const std::vector<ShownLayer> layers = shownLayers(fixture.session, view);
            QCOMPARE(std::ssize(layers), layerCount);
            QCOMPARE(layers.back().blending, layerCount > 1 ? Blending::Additive : Blending::Opaque);
        }
    }

    void eachChannelHasItsOwnValuesAndMode() {
        SessionFixture fixture("phantom:bead:8");
        Session& session = fixture.session;
        openChannels(session, 3);
        QCOMPARE(shownValues(fixture), (QList<double>{4, 8, 12}));
        edit::setLayerMode(session, {.index = 2}, ProjectionMode::Max);
        edit::setHidden(session, {.index = 0}, true);
        QCOMPARE(shownValues(fixture), (QList<double>{8, 3}));

        session.selectLayer({.index = 1});
        QCOMPARE(fixture.image().result->valueAt(0), 8);
        QCOMPARE(session.volume().voxels.valueAt(0), 2);
        QCOMPARE(shownValues(fixture), (QList<double>{8, 3}));
    }

    void layersNeverShowDifferentAngles() {
        SessionFixture fixture(allChannelsOf("phantom:cells:32"));
        Session& session = fixture.session;
        int deliveryCount = 0;
        connect(&session.images(), &ImageScheduler::changed, this, [&](ImageRole role) {
            const LayerImages& images = session.images().layerImages(role);
            if (role == ImageRole::Projection) {
                ++deliveryCount;
                QCOMPARE(images.size(), 3);
                QVERIFY(images[0].image.request == images[1].image.request);
                QVERIFY(images[0].image.request == images[2].image.request);
            }
        });
        for (int step = 1; step <= 20; ++step) {
            edit::turnTo(session, 7.0 * step);
            QCoreApplication::processEvents();
        }
        fixture.settle();
        QVERIFY(deliveryCount > 0);
        QCOMPARE(test::shownAngleDeg(session), 140);
    }

    void stylesComputeAndUploadNothing() {
        test::FakeGpu gpu;
        SessionFixture fixture(allChannelsOf("phantom:cells:16"), gpu.choice());
        Session& session = fixture.session;
        edit::turnTo(session, 30);
        fixture.settle();
        const int uploadCount = gpu.uploadCount;
        const std::vector<ShownLayer> before = shownLayers(session, ViewName::Projection);
        edit::changeStyle(session, {.index = 1}, [](LayerStyle& style) { style.color = 0xFF123456; });
        edit::setLayerWindow(session, ViewName::Projection, Interval{1, 2});
        QVERIFY(session.isSettled());
        edit::setHidden(session, {.index = 2}, true);
        fixture.settle();
        const std::vector<ShownLayer> after = shownLayers(session, ViewName::Projection);
        QCOMPARE(after.size(), 2);
        QCOMPARE(after[0].values, before[0].values);
        QCOMPARE(after[1].values, before[1].values);
        QCOMPARE(after[0].colorMapping.window, (Interval{1, 2}));
        QCOMPARE(after[1].colorMapping.window, before[1].colorMapping.window);
        QCOMPARE(after[1].colorMapping.colors.tint, 0xFF123456);
        QCOMPARE(gpu.uploadCount.load(), uploadCount);
    }

    void anotherModeForgetsTheWindowsThatFollowIt() {
        SessionFixture fixture("phantom:bead:8");
        Session& session = fixture.session;
        openChannels(session, 2);
        edit::setLayerMode(session, {.index = 1}, ProjectionMode::Mean);
        for (const int channel : {0, 1}) {
            session.selectLayer({.index = channel});
            edit::setLayerWindow(session, ViewName::Projection, Interval{0, 9});
        }
        edit::setMode(session, ProjectionMode::Max);
        QVERIFY(!session.state().layers.channels[0].projectionWindow);
        QCOMPARE(session.state().layers.channels[1].projectionWindow, (Interval{0, 9}));
    }

    void overlayAndLabelsLieWhereTheWorldPutsThem() {
        SessionFixture fixture(baseState());
        Session& session = fixture.session;
        edit::addOverlay(session, m_overlay);
        edit::setLabels(session, m_labels);
        QCOMPARE(shownValues(fixture, 6, 3), (QList<double>{-12, 7.5, 5}));
        QVERIFY(shownValues(fixture, 1, 3).at(1) != 7.5);
        QCOMPARE(shownValues(fixture, 1, 3).at(2), 2);

        // They stay on the same voxels.
        session.change([](ViewerState& state) { state.source.spacingMm = Vec3{3, 3, 3}; });
        QCOMPARE(shownValues(fixture, 6, 3), (QList<double>{-12, 7.5, 5}));
        edit::setHidden(session, {}, true);
        edit::removeLayer(session, firstOverlay);
        QCOMPARE(shownValues(fixture, 6, 3), QList<double>{5});
        edit::removeLayer(session, labelsLayer);
        QCOMPARE(shownValues(fixture, 6, 3), QList<double>{-12});
        QCOMPARE(fixture.takeMessages(), {});
    }

    void heldContrastOfAnOverlaySpansItsSlabs() {
        const Volume ramp = test::makeVolume(baseSize, ScalarType::Float32, [](const Size3& at) {
            return static_cast<double>((at.x + at.y) * (1 + 9 * at.z));
        });
        SessionFixture fixture(baseState({.overlays = {{write("ramp.nrrd", placed(ramp, 1))}}}));
        Session& session = fixture.session;
        HeldContrast contrast;
        double highest = 0;
        for (const std::int64_t slice : {3, 0}) {
            session.change(
                [=](ViewerState& state) { state.scan.direction = AlongAxis{Axis::Z, IndexRange{slice, slice + 1}}; });
            fixture.settle();
            highest = std::max(highest, shownLayers(session, ViewName::Projection).back().colorMapping.window.high);
            contrast.add(session, true);
        }
        QCOMPARE_LT(shownLayers(session, ViewName::Projection).back().colorMapping.window.high, highest);
        session.change([&](ViewerState& state) { contrast.applyTo(state, true); });
        fixture.settle();
        QCOMPARE(shownLayers(session, ViewName::Projection).back().colorMapping.window.high, highest);
    }

    void pickedLabelsSelectVoxelsOfTheBase() {
        SessionFixture fixture(baseState({.overlays = {{m_overlay}}, .labels = {m_labels}}));
        edit::pickLabels(fixture.session, {5});
        QCOMPARE(shownValues(fixture, 6, 3), (QList<double>{-3, 7.5, 5}));
        QVERIFY(shownValues(fixture, 1, 3).at(0) != -3);
        edit::pickLabels(fixture.session, {5, 2});
        QCOMPARE(shownValues(fixture, 1, 3).at(0), -3);
        edit::pickLabels(fixture.session, {});
        QCOMPARE(shownValues(fixture, 1, 3).at(0), -12);
    }

    void layerThatFailsIsReportedAndDropped() {
        SessionFixture fixture(baseState({.overlays = {{m_overlay}}}));
        const ViewerState before = fixture.session.state();
        edit::addOverlay(fixture.session, m_folder.filePath("missing.nii").toStdString());
        QVERIFY(fixture.takeMessages().join('\n').contains("missing.nii"));
        edit::setLabels(fixture.session, m_overlay); // 7.5 is no label.
        QVERIFY(fixture.takeMessages().join('\n').contains("pet.nrrd"));
        QVERIFY(fixture.session.state() == before);
        QCOMPARE(shownValues(fixture, 6, 3), (QList<double>{-12, 7.5}));
    }

    void overlayThatMissesItsBaseSaysSo() {
        SessionFixture fixture(baseState());
        edit::addOverlay(
            fixture.session,
            write("far.nrrd", placed(test::constantVolume({2, 2, 2}, ScalarType::UInt8, 1), 1, {99, 0, 0})));
        QVERIFY(fixture.takeMessages().join('\n').contains("does not overlap"));
    }

    void cpuTakesOverEveryLayer() {
        test::FakeGpu gpu;
        SessionFixture fixture(baseState({.overlays = {{m_overlay}}, .labels = {m_labels}}), gpu.choice());
        gpu.lost = true;
        edit::setMode(fixture.session, ProjectionMode::Mean);
        QCOMPARE(shownValues(fixture, 6, 3), (QList<double>{-3, 7.5, 5}));
        QCOMPARE(fixture.takeMessages().size(), 1);
    }

    void savedViewHoldsItsLayers() {
        SessionFixture fixture(baseState({.overlays = {{m_overlay}}, .labels = {m_labels}}));
        edit::setOpacity(fixture.session, firstOverlay, 0.25);
        edit::pickLabels(fixture.session, {5});
        const std::string path = m_folder.filePath("view.json").toStdString();
        saveSession(path, fixture.session.state());
        SessionFixture again(loadSession(path));
        QCOMPARE(shownValues(again, 6, 3), (QList<double>{-3, 7.5, 5}));
        QCOMPARE(shownLayers(again.session, ViewName::Slice).at(1).opacity, 0.25);
    }

    void filesTakeTheirPlacesInAnyOrder() {
        const std::string noise = write("noise.nrrd", test::noiseVolume({9, 9, 9}, ScalarType::UInt8));
        std::vector<std::string> paths{m_labels, noise, m_overlay};
        std::ranges::sort(paths);
        for (bool isNew = true; isNew; isNew = std::ranges::next_permutation(paths).found) {
            std::vector<LayerFile> files;
            files.reserve(paths.size());
            for (const std::string& path : paths) {
                files.push_back(inspectLayerFile(path, ignoreProgress));
            }
            const ViewerState state = stateOfFiles(files);
            QCOMPARE(state.source.path, noise);
            QVERIFY(state.layers == (LayerSettings{.overlays = {{m_overlay}}, .labels = {m_labels}}));
        }
    }
};

QTEST_GUILESS_MAIN(LayerModelTest)
#include "LayerModelTest.moc"
