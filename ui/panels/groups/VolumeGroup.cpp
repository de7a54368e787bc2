#include "core/NumberText.h"
#include "core/image/Length.h"
#include "operations/scan/ViewerDefaults.h"
#include "ui/display/Formatting.h"
#include "ui/panels/groups/Groups.h"

namespace raysum {
namespace {

/// Of the file's own voxels, before any downsampling.
std::optional<double> fileSpacingMm(const Session& session, Axis axis) {
    const SourceSettings& source = session.state().source;
    if (source.spacingMm) {
        return (*source.spacingMm)[axis] * session.document().report().spacingUnitMm[axis];
    }
    const auto statedMm = session.geometry().statedSpacingMm(axis);
    return statedMm ? std::optional(*statedMm / source.downsample / source.bin) : std::nullopt;
}

/// Axes that are still unknown take the same size, since a scale needs all three.
void setSpacing(Session& session, Axis typedAxis, double typedMm) {
    Vec3 spacing;
    for (const Axis axis : allAxes) {
        const double mm = axis == typedAxis ? typedMm : fileSpacingMm(session, axis).value_or(typedMm);
        const double unitMm = session.document().report().spacingUnitMm[axis];
        // The division's rounding would move points that lie between two voxels.
        spacing[axis] = unitMm == 1 ? mm : roundedFor(mm / unitMm, 1e-9 * mm / unitMm);
    }
    session.change([&](ViewerState& state) {
        state.source.spacingMm = spacing;
        // These were in mm of the old spacing.
        if (auto* orbit = std::get_if<Orbit>(&state.scan.direction)) {
            orbit->depthMm.reset();
        }
        state.cursor.rayMm.reset();
    });
}

} // namespace

VolumeGroup::VolumeGroup(Session& session) : PanelGroup(tr("Settings")) {
    PerAxis<NumberBox*> spacing;
    for (const Axis axis : allAxes) {
        const QString name = tr("Voxel size along %1, before any binning or downsampling").arg(axisText(axis));
        spacing[axis] = new NumberBox({PerAxis<const char*>{"spacingX", "spacingY", "spacingZ"}[axis], name,
                                       tr("%1. A unit may follow, as in 0.2 um.").arg(name)},
                                      NumberBox::significant, {}, [](double) {});
        connect(spacing[axis], &NumberBox::valueChanged, this, [&session, axis, box = spacing[axis]](double length) {
            if (const double mm = inUnit(length, 1 / box->unitMm()); isLength(mm)) {
                setSpacing(session, axis, mm);
            } else {
                emit session.changed(); // Shows the old size again.
            }
        });
        spacing[axis]->setSpecialValueText("?");
        spacing[axis]->setButtonSymbols(NumberBox::NoButtons);
    }
    auto* preset = makeChoice(
        {"preset", tr("3D preset"), tr("What the 3D view shows")}, {tr("Bone"), tr("Soft tissue"), tr("General")},
        [&session](int index) {
            session.change([=](ViewerState& state) { state.views.preset = static_cast<VolumePreset>(index); });
        });
    auto* removeTable = makeCheckBox(
        {"removeTable", tr("Remove table"), tr("Set all but the patient to air: the table, blankets and cables")},
        [&session](bool on) { session.change([=](ViewerState& state) { state.source.removesTable = on; }); });
    QLabel* spacingLabel = makePlainLabel(tr("Voxel, %1").arg("mm"));
    spacingLabel->setObjectName("spacingUnit");
    form().addRow(spacingLabel, rowOf({spacing.x, spacing.y, spacing.z}));
    form().addRow(tr("3D view"), preset);
    form().addRow(removeTable);

    const auto showSpacing = [=, &session] {
        double longestMm = 0;
        bool isTyping = false;
        for (const Axis axis : allAxes) {
            longestMm = std::max(longestMm, fileSpacingMm(session, axis).value_or(0));
            isTyping = isTyping || spacing[axis]->hasFocus();
        }
        // Someone who tabs from one size to the next goes on in the unit that they began in.
        const LengthUnit unit = isTyping ? lengthUnit(spacing.x->unitMm(), true) : spacingUnit(longestMm);
        spacingLabel->setText(tr("Voxel, %1").arg(unit.name));
        for (const Axis axis : allAxes) {
            spacing[axis]->setUnitMm(unit.mm);
            spacing[axis]->showValue(inUnit(fileSpacingMm(session, axis).value_or(0), unit.mm), {0, 1e12 / unit.mm});
        }
    };
    for (const Axis axis : allAxes) {
        // Queued, since the next box does not have the focus yet.
        connect(spacing[axis], &NumberBox::editingFinished, this, showSpacing, Qt::QueuedConnection);
    }
    observe(session, this, [=, this, &session] {
        removeTable->setChecked(session.state().source.removesTable);
        showRow(removeTable, session.volume().hounsfield || removeTable->isChecked());
        showSpacing();
        preset->setCurrentIndex(static_cast<int>(presetOf(session.state().views, session.volume())));
    });
}

} // namespace raysum
