#include "ui/panels/groups/Groups.h"

namespace raysum {

SweepGroup::SweepGroup(Session& session) : PanelGroup(tr("Sweep and sinogram")) {
    const auto changeSweep = [&session](const Session::Edit& edit) {
        session.change([&](ViewerState& state) {
            const Interval before = state.rangeDeg;
            edit(state);
            if (state.rangeDeg.width() == 0) {
                state.rangeDeg = before;
            }
            state.listedAnglesDeg.clear();
        });
    };
    auto* first =
        new NumberBox({"firstAngle", tr("First angle"), tr("The sweep's first angle")}, 1, "°",
                      [=](double deg) { changeSweep([=](ViewerState& state) { state.rangeDeg.low = deg; }); });
    auto* last =
        new NumberBox({"endAngle", tr("End angle"), tr("The sweep stops one step before this angle")}, 1, "°",
                      [=](double deg) { changeSweep([=](ViewerState& state) { state.rangeDeg.high = deg; }); });
    auto* count = new NumberBox(
        {"angleCount", tr("Number of angles"), tr("One row of the sinogram for each")}, 0, {},
        [=](double value) { changeSweep([=](ViewerState& state) { state.angleCount = qRound64(value); }); });
    auto* summed = new NumberBox(
        {"summedSlices", tr("Slices in the sinogram"), tr("How many slices around the current one are added up")}, 0,
        {}, [&session](double value) {
            session.change([=](ViewerState& state) { state.summedSlices = qRound64(value); });
        });
    form().addRow(tr("Range"), rowOf({first, last}));
    form().addRow(tr("Angles"), count);
    form().addRow(tr("Slices to add"), summed);
    auto* duration = new NumberBox({"sweepSeconds", tr("Duration"), tr("How long Play takes for one sweep")}, 1, " s",
                                   [&session](double seconds) {
                                       session.change([=](ViewerState& state) { state.views.sweepSeconds = seconds; });
                                   });
    form().addRow(tr("Plays in"), duration);

    observe(session, this, [=, &session] {
        const ResolvedScan& scan = session.scan();
        const std::vector<double>& listed = session.state().listedAnglesDeg;
        const Interval range = listed.empty() ? session.state().rangeDeg : Interval{listed.front(), listed.back()};
        first->showValue(range.low, {-720, 720});
        last->showValue(range.high, {-720, 720});
        count->showValue(static_cast<double>(scan.anglesDeg.size()), {1, 20000});
        summed->showValue(static_cast<double>(scan.sinogramSlices.count()),
                          {1, static_cast<double>(session.volume().size()[scan.rotationAxis])});
        duration->showValue(session.state().views.sweepSeconds, {0.5, 3600});
        summed->setEnabled(!session.state().slab || scan.axis != scan.rotationAxis);
    });
}

} // namespace raysum
