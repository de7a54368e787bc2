#include "core/display/Slab.h"
#include "ui/model/Edits.h"
#include "ui/panels/RangeBar.h"
#include "ui/picture/Ink.h"
#include "ui/picture/Wording.h"
#include "ui/sections/Sections.h"

namespace raysum {
namespace {

Slab currentSlab(const Session& session) {
    return slabOf(session.setup(), session.volume());
}

/// A thin one, around the marked point or the slice.
Interval startingSlabMm(const Session& session) {
    const PictureAxis along = currentSlab(session).along;
    const auto& point = session.options().point;
    const Vec3 centreMm =
        point ? positionMm(session.volume(), *point) : sliceCentreMm(session.setup(), session.volume());
    return centredOn(along.mmAt(std::round(along.indexAt(dot(centreMm, along.direction)) * 2) / 2),
                     std::max(along.stepMm, roundStep(along.lengthMm() / 16)));
}

/// Lengths from the volume's centre, or slices from its first, as the number boxes have them.
struct Scale {
    double unitMm;
    double zeroMm;
};

Scale scaleOf(const PictureAxis& along, bool inSlices) {
    return inSlices || !along.calibrated ? Scale{along.stepMm, along.mmAt(0)}
                                         : Scale{lengthUnit(std::min(1.0, along.lengthMm() / 4), true).mm, 0};
}

} // namespace

SlabSection::SlabSection(Session& session) {
    auto* limited = makeCheckBox({"slab", tr("Slab"), tr("Project only a part of the depth")}, [&session](bool on) {
        edit::setSlab(session, on ? std::optional(startingSlabMm(session)) : std::nullopt);
    });
    auto* bar = new RangeBar({"slabRange", tr("Slab range"), tr("Drag an edge of the slab, or all of it")}, 20,
                             [&session](const Interval& mm) { edit::setSlab(session, mm); });
    auto* unit = makeChoice({"slabUnit", tr("Slab unit"), tr("A length from the volume's centre, or slices from 0")},
                            {"mm", tr("slices")}, [](int) {});
    const auto scale = [=, &session] { return scaleOf(currentSlab(session).along, unit->currentIndex() == 1); };
    auto* centre = new NumberBox({"slabCentre", tr("Slab centre"), tr("Where the middle of the slab lies")},
                                 NumberBox::significant, {}, [=, &session](double value) {
                                     const double centreMm = scale().zeroMm + value * scale().unitMm;
                                     edit::setSlab(session, centredOn(centreMm, currentSlab(session).mm.width()));
                                 });
    auto* thickness =
        new NumberBox({"slabThickness", tr("Slab thickness"), tr("How thick the slab is")}, NumberBox::significant, {},
                      [=, &session](double value) {
                          edit::setSlab(session, centredOn(currentSlab(session).mm.middle(), value * scale().unitMm));
                      });
    QHBoxLayout* thicknessRow = rowOf({thickness, unit});
    QLabel* centreUnit = makePlainLabel();
    QHBoxLayout* centreRow = rowOf({centre, centreUnit});
    form().addRow(limited, bar);
    form().addRow(tr("Thickness"), thicknessRow);
    form().addRow(tr("Centre"), centreRow);

    const auto show = [=, this, &session] {
        const Slab slab = currentSlab(session);
        const bool on = hasSlab(session.options());
        const Ink ink = inkOf(session.options().theme);
        limited->setChecked(on);
        bar->showRange(slab.mm, slab.limitsMm(), on ? ink.slab : ink.faint);
        showRow(thicknessRow, on);
        showRow(centreRow, on);
        unit->setEnabled(slab.along.calibrated);
        if (!slab.along.calibrated) {
            unit->setCurrentIndex(1);
        }
        if (const QString name = lengthUnit(scaleOf(slab.along, false).unitMm, true).name; unit->itemText(0) != name) {
            unit->setItemText(0, name);
        }
        centreUnit->setText(unit->currentIndex() == 0 ? tr("%1 from middle").arg(unit->currentText()) : tr("slice"));
        const auto [unitMm, zeroMm] = scale();
        const Interval limitsMm = slab.limitsMm();
        centre->showValue((slab.mm.middle() - zeroMm) / unitMm,
                          {(limitsMm.low - zeroMm) / unitMm, (limitsMm.high - zeroMm) / unitMm});
        thickness->showValue(slab.mm.width() / unitMm, {slab.along.stepMm / unitMm, limitsMm.width() / unitMm});
        for (NumberBox* box : {centre, thickness}) {
            box->setStepType(NumberBox::DefaultStepType);
            box->setSingleStep(slab.along.stepMm / unitMm);
        }
    };
    connect(unit, &QComboBox::activated, this, show);
    observe(session, this, show);
}

} // namespace raysum
