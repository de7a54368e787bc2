#include "ui/window/MainWindow.h"

#include "ui/lessons/LessonBar.h"
#include "ui/panels/MessageBar.h"
#include "ui/panels/PlaybackBar.h"
#include "ui/panels/SidePanel.h"
#include "ui/panels/StatusBar.h"
#include "ui/panels/TimeBar.h"
#include "ui/window/Screenshot.h"
#include "ui/window/Theme.h"
#include "ui/window/menus/Menus.h"

#include <QDropEvent>
#include <QGridLayout>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>

namespace raysum {
namespace {

QStringList droppedPaths(const QMimeData& data) {
    QStringList paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) {
            paths << url.toLocalFile();
        }
    }
    return paths;
}

bool mayDiscardVolume(QWidget& window) {
    return QMessageBox::warning(&window, MainWindow::tr("Quit"),
                                MainWindow::tr("The reconstructed volume has not been saved. To keep it, cancel and "
                                               "choose File > Export Values > Volume."),
                                QMessageBox::Discard | QMessageBox::Cancel,
                                QMessageBox::Cancel) == QMessageBox::Discard;
}

} // namespace

MainWindow::MainWindow(Session& session, Preferences preferences)
    : m_session(session), m_preferences(std::move(preferences)), m_openController(*this, session, m_preferences),
      m_history(session), m_playback(session), m_timePlayer(session) {
    followTheme();
    setWindowTitle("Raysum");
    setWindowIcon(QIcon(":/icons/raysum.svg"));
    setAcceptDrops(true);

    auto* center = new QWidget;
    auto* grid = new QGridLayout(center);
    grid->setContentsMargins({});
    grid->setSpacing(0);
    grid->addWidget(new MessageBar(session), 0, 0, 1, 2);
    m_lessons = new LessonBar(session);
    grid->addWidget(m_lessons, 1, 1);
    m_panel = new SidePanel(session);
    grid->addWidget(m_panel, 1, 0, 2, 1);
    m_views = new ViewGrid(session);
    grid->addWidget(m_views, 2, 1);
    grid->addWidget(new PlaybackBar(session), 3, 0, 1, 2);
    grid->addWidget(new TimeBar(session), 4, 0, 1, 2);
    grid->setRowStretch(2, 1);
    grid->setColumnStretch(1, 1);
    setCentralWidget(center);
    setStatusBar(new StatusBar(session));
    for (const auto addMenu :
         {addFileMenu, addEditMenu, addViewMenu, addProjectionMenu, addScanMenu, addToolsMenu, addHelpMenu}) {
        addMenu(*this);
    }
    m_views->restoreLayout(m_preferences);
    if (!restoreGeometry(m_preferences.geometry)) {
        resize(QSize(defaultWindowSize.width, defaultWindowSize.height).boundedTo(screen()->availableSize() * 0.95));
    }
    m_views->view(ViewName::Projection).setFocus();

    connect(m_lessons, &LessonBar::pageWanted, this, [this](const auto& page) {
        // A page that is hidden would pass the focus to the lesson's buttons, and Space would then press one.
        if (m_panel->isAncestorOf(focusWidget())) {
            setFocus();
        }
        m_panel->showPage(page);
    });
    connect(m_lessons, &LessonBar::hidesPanelChanged, this, &MainWindow::followPresentation);
    connect(&m_openController, &OpenController::recentFilesChanged, this, &MainWindow::recentFilesChanged);
    connect(&session, &Session::changed, this, &MainWindow::followPresentation);
    connect(&session, &Session::changed, this, &MainWindow::followTheme);
    connect(&session, &Session::volumeChanged, this, [this] {
        // Qt reads "[*]" as a placeholder, unless it is doubled.
        setWindowTitle(QString::fromStdString(m_session.volume().name).replace("[*]", "[*][*]") + " – Raysum");
    });
}

void MainWindow::followPresentation() {
    const bool presenting = m_session.appearance().presenting;
    if (const bool hidden = presenting || m_lessons->hidesPanel(); m_panel->isHidden() != hidden) {
        m_panel->setHidden(hidden);
    }
    if (std::exchange(m_presents, presenting) != presenting) {
        setWindowState(presenting ? windowState() | Qt::WindowFullScreen : windowState() & ~Qt::WindowFullScreen);
    }
}

void MainWindow::followTheme() {
    if (m_theme != m_session.appearance().theme) {
        if (m_theme) { // One from the command line is for this run only.
            m_preferences.theme = m_session.appearance().theme;
        }
        m_theme = m_session.appearance().theme;
        applyTheme(*m_theme);
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!droppedPaths(*event->mimeData()).isEmpty()) {
        event->acceptProposedAction();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    if (const QStringList paths = droppedPaths(*event->mimeData()); !paths.isEmpty()) {
        m_openController.drop(paths, mapToGlobal(event->position().toPoint()));
        event->acceptProposedAction();
    }
}

void MainWindow::keyPressEvent(QKeyEvent* event) {
    const QKeyCombination keys(event->modifiers() & ~Qt::KeypadModifier, static_cast<Qt::Key>(event->key()));
    event->setAccepted(useSpareKey(*menuBar(), keys));
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (m_session.isExporting()) {
        m_session.report(Severity::Note, tr("The window closes when the export is done"));
        connect(&m_session, &Session::workChanged, this, &QWidget::close,
                static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection));
        event->ignore();
        return;
    }
    if (m_session.hasUnsavedVolume() && !mayDiscardVolume(*this)) {
        event->ignore();
        return;
    }
    m_session.cancel();
    if (!m_session.appearance().presenting) {
        m_preferences.geometry = saveGeometry();
    }
    m_views->saveLayout(m_preferences);
    event->accept();
}

} // namespace raysum
