#include "core/phantoms/Phantoms.h"
#include "ui/widgets/Controls.h"
#include "ui/window/ExportController.h"
#include "ui/window/Theme.h"
#include "ui/window/menus/Menus.h"

#include <QDir>
#include <QMenuBar>

namespace raysum {
namespace {

/// Menus read '&' and tabs as markup.
QString plainMenuText(QString text) {
    return text.replace('&', "&&").replace('\t', ' ');
}

void addRecentFiles(QMenu& file, MainWindow& window) {
    QMenu* recent = file.addMenu(QObject::tr("Open &Recent"));
    recent->setObjectName("recentFiles");
    QObject::connect(recent, &QMenu::aboutToShow, &window, [recent, &window] {
        recent->clear();
        QStringList& paths = window.preferences().recentFiles;
        for (const QString& path : std::as_const(paths)) {
            const QString shown =
                recent->fontMetrics().elidedText(QDir::toNativeSeparators(path), Qt::ElideMiddle, 520);
            recent->addAction(plainMenuText(shown), &window, [&window, path] { window.openController().open(path); });
        }
        recent->addSeparator();
        recent
            ->addAction(QObject::tr("Clear List"), &window,
                        [&window, &paths] {
                            paths.clear();
                            emit window.recentFilesChanged();
                        })
            ->setEnabled(!paths.isEmpty());
    });
}

QAction* addOpening(QMenu& file, MainWindow& window) {
    OpenController& openController = window.openController();
    QAction* open = file.addAction(themedIcon("open"), QObject::tr("&Open…"), QKeySequence::Open, &openController,
                                   &OpenController::askForFile);
    file.addAction(QObject::tr("Open &Folder…"), QKeySequence("Ctrl+Shift+O"), &openController,
                   &OpenController::askForFolder);
    file.addAction(QObject::tr("Open Pro&jections…"), QKeySequence("Ctrl+Shift+P"), &openController,
                   [&openController] { openController.askForProjections(false); });
    addRecentFiles(file, window);
    QMenu* phantomMenu = file.addMenu(QObject::tr("Open &Phantom"));
    for (const PhantomInfo& phantom : phantoms()) {
        phantomMenu->addAction(QString::fromUtf8(phantom.title), &openController, [&openController, phantom] {
            openController.open("phantom:" + QString::fromUtf8(phantom.name));
        });
    }
    phantomMenu->addSeparator();
    phantomMenu->addAction(QObject::tr("Simulated Scan of the Head"), &window, [&window] {
        window.session().open(
            {.source = {.path = "phantom:head"}, .measured = {.isProjections = true, .stripeCount = 5}});
    });
    return open;
}

/// A submenu with an entry for each image view. The keys go to the active view's.
QMenu* addForEachImageView(const MenuBuilder& file, const QString& title, const QString& ending,
                           const QKeySequence& keys, const std::function<void(ViewName)>& run) {
    const MenuBuilder each = file.submenu(title);
    Session& session = file.session;
    each.add(QObject::tr("Active View") + ending, keys, [&session, run] { run(session.activeImageView()); });
    each.menu->addSeparator();
    for (const ViewName view : imageViews) {
        each.add(viewTitle(view) + ending, {}, [=] { run(view); });
    }
    return each.menu;
}

QToolButton* cornerButton(const char* id, QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setObjectName(id);
    button->setAccessibleName(action->iconText());
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setAutoRaise(true);
    return button;
}

} // namespace

void addFileMenu(MainWindow& window) {
    const MenuBuilder file{window.menuBar()->addMenu(QObject::tr("&File")), window.session()};
    auto* exporter = new ExportController(window);
    QAction* open = addOpening(*file.menu, window);
    QAction* series =
        file.add(QObject::tr("Choose Series or &Dataset…"), {}, [&window] { window.openController().askForSeries(); });
    QObject::connect(&file.session, &Session::volumeChanged, series,
                     [=] { series->setEnabled(file.session.document().report().seriesCount > 1); });
    const MenuBuilder ofVolume = file.needing(Needs::Volume);
    ofVolume.add(QObject::tr("&Add Layer…"), QKeySequence("Ctrl+Shift+A"),
                 [&window] { window.openController().askForLayers(); });
    ofVolume.add(QObject::tr("Add Folder as &Layer…"), {}, [&window] { window.openController().askForLayerFolder(); });
    file.add(QObject::tr("Save &View…"), QKeySequence("Ctrl+Shift+S"), [=] { exporter->askToSaveView(); });
    file.menu->addSeparator();
    QAction* screenshot =
        file.add(QObject::tr("&Screenshot…"), QKeySequence::Save, [=] { exporter->askForScreenshot(); });
    file.add(QObject::tr("&Movie…"), QKeySequence("Ctrl+M"), [=] { exporter->askForMovie(); });
    file.add(QObject::tr("Cop&y Screenshot of Active View"), QKeySequence::Copy, [=] { exporter->copyScreenshot(); });
    QMenu* values = addForEachImageView(file, QObject::tr("&Export Values"), "…", QKeySequence("Ctrl+E"),
                                        [=](ViewName view) { exporter->askToExportValues(view); });
    bool& upright = window.preferences().exportsUpright;
    MenuBuilder{values, window.session()}
        .add(
            QObject::tr("As They Lie on &Screen"), {}, [&upright] { upright = !upright; },
            [&upright] { return upright; })
        ->setObjectName("exportUpright");
    values->addSeparator();
    const MenuBuilder inWorld{values, window.session(), Needs::Volume};
    inWorld.add(QObject::tr("&Volume…"), {}, [=] { exporter->askToExportVolume(); });
    inWorld.add(QObject::tr("Projection as Vo&lume…"), {}, [=] { exporter->askToExportProjectionInWorld(); });
    inWorld.add(QObject::tr("View &Geometry…"), {}, [=] { exporter->askToExportViewGeometry(); });
    addForEachImageView(file, QObject::tr("Copy as &Command"), {}, QKeySequence("Ctrl+Shift+C"),
                        [=](ViewName view) { exporter->copyValuesCommand(view); });
    file.menu->addSeparator();
    file.menu->addAction(QObject::tr("&Quit"), QKeySequence("Ctrl+Q"), &window, &QWidget::close);

    screenshot->setIcon(themedIcon("screenshot"));
    values->setIcon(themedIcon("export"));
    open->setToolTip(QObject::tr("Open a volume or a saved view (Ctrl+O)"));
    screenshot->setToolTip(QObject::tr("Save or copy a screenshot, at any size (Ctrl+S)"));
    values->menuAction()->setToolTip(QObject::tr("Save an image's values"));
    open->setIconText(QObject::tr("Open"));
    screenshot->setIconText(QObject::tr("Screenshot"));
    QToolButton* exportButton = cornerButton("exportValues", values->menuAction());
    exportButton->setPopupMode(QToolButton::InstantPopup);

    auto* corner = new QWidget;
    corner->setLayout(rowOf({cornerButton("open", open), cornerButton("screenshot", screenshot), exportButton}));
    corner->layout()->setContentsMargins(0, 0, 6, 0);
    window.menuBar()->setCornerWidget(corner);
}

} // namespace raysum
