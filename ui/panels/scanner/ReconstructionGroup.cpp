#include "ui/display/Formatting.h"
#include "ui/panels/groups/Groups.h"

namespace raysum {

ReconstructionGroup::ReconstructionGroup(Session& session) : PanelGroup(tr("Reconstruction")) {
    const auto addSwitch = [&](const WidgetLabels& labels, bool ReconstructionSettings::* member) {
        QCheckBox* box = makeCheckBox(labels, [&session, member](bool on) {
            session.change([=](ViewerState& state) {
                state.reconstruction.isShown = true;
                state.reconstruction.*member = on;
                state.views.reconstruction.window.reset();
                if (!state.reconstruction.isShown && state.views.maximized == ViewName::Reconstruction) {
                    state.views.maximized.reset();
                }
            });
        });
        observe(session, box, [=, &session] { box->setChecked(session.state().reconstruction.*member); });
        return box;
    };
    auto* filter = makeChoice({"filter", tr("Filter"), tr("The filter applied to each row before back-projection")},
                              filterNames(), [&session](int index) {
                                  session.change([=](ViewerState& state) {
                                      state.reconstruction.isShown = true;
                                      state.reconstruction.filter = static_cast<FilterType>(index);
                                  });
                              });
    form().addRow(
        addSwitch({"reconstruct", tr("Show"), tr("Reconstruct the slice from its sinogram, beside the true one")},
                  &ReconstructionSettings::isShown),
        filter);
    form().addRow(
        addSwitch({"difference", tr("Difference from the true slice"), tr("Show the error, not the reconstruction")},
                  &ReconstructionSettings::showsDifference));
    form().addRow(
        addSwitch({"buildUp", tr("Only up to the current angle"), tr("Keep it part-built while the sweep is paused")},
                  &ReconstructionSettings::buildsUp));
    observe(session, this,
            [=, &session] { filter->setCurrentIndex(static_cast<int>(session.state().reconstruction.filter)); });
}

} // namespace raysum
