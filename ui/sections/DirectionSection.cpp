#include "ui/model/Edits.h"
#include "ui/picture/Wording.h"
#include "ui/sections/Sections.h"

namespace raysum {
namespace {

QString axisWithPlane(const Volume& volume, Axis axis) {
    return volume.orientation ? QString("%1 (%2)").arg(axisText(axis), planeName(*volume.orientation, axis).data())
                              : axisText(axis);
}

} // namespace

DirectionSection::DirectionSection(Session& session) : Section(tr("Direction")) {
    PerAxis<QToolButton*> along;
    for (const Axis axis : allAxes) {
        const char* id = PerAxis<const char*>{"alongX", "alongY", "alongZ"}[axis];
        along[axis] = makeStateButton({id, tr("Project along %1").arg(axisText(axis))}, axisText(axis),
                                      [&session, axis] { edit::lookAlong(session, axis); });
    }
    auto* atAngle =
        makeStateButton({"atAngle", tr("Project at an angle"), tr("Project at the angle set below the views")},
                        tr("Angle"), [&session] { edit::turnTo(session, session.setup().angleDeg); });
    auto* about =
        makeChoice({"about", tr("Rotation axis"), tr("The rays turn about this axis, and slices lie across it")},
                   {"X", "Y", "Z"}, [&session](int index) { edit::turnAbout(session, allAxes.at(index)); });
    form().addRow(rowOf({along.x, along.y, along.z, atAngle}));
    std::vector<QWidget*> fromSides;
    for (const QString& name : sideNames()) {
        const auto side = static_cast<Side>(fromSides.size());
        constexpr std::array ids{"fromFront", "fromBack", "fromLeft", "fromRight", "fromTop", "fromBottom"};
        const QString action = tr("Look from the %1").arg(name.toLower());
        fromSides.push_back(makeStateButton({ids.at(fromSides.size()), action, action}, name,
                                            [&session, side] { edit::lookFrom(session, side); }));
    }
    QHBoxLayout* sideRow = rowOf(fromSides);
    sideRow->setSpacing(2);
    form().addRow(sideRow);
    form().addRow(tr("Turn about"), about);

    observe(session, this, [=, this, &session] {
        const Setup& setup = session.setup();
        for (const Axis axis : allAxes) {
            const QString name = axisWithPlane(session.volume(), axis);
            along[axis]->setChecked(setup.axis == axis);
            along[axis]->setToolTip(tr("Project along %1").arg(name));
            if (about->itemText(static_cast<int>(axis)) != name) {
                about->setItemText(static_cast<int>(axis), name);
            }
        }
        for (std::size_t side = 0; side < fromSides.size(); ++side) {
            static_cast<QToolButton*>(fromSides[side])->setChecked(setup.side == static_cast<Side>(side));
        }
        showRow(sideRow, session.volume().orientation.has_value());
        atAngle->setChecked(!setup.axis);
        about->setCurrentIndex(static_cast<int>(setup.about));
    });
}

} // namespace raysum
