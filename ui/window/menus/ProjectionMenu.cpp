#include "ui/display/Formatting.h"
#include "ui/model/DirectionActions.h"
#include "ui/model/ScanActions.h"
#include "ui/panels/groups/PresetLabels.h"
#include "ui/window/menus/Menus.h"

#include <QMenuBar>

namespace raysum {
namespace {

void addDirections(const MenuBuilder& projection) {
    Session& session = projection.session;
    for (const Axis axis : allAxes) {
        projection.add(
            QObject::tr("Along &%1").arg(axisText(axis)), axisText(axis),
            [&session, axis] { edit::lookAlong(session, axis); },
            [&session, axis] { return session.scan().axis == axis; });
    }
    projection.add(
        QObject::tr("At an &Angle"), Qt::Key_A, [&session] { edit::lookAtAngle(session); },
        [&session] { return !session.scan().axis; });
    projection.add(QObject::tr("Along the 3D &Camera"), Qt::Key_C, [&session] { edit::lookAlongCamera(session); });
    projection.add(QObject::tr("&Back to the Sinogram's Plane"), Qt::Key_0,
                   [&session] { edit::returnToPlane(session); });

    const MenuBuilder from = projection.submenu(QObject::tr("&From"));
    for (int index = 0; index < sideNames().size(); ++index) {
        const auto side = static_cast<AnatomicalDirection>(index);
        from.add(
            sideNames().at(index), {}, [&session, side] { edit::lookFrom(session, side); },
            [&session, side] { return trueSideOf(session.scan(), session.geometry()) == side; });
    }
    QObject::connect(projection.menu, &QMenu::aboutToShow, from.menu, [from] {
        from.menu->setEnabled(from.session.hasVolume() && from.session.volume().orientation());
    });
}

void addPresets(const MenuBuilder& projection) {
    Session& session = projection.session;
    for (const auto& [each, labels] : presetLabels()) {
        const ProjectionPreset preset = each;
        projection.add(
            labels.name, {}, [&session, preset] { edit::applyPreset(session, preset); },
            [&session, preset] { return presetOf(session) == preset; });
    }
}

void addSteps(const MenuBuilder& projection) {
    Session& session = projection.session;
    const auto turn = [&](const QString& text, const QKeySequence& keys, double byDeg) {
        projection.addWithSpareKey(text, keys, [&session, byDeg] { edit::turnBy(session, byDeg); });
    };
    const auto step = [&](const QString& text, const QKeySequence& keys, int steps) {
        projection.addWithSpareKey(text, keys, [&session, steps] { edit::page(session, steps); });
    };
    projection.addWithSpareKey(QObject::tr("&Play or Pause"), Qt::Key_Space,
                               [&session] { session.setPlaying(!session.isPlaying()); });
    turn(QObject::tr("Turn On by 1°"), Qt::Key_Right, 1);
    turn(QObject::tr("Turn Back by 1°"), Qt::Key_Left, -1);
    turn(QObject::tr("Turn On by 10°"), Qt::SHIFT | Qt::Key_Right, 10);
    turn(QObject::tr("Turn Back by 10°"), Qt::SHIFT | Qt::Key_Left, -10);
    step(QObject::tr("Slab or Slice On by 1"), Qt::Key_Up, 1);
    step(QObject::tr("Slab or Slice Back by 1"), Qt::Key_Down, -1);
    step(QObject::tr("Slab or Slice On by 10"), Qt::SHIFT | Qt::Key_Up, 10);
    step(QObject::tr("Slab or Slice Back by 10"), Qt::SHIFT | Qt::Key_Down, -10);
}

void addTimeSteps(const MenuBuilder& time) {
    Session& session = time.session;
    const auto step = [&](const QString& text, const QKeySequence& keys, int steps) {
        time.addWithSpareKey(text, keys, [&session, steps] {
            session.setPlayingTime(false);
            edit::stepTime(session, steps);
        });
    };
    time.addWithSpareKey(QObject::tr("&Play or Pause Time"), Qt::Key_T,
                         [&session] { session.setPlayingTime(!session.isPlayingTime()); });
    step(QObject::tr("&Next Time Point"), Qt::Key_Period, 1);
    step(QObject::tr("P&revious Time Point"), Qt::Key_Comma, -1);
    QAction* entry = time.menu->menuAction();
    entry->setVisible(false);
    QObject::connect(&session, &Session::volumeChanged, entry,
                     [entry, &session] { entry->setVisible(timeCountOf(session) > 1); });
}

} // namespace

void addProjectionMenu(MainWindow& window) {
    Session& session = window.session();
    const MenuBuilder projection{window.menuBar()->addMenu(QObject::tr("&Projection")), session};
    const MenuBuilder ofVolume = projection.needing(Needs::Volume);
    addDirections(ofVolume);
    projection.menu->addSeparator();
    addPresets(ofVolume);
    const MenuBuilder modes = ofVolume.submenu(QObject::tr("&Mode"));
    for (int index = 0; index < modeNames().size(); ++index) {
        const auto mode = static_cast<ProjectionMode>(index);
        modes.add(
            modeText(mode), {}, [&session, mode] { edit::setMode(session, mode); },
            [&session, mode] { return session.state().scan.mode == mode; });
    }
    projection.menu->addSeparator();
    addSteps(projection);
    addTimeSteps(projection.submenu(QObject::tr("&Time")));
}

} // namespace raysum
