#include "ui/window/MainWindow.h"

#include "ui/panels/MessageBar.h"
#include "ui/panels/SidePanel.h"
#include "ui/panels/StatusBar.h"
#include "ui/panels/TransportBar.h"
#include "ui/window/Appearance.h"
#include "ui/window/Menus.h"

#include <QDropEvent>
#include <QGridLayout>
#include <QMimeData>

namespace raysum {
namespace {

QString droppedPath(const QMimeData& data) {
    return data.hasUrls() ? data.urls().value(0).toLocalFile() : QString();
}

} // namespace

MainWindow::MainWindow(Session& session) : m_session(session), m_player(session) {
    followTheme();
    setWindowTitle("Raysum");
    setWindowIcon(QIcon(":/icons/raysum.svg"));
    setAcceptDrops(true);

    auto* centre = new QWidget;
    auto* grid = new QGridLayout(centre);
    grid->setContentsMargins({});
    grid->setSpacing(0);
    grid->addWidget(new MessageBar(session), 0, 0, 1, 2);
    grid->addWidget(new SidePanel(session), 1, 0);
    m_views = new ViewGrid(session);
    grid->addWidget(m_views, 1, 1);
    grid->addWidget(new TransportBar(session), 2, 0, 1, 2);
    grid->setRowStretch(1, 1);
    setCentralWidget(centre);
    setStatusBar(new StatusBar(session));
    addMenus(*this, session);

    connect(&session, &Session::changed, this, &MainWindow::followTheme);
    connect(&session, &Session::volumeChanged, this, [this] {
        // Qt reads "[*]" as a placeholder, unless it is doubled.
        setWindowTitle(QString::fromStdString(m_session.volume().name).replace("[*]", "[*][*]") + " – Raysum");
    });
}

void MainWindow::followTheme() {
    if (m_theme != m_session.options().theme) {
        m_theme = m_session.options().theme;
        applyTheme(*m_theme);
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!droppedPath(*event->mimeData()).isEmpty()) {
        event->acceptProposedAction();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    m_session.open(droppedPath(*event->mimeData()));
    event->acceptProposedAction();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    m_session.cancel();
    event->accept();
}

} // namespace raysum
