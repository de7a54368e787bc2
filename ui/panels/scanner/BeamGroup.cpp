#include "operations/scan/Slab.h"
#include "ui/display/Formatting.h"
#include "ui/model/ScanActions.h"
#include "ui/panels/groups/Groups.h"

namespace raysum {
namespace {

void showDistance(NumberBox& box, double distanceMm) {
    const LengthUnit unit = lengthUnit(std::min(1.0, distanceMm), true);
    if (const QString suffix = ' ' + unit.name; box.suffix() != suffix) {
        box.setSuffix(suffix);
    }
    box.setUnitMm(unit.mm);
    box.showValue(distanceMm / unit.mm, {1e-12 / unit.mm, 1e12 / unit.mm});
}

} // namespace

BeamGroup::BeamGroup(Session& session) : PanelGroup(tr("Beam")) {
    auto* kind = makeChoice({"beam", tr("Beam"), tr("Parallel rays, a fan in each slice, or a cone from one point")},
                            {tr("Parallel"), tr("Fan"), tr("Cone")},
                            [&session](int index) { edit::setBeam(session, static_cast<BeamKind>(index)); });
    const auto distance = [&](const char* id, const QString& name, std::optional<double> BeamSettings::* member) {
        auto* box = new NumberBox({id, name, name}, NumberBox::significant, {}, [](double) {});
        connect(box, &NumberBox::valueChanged, this, [=, &session](double length) {
            session.change([=](ViewerState& state) { state.scan.beam.*member = inUnit(length, 1 / box->unitMm()); });
        });
        return box;
    };
    NumberBox* source =
        distance("sourceDistance", tr("From the source to the isocentre"), &BeamSettings::sourceDistanceMm);
    NumberBox* detector =
        distance("detectorDistance", tr("From the isocentre to the detector"), &BeamSettings::detectorDistanceMm);
    const auto isocenterNow = [&session] { return session.geometry().volumeToIndex(session.scan().beam.isocenterMm); };
    PerAxis<NumberBox*> isocenter;
    for (const Axis axis : allAxes) {
        const QString name = tr("The voxel index along %1 that the beam turns about and aims at").arg(axisText(axis));
        isocenter[axis] =
            new NumberBox({PerAxis<const char*>{"isocenterX", "isocenterY", "isocenterZ"}[axis], name, name}, 1, {},
                          [=, &session](double index) {
                              session.change([&](ViewerState& state) {
                                  state.scan.beam.isocenter = state.scan.beam.isocenter.value_or(isocenterNow());
                                  (*state.scan.beam.isocenter)[axis] = index;
                              });
                          });
        isocenter[axis]->setButtonSymbols(NumberBox::NoButtons);
    }
    QHBoxLayout* isocenterRow = rowOf({isocenter.x, isocenter.y, isocenter.z});
    QLabel* hint = makeHint("beamHint", tr("Along an axis the rays are parallel."));
    QLabel* detectorNote = makeHint("detectorNote", {});
    detectorNote->setWordWrap(true);
    form().addRow(tr("Rays"), kind);
    form().addRow(hint);
    form().addRow(tr("Source"), source);
    form().addRow(tr("Detector"), detector);
    form().addRow(tr("Isocentre"), isocenterRow);
    form().addRow(detectorNote);

    observe(session, this, [=, this, &session] {
        const Beam beam = session.scan().projectionGeometry().beam;
        const bool diverges = beam.kind != BeamKind::Parallel;
        kind->setCurrentIndex(static_cast<int>(session.state().scan.beam.kind));
        showRow(hint, session.state().scan.beam.kind != beam.kind);
        showRow(source, diverges);
        showRow(detector, diverges);
        showRow(isocenterRow, diverges);
        const QString note = QString::fromStdString(session.scan().detectorNote);
        showRow(detectorNote, !note.isEmpty());
        detectorNote->setText(note.left(1).toUpper() + note.mid(1) + '.');
        showDistance(*source, beam.sourceMm);
        showDistance(*detector, beam.detectorMm);
        for (const Axis axis : allAxes) {
            isocenter[axis]->showValue(isocenterNow()[axis],
                                       {0, static_cast<double>(session.volume().size()[axis] - 1)});
        }
    });
}

} // namespace raysum
