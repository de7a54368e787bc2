#include "ui/window/menus/Menus.h"

#include <QMenuBar>

namespace raysum {

void addEditMenu(MainWindow& window) {
    QMenu* menu = window.menuBar()->addMenu(QObject::tr("&Edit"));
    QAction* undo = window.undoStack().createUndoAction(menu, QObject::tr("&Undo"));
    QAction* redo = window.undoStack().createRedoAction(menu, QObject::tr("&Redo"));
    undo->setShortcut(QKeySequence::Undo);
    redo->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
    menu->addActions({undo, redo});
}

} // namespace raysum
