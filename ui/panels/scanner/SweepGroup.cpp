#include "ui/panels/groups/Groups.h"

namespace raysum {

SweepGroup::SweepGroup(Session& session) : PanelGroup(tr("Sweep and sinogram")) {
    const auto changeRange = [&session](double Interval::* end, double angleDeg) {
        session.change([&](ViewerState& state) {
            EvenAngles& angles = makeEven(state.scan.angles);
            Interval rangeDeg = angles.rangeDeg.value_or(EvenAngles::defaultRangeDeg);
            rangeDeg.*end = angleDeg;
            if (rangeDeg.width() != 0) {
                angles.rangeDeg = rangeDeg;
            }
        });
    };
    auto* first = new NumberBox({"firstAngle", tr("First angle"), tr("The sweep's first angle")}, 1, "°",
                                [=](double deg) { changeRange(&Interval::low, deg); });
    auto* last = new NumberBox({"endAngle", tr("End angle"), tr("The sweep stops one step before this angle")}, 1, "°",
                               [=](double deg) { changeRange(&Interval::high, deg); });
    auto* count = new NumberBox(
        {"angleCount", tr("Number of angles"), tr("One row of the sinogram for each")}, 0, {},
        [&session](double value) {
            session.change([=](ViewerState& state) { makeEven(state.scan.angles).count = qRound64(value); });
        });
    auto* summed = new NumberBox(
        {"summedSlices", tr("Slices in the sinogram"), tr("How many slices around the current one are added up")}, 0,
        {}, [&session](double value) {
            session.change([=](ViewerState& state) { state.scan.sinogramSlices = std::int64_t{qRound64(value)}; });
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
        const auto* even = std::get_if<EvenAngles>(&session.state().scan.angles);
        const Interval range = even != nullptr ? even->rangeDeg.value_or(EvenAngles::defaultRangeDeg)
                                               : Interval{scan.anglesDeg.front(), scan.anglesDeg.back()};
        first->showValue(range.low, {-720, 720});
        last->showValue(range.high, {-720, 720});
        count->showValue(static_cast<double>(scan.anglesDeg.size()), {1, 20000});
        summed->showValue(static_cast<double>(scan.sinogramSlices.count()),
                          {1, static_cast<double>(session.volume().size()[scan.rotationAxis])});
        duration->showValue(session.state().views.sweepSeconds, {0.5, 3600});
        summed->setEnabled(!hasSlab(session.state().scan.direction) || scan.axis != scan.rotationAxis);
    });
}

} // namespace raysum
