#include "ui/display/Formatting.h"
#include "ui/model/ScanActions.h"
#include "ui/panels/groups/Groups.h"
#include "ui/panels/groups/PresetLabels.h"

namespace raysum {

ModeGroup::ModeGroup(Session& session) : PanelGroup(tr("Projection")) {
    std::vector<QWidget*> presets;
    for (const auto& [each, labels] : presetLabels()) {
        const ProjectionPreset preset = each;
        auto* button = makeStateButton(labels, labels.name, [=, &session] { edit::applyPreset(session, preset); });
        observe(session, button, [=, &session] { button->setChecked(presetOf(session) == preset); });
        presets.push_back(button);
    }
    auto* mode = makeChoice({"mode", tr("Mode"), tr("How the values along a ray become one")}, modeNames(),
                            [&session](int index) { edit::setMode(session, static_cast<ProjectionMode>(index)); });
    const auto setBackground = [&session](std::optional<double> level) {
        session.change([&](ViewerState& state) { state.scan.background = Background{level}; });
    };
    const QString tip = tr("Sums and integrals count only what lies above this value, so that air adds nothing");
    auto* level =
        new NumberBox({"backgroundLevel", tr("Background level"), tip}, NumberBox::significant, {}, setBackground);
    auto* subtract = makeCheckBox({"background", tr("Background"), tip},
                                  [=](bool on) { setBackground(on ? std::optional(level->value()) : std::nullopt); });
    auto* boneGain = new NumberBox(
        {"boneGain", tr("Bone gain"), tr("Multiplies what bone absorbs beyond water, as softer radiation does")}, 1, {},
        [&session](double gain) { session.change([=](ViewerState& state) { state.scan.xray.boneGain = gain; }); });
    boneGain->setSingleStep(0.5);
    form().addRow(rowOf(presets));
    form().addRow(tr("Mode"), mode);
    form().addRow(subtract, level);
    form().addRow(tr("Bone gain"), boneGain);

    observe(session, this, [=, this, &session] {
        const Reduction& reduction = session.scan().reduction;
        mode->setCurrentIndex(static_cast<int>(reduction.mode));
        showRow(level, isAdditive(reduction.mode) && reduction.mode != ProjectionMode::Xray);
        subtract->setChecked(reduction.background.has_value());
        level->setEnabled(reduction.background.has_value());
        level->showValue(reduction.background.value_or(level->value()), {-1e12, 1e12});
        const XraySettings& xray = session.state().scan.xray;
        showRow(boneGain, reduction.mode == ProjectionMode::Xray && takesHounsfield(xray, session.volume()));
        boneGain->showValue(xray.boneGain, {0, 100});
    });
}

} // namespace raysum
