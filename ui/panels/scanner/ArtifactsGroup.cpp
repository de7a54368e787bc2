#include "ui/panels/groups/Groups.h"

namespace raysum {

ArtifactsGroup::ArtifactsGroup(Session& session) : PanelGroup(tr("Artefacts")) {
    const auto changeArtifacts = [&session](const std::function<void(ScanArtifacts&)>& change) {
        session.change([&](ViewerState& state) { change(state.scan.artifacts); });
    };
    const QString noiseTip = tr("Photons sent along each ray: the fewer, the noisier");
    auto* photons = new NumberBox({"photons", tr("Photons"), noiseTip}, NumberBox::significant, {}, [=](double count) {
        changeArtifacts([=](ScanArtifacts& artifacts) { artifacts.photons = count; });
    });
    photons->showValue(1000, {1, 1e9});
    auto* noise = makeCheckBox({"noise", tr("Photons"), noiseTip}, [=](bool on) {
        changeArtifacts(
            [=](ScanArtifacts& artifacts) { artifacts.photons = on ? std::optional(photons->value()) : std::nullopt; });
    });
    auto* seed =
        new NumberBox({"seed", tr("Seed"), tr("The same seed gives the same noise")}, 0, {}, [=](double value) {
            changeArtifacts([=](ScanArtifacts& artifacts) { artifacts.seed = qRound64(value); });
        });
    const QString deadTip = tr("A detector column that reads 0, which makes a ring artefact");
    auto* column = new NumberBox({"deadColumn", tr("Dead column"), deadTip}, 0, {}, [=](double index) {
        changeArtifacts([=](ScanArtifacts& artifacts) { artifacts.deadColumn = qRound64(index); });
    });
    auto* dead = makeCheckBox({"dead", tr("Dead column"), deadTip}, [=](bool on) {
        changeArtifacts([=](ScanArtifacts& artifacts) {
            artifacts.deadColumn = on ? std::optional(qRound64(column->value())) : std::nullopt;
        });
    });
    auto* center =
        new NumberBox({"centerOffset", tr("Axis off centre"),
                       tr("How far the axis lies from the detector's middle, unknown to the reconstruction")},
                      1, tr(" columns"), [&session](double columns) {
                          session.change([=](ViewerState& state) {
                              state.scan.detector.centerOffset = columns != 0 ? std::optional(columns) : std::nullopt;
                          });
                      });
    center->setSingleStep(0.5);
    form().addRow(noise, rowOf({photons, makePlainLabel(tr("seed")), seed}));
    form().addRow(dead, column);
    form().addRow(tr("Axis off by"), center);

    observe(session, this, [=, &session] {
        const ScanArtifacts& artifacts = session.state().scan.artifacts;
        const std::int64_t columnCount = session.scan().detector.columnCount;
        const std::int64_t offMiddle = columnCount * 3 / 5;
        noise->setChecked(artifacts.photons.has_value());
        photons->showValue(artifacts.photons.value_or(photons->value()), {1, 1e9});
        seed->showValue(static_cast<double>(artifacts.seed), {0, 1e6});
        dead->setChecked(artifacts.deadColumn.has_value());
        column->showValue(static_cast<double>(artifacts.deadColumn.value_or(offMiddle)),
                          {0, static_cast<double>(columnCount - 1)});
        center->showValue(session.state().scan.detector.centerOffset.value_or(0),
                          centeredOn(0, static_cast<double>(columnCount)));
    });
}

} // namespace raysum
