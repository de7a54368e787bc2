#include "operations/reconstruction/MeasuredScan.h"
#include "ui/model/MeasuredActions.h"
#include "ui/panels/scan/ScanGroups.h"

namespace raysum {

ScanDataGroup::ScanDataGroup(Session& session) : PanelGroup(tr("Projections")) {
    QLabel* summary = makeHint("scanSummary", {});
    form().addRow(summary);

    const std::array<WidgetLabels, 3> stages{
        {{"stageRaw", tr("Raw"), tr("Show the values as they were measured")},
         {"stageCorrected", tr("Corrected"), tr("Show the attenuation, after flats, darks and the logarithm")},
         {"stageWithoutStripes", tr("Without stripes"), tr("Show the sinogram after ring removal")}}};
    std::vector<QWidget*> buttons;
    for (const WidgetLabels& labels : stages) {
        const auto stage = static_cast<ScanStage>(buttons.size());
        QToolButton* button = makeStateButton(labels, labels.name, [&session, stage] {
            session.change([stage](ViewerState& state) { state.stage = stage; });
        });
        observeScan(session, button, [=, &session] { button->setChecked(stageOf(session.state()) == stage); });
        buttons.push_back(button);
    }
    form().addRow(rowOf(buttons));

    QCheckBox* rings = makeCheckBox(
        {"rings", tr("Remove rings"), tr("Take the stripes out of the sinogram before it is reconstructed")},
        [&session](bool on) { edit::setRingRemoval(session, on); });
    form().addRow(rings);

    observeScan(session, this, [=, &session] {
        const ScanInfo& info = session.measuredScan().files->info();
        summary->setText(tr("%1 views of %2 × %3 pixels").arg(info.viewCount).arg(info.columnCount).arg(info.rowCount));
        rings->setChecked(session.state().measured.rings == Rings::Auto);
    });
}

} // namespace raysum
