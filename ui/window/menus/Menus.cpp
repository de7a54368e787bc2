#include "ui/window/menus/Menus.h"

#include <QMenuBar>

namespace raysum {
namespace {

bool isMet(Needs needs, const Session& session) {
    const bool isOfScan = session.reconstructedFrom() != nullptr;
    switch (needs) {
    case Needs::Volume:
        return !session.showsScan();
    case Needs::VolumeInFile:
        return !session.showsScan() && !isOfScan;
    case Needs::Scan:
        return session.showsScan();
    case Needs::VolumeOfScan:
        return isOfScan;
    case Needs::ScanOrItsVolume:
        return session.showsScan() || isOfScan;
    case Needs::Anything:
        break;
    }
    return true;
}

} // namespace

QAction* MenuBuilder::add(const QString& text, const QKeySequence& keys, std::function<void()> run) const {
    QAction* action = menu->addAction(text, keys, menu, std::move(run));
    action->setEnabled(session.hasVolume() && isMet(needs, session));
    QObject::connect(&session, &Session::volumeChanged, action,
                     [action, builder = *this] { action->setEnabled(isMet(builder.needs, builder.session)); });
    return action;
}

QAction* MenuBuilder::add(const QString& text, const QKeySequence& keys, std::function<void()> run,
                          std::function<bool()> isTicked) const {
    QAction* action = add(text, keys, std::move(run));
    action->setCheckable(true);
    QObject::connect(menu, &QMenu::aboutToShow, action, [action, isTicked = std::move(isTicked)] {
        action->setChecked(action->isEnabled() && isTicked());
    });
    return action;
}

void MenuBuilder::addWithSpareKey(const QString& text, const QKeySequence& keys, std::function<void()> run) const {
    // A real shortcut would take the key away from sliders, lists and number boxes.
    add(text + '\t' + keys.toString(QKeySequence::NativeText), {}, std::move(run))->setData(keys);
}

bool useSpareKey(const QMenuBar& bar, const QKeySequence& keys) {
    for (QAction* action : bar.findChildren<QAction*>()) {
        if (action->data() == keys) {
            action->trigger();
            return true;
        }
    }
    return false;
}

} // namespace raysum
