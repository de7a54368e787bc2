#include "ui/display/Formatting.h"
#include "ui/model/ScanActions.h"
#include "ui/panels/groups/Groups.h"

namespace raysum {

ModeGroup::ModeGroup(Session& session) : PanelGroup(tr("Projection")) {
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
    form().addRow(tr("Mode"), mode);
    form().addRow(subtract, level);

    observe(session, this, [=, this, &session] {
        const Reduction& reduction = session.scan().reduction;
        mode->setCurrentIndex(static_cast<int>(reduction.mode));
        showRow(level, isAdditive(reduction.mode) && reduction.mode != ProjectionMode::Xray);
        subtract->setChecked(reduction.background.has_value());
        level->setEnabled(reduction.background.has_value());
        level->showValue(reduction.background.value_or(level->value()), {-1e12, 1e12});
    });
}

} // namespace raysum
