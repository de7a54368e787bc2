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
                setViewShown(state, ViewName::Reconstruction, state.reconstruction.isShown);
            });
        });
        observe(session, box, [=, &session] { box->setChecked(session.state().reconstruction.*member); });
        return box;
    };
    // SIRT has no filter, so it follows the filters in their list.
    const auto sirtIndex = static_cast<int>(filterNames().size());
    auto* filter =
        makeChoice({"filter", tr("Filter"), tr("The filter applied to each row before back-projection, or SIRT")},
                   filterNames() << tr("SIRT"), [&session, sirtIndex](int index) {
                       session.change([=](ViewerState& state) {
                           ReconstructionSettings& settings = state.reconstruction;
                           settings.isShown = true;
                           settings.method.kind =
                               index == sirtIndex ? ReconstructionMethod::Sirt : ReconstructionMethod::Fbp;
                           settings.filter = index == sirtIndex ? settings.filter : static_cast<FilterType>(index);
                       });
                   });
    auto* iterations = new NumberBox(
        {"iterations", tr("Iterations"), tr("More give a sharper and noisier slice")}, 0, {}, [&session](double count) {
            session.change([=](ViewerState& state) { state.reconstruction.method.iterations = qRound(count); });
        });
    iterations->setSingleStep(10);

    form().addRow(
        addSwitch({"reconstruct", tr("Show"), tr("Reconstruct the slice from its sinogram, beside the true one")},
                  &ReconstructionSettings::isShown),
        filter);
    form().addRow(tr("Iterations"), iterations);
    showRow(iterations, false);
    form().addRow(
        addSwitch({"difference", tr("Difference from the true slice"), tr("Show the error, not the reconstruction")},
                  &ReconstructionSettings::showsDifference));
    QCheckBox* buildUp =
        addSwitch({"buildUp", tr("Only up to the current angle"), tr("Keep it part-built while the sweep is paused")},
                  &ReconstructionSettings::buildsUp);
    form().addRow(buildUp);
    QCheckBox* fourier = makeCheckBox(
        {"fourier", tr("Fourier view"), tr("The slice's spectrum, with the line that each projection gives of it")},
        [&session](bool on) {
            session.change([=](ViewerState& state) { setViewShown(state, ViewName::Fourier, on); });
        });
    form().addRow(fourier);

    observe(session, this, [=, this, &session] {
        const ReconstructionSettings& settings = session.state().reconstruction;
        const bool iterates = settings.method.kind == ReconstructionMethod::Sirt;
        filter->setCurrentIndex(iterates ? sirtIndex : static_cast<int>(settings.filter));
        iterations->showValue(settings.method.iterations, {1, 100000});
        showRow(iterations, iterates);
        showRow(buildUp, !iterates);
        fourier->setChecked(session.state().views.showsFourier);
    });
}

} // namespace raysum
