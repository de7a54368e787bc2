#include "tests/ui/support/RandomUser.h"

#include "ui/widgets/RangeSlider.h"

#include <QApplication>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenuBar>
#include <QProgressDialog>
#include <QPushButton>
#include <QSlider>
#include <QTabBar>

namespace raysum::test {
namespace {

bool isControl(const QWidget* widget) {
    return qobject_cast<const QAbstractButton*>(widget) != nullptr ||
           qobject_cast<const QComboBox*>(widget) != nullptr ||
           qobject_cast<const QDoubleSpinBox*>(widget) != nullptr || qobject_cast<const QSlider*>(widget) != nullptr ||
           dynamic_cast<const RangeSlider*>(widget) != nullptr;
}

void collectEntries(const QWidget& menu, QList<QAction*>& entries) {
    for (QAction* action : menu.actions()) {
        if (const QMenu* submenu = QMenu::menuInAction(action)) {
            collectEntries(*submenu, entries);
        } else if (action->isEnabled() && !action->isSeparator() && action->shortcut() != QKeySequence("Ctrl+Q")) {
            entries << action;
        }
    }
}

} // namespace

RandomUser::RandomUser(WindowFixture& fixture, quint32 seed, QStringList sources, const QTemporaryDir& folder)
    : m_fixture(fixture), m_random(seed), m_sources(std::move(sources)), m_folder(folder) {
    // Queued, since a timer does not fire again while its own slot waits in a dialog.
    QObject::connect(
        &m_dialogWatch, &QTimer::timeout, &m_dialogWatch, [this] { answerDialog(); }, Qt::QueuedConnection);
    m_dialogWatch.start(40);
}

void RandomUser::act() {
    using Action = void (RandomUser::*)();
    constexpr std::array<std::pair<Action, int>, 9> shares{{{&RandomUser::useView, 24},
                                                            {&RandomUser::useControl, 36},
                                                            {&RandomUser::useMenu, 10},
                                                            {&RandomUser::useKey, 12},
                                                            {&RandomUser::open, 6},
                                                            {&RandomUser::save, 3},
                                                            {&RandomUser::resize, 1},
                                                            {&RandomUser::cancel, 3},
                                                            {&RandomUser::wait, 5}}};
    int roll = m_random.bounded(100);
    for (const auto& [action, share] : shares) {
        roll -= share;
        if (roll < 0) {
            (this->*action)();
            break;
        }
    }
    if (oneIn(3)) { // Otherwise the next action finds the window as this one left it.
        QCoreApplication::processEvents();
    }
}

void RandomUser::useView() {
    QList<View*> views = m_fixture.window.findChildren<View*>();
    views.removeIf([](const View* view) { return !view->isVisible(); });
    View& view = *anyOf(views);
    const QPointF at = placeIn(view);
    const int gesture = m_random.bounded(8);
    note(QString("gesture %1 in %2").arg(gesture).arg(viewTitle(view.name())));
    if (gesture == 0) {
        m_fixture.click(view, at);
    } else if (gesture == 1) {
        m_fixture.wheel(view, at, anyOf(QList{-3, -1, 1, 3}));
    } else if (gesture == 2) {
        m_fixture.hover(view, at);
    } else {
        const QPointF to = oneIn(4) ? view.mapFrom(&m_fixture.window, placeIn(m_fixture.window)) : placeIn(view);
        const Qt::MouseButton button = gesture < 7 ? Qt::LeftButton : anyOf(QList{Qt::RightButton, Qt::MiddleButton});
        m_fixture.drag(view, at, to, button,
                       oneIn(4) ? anyOf(QList{Qt::ShiftModifier, Qt::ControlModifier}) : Qt::NoModifier);
    }
}

void RandomUser::useControl() {
    if (auto& pages = m_fixture.find<QTabBar>("pages"); oneIn(5)) {
        pages.setCurrentIndex(m_random.bounded(pages.count()));
    }
    QWidgetList controls = m_fixture.window.centralWidget()->findChildren<QWidget*>();
    controls.removeIf([](const QWidget* each) { return !each->isVisible() || !each->isEnabled() || !isControl(each); });
    QWidget& control = *anyOf(controls);
    note(control.objectName());
    m_fixture.reveal(control);
    operate(control);
}

void RandomUser::operate(QWidget& control) {
    if (auto* box = qobject_cast<QDoubleSpinBox*>(&control)) {
        // Kept small, or most of the run would go into one enormous sinogram.
        const double number = box->value() * anyOf(QList{-1.0, 0.0, 0.5, 1.0, 2.0}) + m_random.bounded(-2, 6);
        const QString text = oneIn(12) ? "x" : QString::number(std::clamp(std::round(number), -400.0, 400.0));
        m_history.last() += " = " + text;
        box->setFocus();
        box->selectAll();
        QTest::keyClicks(box, text);
        QTest::keyClick(box, Qt::Key_Return);
    } else if (qobject_cast<QComboBox*>(&control) != nullptr) {
        for (int step = m_random.bounded(3); step >= 0; --step) {
            QTest::keyClick(&control, anyOf(QList{Qt::Key_Down, Qt::Key_Down, Qt::Key_Up, Qt::Key_Home, Qt::Key_End}));
        }
    } else if (auto* button = qobject_cast<QAbstractButton*>(&control)) {
        button->click();
    } else {
        m_fixture.drag(control, placeIn(control), placeIn(control));
    }
}

void RandomUser::useMenu() {
    QList<QAction*> entries;
    collectEntries(*m_fixture.window.menuBar(), entries);
    QAction* entry = anyOf(entries);
    note(entry->text());
    entry->trigger();
}

void RandomUser::useKey() {
    const QKeySequence keys(anyOf(QStringList{
        "Space", "Space", "Left", "Shift+Right", "Up", "Shift+Down", "X",   "Y",      "Z", "A",       "A",
        "C",     "0",     "M",    "B",           "L",  "Esc",        "Tab", "Ctrl+0", "R", "Shift+R", "Del"}));
    note(keys.toString());
    m_fixture.press(keys);
}

void RandomUser::open() {
    const QStringList saved = QDir(m_folder.path()).entryList({"saved*"});
    const QString path = !saved.isEmpty() && oneIn(4) ? m_folder.filePath(anyOf(saved)) : anyOf(m_sources);
    note("open " + QFileInfo(path).fileName());
    m_fixture.window.openController().open(path);
}

void RandomUser::save() {
    const QKeySequence keys(anyOf(QStringList{"Ctrl+S", "Ctrl+E", "Ctrl+Shift+S", "Ctrl+M"}));
    note(keys.toString());
    m_fixture.press(keys);
}

void RandomUser::resize() {
    note("resize");
    m_fixture.window.resize(m_random.bounded(500, 1300), m_random.bounded(400, 850));
}

void RandomUser::cancel() {
    note("cancel");
    m_fixture.find<QAbstractButton>("cancel").click();
}

void RandomUser::wait() {
    note("wait");
    QTest::qWait(m_random.bounded(80));
}

void RandomUser::answerDialog() {
    auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
    if (QWidget* popup = QApplication::activePopupWidget()) {
        popup->close();
    } else if (auto* progress = qobject_cast<QProgressDialog*>(dialog)) {
        if (oneIn(4)) {
            progress->cancel();
        }
    } else if (const auto* files = qobject_cast<QFileDialog*>(dialog); files != nullptr && !oneIn(5)) {
        const bool saves = files->acceptMode() == QFileDialog::AcceptSave;
        auto* name = files->findChild<QLineEdit*>("fileNameEdit");
        name->setText(saves ? m_folder.filePath(QString("saved%1").arg(m_random.bounded(4))) : anyOf(m_sources));
        QTest::keyClick(name, Qt::Key_Return);
    } else if (dialog != nullptr) {
        QList<QPushButton*> buttons = dialog->findChildren<QPushButton*>();
        buttons.removeIf([](const QPushButton* button) { return !button->isVisible() || !button->isEnabled(); });
        if (auto* view = dialog->findChild<QComboBox*>("captureView")) {
            view->setCurrentIndex(m_random.bounded(view->count()));
            dialog->findChild<QDoubleSpinBox*>("captureWidth")->setValue(m_random.bounded(1, 500));
            dialog->findChild<QDoubleSpinBox*>("captureHeight")->setValue(m_random.bounded(1, 400));
        }
        if (buttons.isEmpty() || qobject_cast<QFileDialog*>(dialog) != nullptr) {
            dialog->reject();
        } else {
            anyOf(buttons)->click();
        }
    }
}

void RandomUser::note(const QString& action) {
    constexpr int kept = 40;
    m_history << action;
    if (m_history.size() > kept) {
        m_history.removeFirst();
    }
}

QPointF RandomUser::placeIn(const QWidget& widget) {
    return {m_random.generateDouble() * (widget.width() - 1), m_random.generateDouble() * (widget.height() - 1)};
}

} // namespace raysum::test
