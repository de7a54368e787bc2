#include "ui/window/menus/Menus.h"

#include <QMenuBar>

namespace raysum {

QAction* MenuBuilder::add(const QString& text, const QKeySequence& keys, std::function<void()> run) const {
    QAction* action = menu->addAction(text, keys, menu, std::move(run));
    action->setEnabled(session.hasVolume());
    QObject::connect(&session, &Session::volumeChanged, action, [action] { action->setEnabled(true); });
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
