#include "operations/scan/Slab.h"
#include "ui/display/AnnotationColors.h"
#include "ui/display/Formatting.h"
#include "ui/model/ScanActions.h"
#include "ui/panels/groups/Groups.h"
#include "ui/widgets/RangeSlider.h"

namespace raysum {
namespace {

Slab currentSlab(const Session& session) {
    return slabOf(session.scan(), session.volume());
}

/// A thin one, around the marked point or the slice.
Interval startingSlabMm(const Session& session) {
    const ImageAxis along = currentSlab(session).along;
    const auto& point = session.state().cursor.point;
    const Vec3 centerMm =
        point ? session.geometry().indexToVolume(*point) : sliceCenterMm(session.scan(), session.volume());
    return centeredOn(along.mmAt(std::round(along.indexAt(dot(centerMm, along.direction)) * 2) / 2),
                      std::max(along.stepMm, roundStep(along.lengthMm() / 16)));
}

/// Lengths from the volume's centre, or slices from its first, as the number boxes have them.
struct Scale {
    double unitMm;
    double zeroMm;
};

Scale scaleOf(const ImageAxis& along, bool inSlices) {
    return inSlices || !along.calibrated ? Scale{along.stepMm, along.mmAt(0)}
                                         : Scale{lengthUnit(std::min(1.0, along.lengthMm() / 4), true).mm, 0};
}

} // namespace

SlabGroup::SlabGroup(Session& session) {
    auto* limited = makeCheckBox({"slab", tr("Slab"), tr("Project only a part of the depth")}, [&session](bool on) {
        edit::setSlab(session, on ? std::optional(startingSlabMm(session)) : std::nullopt);
    });
    auto* bar = new RangeSlider({"slabRange", tr("Slab range"), tr("Drag an edge of the slab, or all of it")}, 20,
                                [&session](const Interval& mm) { edit::setSlab(session, mm); });
    auto* unit = makeChoice({"slabUnit", tr("Slab unit"), tr("A length from the volume's centre, or slices from 0")},
                            {"mm", tr("slices")}, [](int) {});
    const auto scale = [=, &session] { return scaleOf(currentSlab(session).along, unit->currentIndex() == 1); };
    auto* center = new NumberBox({"slabCenter", tr("Slab centre"), tr("Where the middle of the slab lies")},
                                 NumberBox::significant, {}, [=, &session](double value) {
                                     const double centerMm = scale().zeroMm + value * scale().unitMm;
                                     edit::setSlab(session, centeredOn(centerMm, currentSlab(session).mm.width()));
                                 });
    auto* thickness =
        new NumberBox({"slabThickness", tr("Slab thickness"), tr("How thick the slab is")}, NumberBox::significant, {},
                      [=, &session](double value) {
                          edit::setSlab(session, centeredOn(currentSlab(session).mm.middle(), value * scale().unitMm));
                      });
    QHBoxLayout* thicknessRow = rowOf({thickness, unit});
    QLabel* centerUnit = makePlainLabel();
    QHBoxLayout* centerRow = rowOf({center, centerUnit});
    form().addRow(limited, bar);
    form().addRow(tr("Thickness"), thicknessRow);
    form().addRow(tr("Centre"), centerRow);

    const auto show = [=, this, &session] {
        const Slab slab = currentSlab(session);
        const bool on = hasSlab(session.state().scan.direction);
        const AnnotationColors colors = annotationColorsOf(session.appearance().theme);
        limited->setChecked(on);
        bar->showRange(slab.mm, slab.limitsMm(), on ? colors.slab : colors.faint);
        showRow(thicknessRow, on);
        showRow(centerRow, on);
        unit->setEnabled(slab.along.calibrated);
        if (!slab.along.calibrated) {
            unit->setCurrentIndex(1);
        }
        if (const QString name = lengthUnit(scaleOf(slab.along, false).unitMm, true).name; unit->itemText(0) != name) {
            unit->setItemText(0, name);
        }
        centerUnit->setText(unit->currentIndex() == 0 ? tr("%1 from middle").arg(unit->currentText()) : tr("slice"));
        const auto [unitMm, zeroMm] = scale();
        const Interval limitsMm = slab.limitsMm();
        center->showValue((slab.mm.middle() - zeroMm) / unitMm,
                          {(limitsMm.low - zeroMm) / unitMm, (limitsMm.high - zeroMm) / unitMm});
        thickness->showValue(slab.mm.width() / unitMm, {slab.along.stepMm / unitMm, limitsMm.width() / unitMm});
        for (NumberBox* box : {center, thickness}) {
            box->setUnitMm(unitMm);
            box->setStepType(NumberBox::DefaultStepType);
            box->setSingleStep(slab.along.stepMm / unitMm);
        }
    };
    connect(unit, &QComboBox::activated, this, show);
    observe(session, this, show);
}

} // namespace raysum
