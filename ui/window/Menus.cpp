#include "ui/window/Menus.h"

#include "core/Error.h"
#include "core/phantoms/Phantoms.h"
#include "io/LoadVolume.h"
#include "ui/picture/SaveImage.h"
#include "ui/window/Appearance.h"
#include "ui/window/Screenshot.h"

#include <QFileDialog>
#include <QMenuBar>

namespace raysum {
namespace {

void openFile(MainWindow& window, Session& session) {
    QStringList patterns;
    for (const std::string& pattern : volumeFilePatterns()) {
        patterns << QString::fromStdString(pattern);
    }
    const QString path =
        QFileDialog::getOpenFileName(&window, MainWindow::tr("Open a Volume"), {},
                                     MainWindow::tr("Volumes (%1);;All files (*)").arg(patterns.join(' ')));
    if (!path.isEmpty()) {
        session.open(path);
    }
}

void saveScreenshot(MainWindow& window, Session& session) {
    QFileDialog dialog(&window, MainWindow::tr("Save Screenshot"), "raysum.png", MainWindow::tr("PNG (*.png)"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("png");
    if (dialog.exec() != QDialog::Accepted) {
        return;
    }
    const QString path = dialog.selectedFiles().front();
    try {
        const QImage image = renderWindow(window, window.size() * window.devicePixelRatio());
        session.runFileJob(MainWindow::tr("Saving the screenshot"), [&session, image, path](const Progress&) {
            saveImage(path.toStdString(), image);
            return [&session, path] { session.report(Severity::Note, MainWindow::tr("Saved %1").arg(path)); };
        });
    } catch (const Error& error) {
        session.report(Severity::Error, QString::fromUtf8(error.what()));
    }
}

} // namespace

void addMenus(MainWindow& window, Session& session) {
    QMenu* file = window.menuBar()->addMenu(MainWindow::tr("&File"));
    file->addAction(themedIcon("open"), MainWindow::tr("&Open…"), QKeySequence::Open, &window,
                    [&] { openFile(window, session); });
    file->addAction(MainWindow::tr("Open &Folder…"), QKeySequence("Ctrl+Shift+O"), &window, [&] {
        if (const QString path = QFileDialog::getExistingDirectory(&window); !path.isEmpty()) {
            session.open(path);
        }
    });
    QMenu* phantomMenu = file->addMenu(MainWindow::tr("Open &Phantom"));
    for (const PhantomInfo& phantom : phantoms()) {
        phantomMenu->addAction(QString::fromUtf8(phantom.title), &window,
                               [&session, phantom] { session.open("phantom:" + QString::fromUtf8(phantom.name)); });
    }
    file->addSeparator();
    file->addAction(themedIcon("screenshot"), MainWindow::tr("Save &Screenshot…"), QKeySequence::Save, &window,
                    [&] { saveScreenshot(window, session); });
    file->addSeparator();
    file->addAction(MainWindow::tr("&Quit"), QKeySequence("Ctrl+Q"), &window, &QWidget::close);
}

} // namespace raysum
