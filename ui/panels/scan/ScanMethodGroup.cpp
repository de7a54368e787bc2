#include "ui/display/Formatting.h"
#include "ui/model/MeasuredActions.h"
#include "ui/panels/scan/ScanGroups.h"

namespace raysum {

ScanMethodGroup::ScanMethodGroup(Session& session) : PanelGroup(tr("Reconstruction")) {
    const auto setter = [&session]<typename T>(T MethodSettings::* member) {
        return [&session, member](auto value) {
            session.change([&](ViewerState& state) { state.reconstruction.method.*member = static_cast<T>(value); });
        };
    };
    QComboBox* method = makeChoice({"scanMethod", tr("Method"),
                                    tr("Filtered back-projection, or SIRT, which is slower but better from few views")},
                                   {tr("FBP"), tr("SIRT")}, setter(&MethodSettings::kind));
    QComboBox* filter = makeChoice(
        {"scanFilter", tr("Filter"), tr("Ramp is the sharpest, and Hann the least noisy")}, filterNames(),
        [&session](int index) {
            session.change([=](ViewerState& state) { state.reconstruction.filter = static_cast<FilterType>(index); });
        });
    auto* iterations = new NumberBox({"scanIterations", tr("Iterations"), tr("More give a sharper and noisier slice")},
                                     0, {}, setter(&MethodSettings::iterations));
    iterations->setSingleStep(10);
    QCheckBox* nonNegative = makeCheckBox({"scanNonNegative", tr("≥ 0"), tr("Let SIRT give no value below 0")},
                                          setter(&MethodSettings::nonNegative));
    QHBoxLayout* iterationsRow = rowOf({iterations, nonNegative});
    form().addRow(tr("Method"), method);
    form().addRow(tr("Filter"), filter);
    form().addRow(tr("Iterations"), iterationsRow);
    form().addRow(rowOf({makeStateButton({"reconstructVolume", tr("Reconstruct Volume"),
                                          tr("Reconstruct all slices, and show them as a volume (Ctrl+R)")},
                                         tr("Reconstruct Volume"), [&session] { edit::reconstructScan(session); })}));

    observeScan(session, this, [=, this, &session] {
        const ReconstructionSettings& settings = session.state().reconstruction;
        const bool iterates = settings.method.kind == ReconstructionMethod::Sirt;
        method->setCurrentIndex(static_cast<int>(settings.method.kind));
        filter->setCurrentIndex(static_cast<int>(settings.filter));
        iterations->showValue(settings.method.iterations, {1, 100000});
        nonNegative->setChecked(settings.method.nonNegative);
        showRow(filter, !iterates);
        showRow(iterationsRow, iterates);
    });
}

} // namespace raysum
