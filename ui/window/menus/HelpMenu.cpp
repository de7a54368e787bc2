#include "ui/dialogs/ManualWindow.h"
#include "ui/dialogs/SystemDialog.h"
#include "ui/lessons/LessonBar.h"
#include "ui/window/menus/Menus.h"

#include <QApplication>
#include <QDialog>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QMenuBar>
#include <QMessageBox>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace raysum {
namespace {

void listGestures(QTreeWidgetItem& group) {
    const QList<QStringList> gestures{
        {QObject::tr("Mark a point, or move a slab's edge"), QObject::tr("Drag in the slice")},
        {QObject::tr("Move a bead or a disc that was drawn"), QObject::tr("Drag it in the slice")},
        {QObject::tr("Pick an angle and a ray"), QObject::tr("Drag in the sinogram")},
        {QObject::tr("Pick the slice"), QObject::tr("Click in the projection")},
        {QObject::tr("Turn the volume"), QObject::tr("Drag in the projection")},
        {QObject::tr("Turn it in one angle only"), QObject::tr("Shift+drag in the projection")},
        {QObject::tr("Move a scan's axis"), QObject::tr("Drag its line in the projection; with Shift, finely")},
        {QObject::tr("Move the slab"), QObject::tr("Wheel in the projection")},
        {QObject::tr("Move the camera"), QObject::tr("Drag in the 3D view")},
        {QObject::tr("Window and level"), QObject::tr("Right-drag")},
        {QObject::tr("Zoom"), QObject::tr("Wheel, or Ctrl+wheel")},
        {QObject::tr("Pan"), QObject::tr("Middle-drag, or Ctrl+drag")},
        {QObject::tr("Go through the slices"), QObject::tr("Shift+wheel")},
        {QObject::tr("Line profile"), QObject::tr("Shift+drag, or in the projection L and a drag")},
        {QObject::tr("Move a ruler or an angle"), QObject::tr("Drag its line, or one of its points")},
        {QObject::tr("Maximise a view"), QObject::tr("Double-click")}};
    for (const QStringList& gesture : gestures) {
        group.addChild(new QTreeWidgetItem(gesture));
    }
}

QString withoutMarkup(QString text) {
    return text.remove('&').remove(u'…');
}

/// Taken from the menu itself, so that the list cannot fall behind.
void listKeys(QTreeWidgetItem& group, const QMenu& menu, const QString& prefix) {
    for (const QAction* action : menu.actions()) {
        const QString name = prefix + withoutMarkup(action->text().section('\t', 0, 0));
        const QString keys = action->text().section('\t', 1) + action->shortcut().toString(QKeySequence::NativeText);
        if (const QMenu* submenu = QMenu::menuInAction(action)) {
            listKeys(group, *submenu, name + ": ");
        } else if (!keys.isEmpty()) {
            group.addChild(new QTreeWidgetItem({name, keys}));
        }
    }
}

void showShortcuts(MainWindow& window) {
    QDialog dialog(&window);
    dialog.setWindowTitle(QObject::tr("Keys and Mouse"));
    auto* list = new QTreeWidget;
    list->setAccessibleName(dialog.windowTitle());
    list->setColumnCount(2);
    list->setHeaderHidden(true);
    list->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    listGestures(*new QTreeWidgetItem(list, {QObject::tr("Mouse")}));
    for (const QAction* menu : window.menuBar()->actions()) {
        listKeys(*new QTreeWidgetItem(list, {withoutMarkup(menu->text())}), *QMenu::menuInAction(menu), {});
    }
    list->expandAll();

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    auto* column = new QVBoxLayout(&dialog);
    column->addWidget(list);
    column->addWidget(buttons);
    dialog.resize(580, 620);
    dialog.exec();
}

} // namespace

void addHelpMenu(MainWindow& window) {
    QMenu* help = window.menuBar()->addMenu(QObject::tr("&Help"));
    const MenuBuilder lessons{help, window.session()};
    LessonBar& bar = window.lessons();
    for (int index = 0; const Lesson& lesson : bar.lessons()) {
        lessons.add(QObject::tr("Lesson &%1: %2").arg(index + 1).arg(lesson.title), {},
                    [&bar, index] { bar.start(index); });
        ++index;
    }
    for (QAction* step :
         {help->addAction(QObject::tr("&Next Lesson"), Qt::Key_PageDown, &bar, [&bar] { bar.step(1); }),
          help->addAction(QObject::tr("&Previous Lesson"), Qt::Key_PageUp, &bar, [&bar] { bar.step(-1); })}) {
        step->setEnabled(false);
        QObject::connect(&bar, &LessonBar::openChanged, step, &QAction::setEnabled);
    }
    help->addSeparator();
    help->addAction(QObject::tr("&Manual"), &window, [&window] { showManual(window); });
    help->addAction(QObject::tr("&Keys and Mouse"), Qt::Key_F1, &window, [&window] { showShortcuts(window); });
    help->addAction(QObject::tr("&System"), &window, [&window] { showSystemDialog(window, window.session()); });
    help->addAction(QObject::tr("&About Raysum"), &window, [&window] {
        QMessageBox::about(
            &window, QObject::tr("About Raysum"),
            QObject::tr("Raysum %1\n\nProjections and sinograms of 3D volumes.\nIt is not a medical device.")
                .arg(QApplication::applicationVersion()));
    });
}

} // namespace raysum
