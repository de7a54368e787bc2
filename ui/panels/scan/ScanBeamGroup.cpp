#include "ui/model/MeasuredActions.h"
#include "ui/panels/scan/ScanGroups.h"

namespace raysum {

ScanBeamGroup::ScanBeamGroup(Session& session) : PanelGroup(tr("Beam")) {
    QComboBox* kind = makeChoice({"scanBeam", tr("Beam"), tr("Parallel rays, a fan in each row, or a cone")},
                                 {tr("Parallel"), tr("Fan"), tr("Cone")},
                                 [&session](int index) { edit::setScanBeam(session, static_cast<BeamKind>(index)); });
    const auto lengthBox = [&session](const WidgetLabels& labels, void (*put)(ScanSettings&, double)) {
        auto* box = new NumberBox(labels, NumberBox::significant, " mm", [&session, put](double mm) {
            session.change([=](ViewerState& state) { put(state.scan, mm); });
        });
        box->setUnitMm(1);
        return box;
    };
    NumberBox* source = lengthBox({"scanSource", tr("From the source to the axis"), tr("From the source to the axis")},
                                  [](ScanSettings& scan, double mm) { scan.beam.sourceDistanceMm = mm; });
    NumberBox* detector =
        lengthBox({"scanDetector", tr("From the axis to the detector"), tr("From the axis to the detector")},
                  [](ScanSettings& scan, double mm) { scan.beam.detectorDistanceMm = mm; });
    NumberBox* pitch = lengthBox(
        {"scanPitch", tr("Pitch"), tr("The width of a detector pixel. A unit may follow, as in 6.5 um.")},
        [](ScanSettings& scan, double mm) { scan.detector.pitchMm = mm > 0 ? std::optional(mm) : std::nullopt; });
    pitch->setSpecialValueText("?");
    form().addRow(tr("Rays"), kind);
    form().addRow(tr("Source"), source);
    form().addRow(tr("Detector"), detector);
    form().addRow(tr("Pitch"), pitch);

    observeScan(session, this, [=, this, &session] {
        constexpr Interval limitsMm{1e-9, 1e9};
        const Beam& beam = session.scan().beam;
        kind->setCurrentIndex(static_cast<int>(beam.kind));
        showRow(source, beam.kind != BeamKind::Parallel);
        showRow(detector, beam.kind != BeamKind::Parallel);
        if (beam.kind != BeamKind::Parallel) {
            source->showValue(beam.sourceMm, limitsMm);
            detector->showValue(beam.detectorMm, limitsMm);
        }
        pitch->showValue(session.geometry().spacingKnown.x ? session.scan().detector.pitchMm : 0, {0, limitsMm.high});
    });
}

} // namespace raysum
