#include "ui/sections/Sections.h"

namespace raysum {

FaultsSection::FaultsSection(Session& session) : Section(tr("Faults")) {
    const auto changeFaults = [&session](const std::function<void(Faults&)>& change) {
        session.change([&](Options& options) { change(options.faults); });
    };
    const QString noiseTip = tr("Photons sent along each ray: the fewer, the noisier");
    auto* photons = new NumberBox({"photons", tr("Photons"), noiseTip}, NumberBox::significant, {},
                                  [=](double count) { changeFaults([=](Faults& faults) { faults.photons = count; }); });
    photons->showValue(10000, {1, 1e9});
    auto* noise = makeCheckBox({"noise", tr("Photons"), noiseTip}, [=](bool on) {
        changeFaults([=](Faults& faults) { faults.photons = on ? std::optional(photons->value()) : std::nullopt; });
    });
    auto* seed =
        new NumberBox({"seed", tr("Seed"), tr("The same seed gives the same noise")}, 0, {},
                      [=](double value) { changeFaults([=](Faults& faults) { faults.seed = qRound64(value); }); });
    const QString deadTip = tr("A detector bin that sees nothing, which makes a ring");
    auto* bin = new NumberBox({"deadBin", tr("Dead bin"), deadTip}, 0, {}, [=](double index) {
        changeFaults([=](Faults& faults) { faults.deadBin = qRound64(index); });
    });
    auto* dead = makeCheckBox({"dead", tr("Dead bin"), deadTip}, [=](bool on) {
        changeFaults(
            [=](Faults& faults) { faults.deadBin = on ? std::optional(qRound64(bin->value())) : std::nullopt; });
    });
    auto* centre =
        new NumberBox({"centre", tr("Axis off centre"),
                       tr("How far the axis lies from the detector's middle, unknown to the reconstruction")},
                      1, tr(" bins"), [&session](double bins) {
                          session.change([=](Options& options) { options.centreBins = bins; });
                      });
    centre->setSingleStep(0.5);
    form().addRow(noise, rowOf({photons, makePlainLabel(tr("seed")), seed}));
    form().addRow(dead, bin);
    form().addRow(tr("Axis off by"), centre);

    observe(session, this, [=, &session] {
        const Faults& faults = session.options().faults;
        const std::int64_t binCount = session.setup().detector.binCount;
        const std::int64_t offMiddle = binCount * 3 / 5;
        noise->setChecked(faults.photons.has_value());
        photons->showValue(faults.photons.value_or(photons->value()), {1, 1e9});
        seed->showValue(static_cast<double>(faults.seed), {0, 1e6});
        dead->setChecked(faults.deadBin.has_value());
        bin->showValue(static_cast<double>(faults.deadBin.value_or(offMiddle)), {0, static_cast<double>(binCount - 1)});
        centre->showValue(session.options().centreBins, centredOn(0, static_cast<double>(binCount)));
    });
}

} // namespace raysum
