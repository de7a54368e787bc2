#include "ui/display/Formatting.h"
#include "ui/model/ScanActions.h"
#include "ui/model/ViewPose.h"
#include "ui/panels/groups/Groups.h"

namespace raysum {
namespace {

QString axisWithPlane(const Volume& volume, Axis axis) {
    return volume.orientation() ? QString("%1 (%2)").arg(axisText(axis), planeName(*volume.orientation(), axis).data())
                                : axisText(axis);
}

} // namespace

DirectionGroup::DirectionGroup(Session& session) : PanelGroup(tr("Direction")) {
    PerAxis<QToolButton*> along;
    for (const Axis axis : allAxes) {
        const char* id = PerAxis<const char*>{"alongX", "alongY", "alongZ"}[axis];
        along[axis] = makeStateButton({id, tr("Project along %1").arg(axisText(axis))}, axisText(axis),
                                      [&session, axis] { edit::lookAlong(session, axis); });
    }
    auto* atAngle =
        makeStateButton({"atAngle", tr("Project at an angle"), tr("Project at the angle set below the views")},
                        tr("Angle"), [&session] { edit::lookAtAngle(session); });
    auto* rotationAxis =
        makeChoice({"about", tr("Rotation axis"), tr("The rays turn about this axis, and slices lie across it")},
                   {"X", "Y", "Z"}, [&session](int index) { edit::turnAbout(session, allAxes.at(index)); });
    form().addRow(rowOf({along.x, along.y, along.z, atAngle}));
    std::vector<QWidget*> fromSides;
    for (const QString& name : sideNames()) {
        const auto side = static_cast<AnatomicalDirection>(fromSides.size());
        constexpr std::array ids{"fromFront", "fromBack", "fromLeft", "fromRight", "fromTop", "fromBottom"};
        const QString action = tr("Look from the %1").arg(name.toLower());
        fromSides.push_back(makeStateButton({ids.at(fromSides.size()), action, action}, name,
                                            [&session, side] { edit::lookFrom(session, side); }));
    }
    QHBoxLayout* sideRow = rowOf(fromSides);
    sideRow->setSpacing(2);
    form().addRow(sideRow);
    form().addRow(tr("Turn about"), rotationAxis);

    observe(session, this, [=, this, &session] {
        const ResolvedScan& scan = session.scan();
        for (const Axis axis : allAxes) {
            const QString name = axisWithPlane(session.volume(), axis);
            along[axis]->setChecked(scan.axis == axis);
            along[axis]->setToolTip(tr("Project along %1").arg(name));
            if (rotationAxis->itemText(static_cast<int>(axis)) != name) {
                rotationAxis->setItemText(static_cast<int>(axis), name);
            }
        }
        for (std::size_t side = 0; side < fromSides.size(); ++side) {
            static_cast<QToolButton*>(fromSides[side])
                ->setChecked(trueSideOf(scan, session.geometry()) == static_cast<AnatomicalDirection>(side));
        }
        showRow(sideRow, session.volume().orientation().has_value());
        atAngle->setChecked(!scan.axis);
        rotationAxis->setCurrentIndex(static_cast<int>(scan.rotationAxis));
    });
}

} // namespace raysum
