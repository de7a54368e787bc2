#include "core/phantoms/Phantoms.h"
#include "ui/model/MeasuredActions.h"
#include "ui/window/ExportController.h"
#include "ui/window/menus/Menus.h"

#include <QMenuBar>

namespace raysum {

void addScanMenu(MainWindow& window) {
    Session& session = window.session();
    const MenuBuilder scan{window.menuBar()->addMenu(QObject::tr("&Scan")), session, Needs::Scan};
    auto* exporter = window.findChild<ExportController*>();

    scan.add(QObject::tr("&Find the Axis"), {}, [&session] { edit::findAxis(session); });
    const auto move = [&](const QString& text, const QKeySequence& keys, double columns) {
        scan.addWithSpareKey(text, keys, [&session, columns] {
            edit::setAxisColumn(session, session.scan().detector.axisColumn() + columns);
        });
    };
    move(QObject::tr("Axis Right by 0.1"), Qt::CTRL | Qt::Key_Right, 0.1);
    move(QObject::tr("Axis Left by 0.1"), Qt::CTRL | Qt::Key_Left, -0.1);
    QAction* files = scan.add(QObject::tr("Flats, Darks and &Angles…"), {},
                              [&window] { window.openController().askForProjections(true); });
    scan.menu->addSeparator();
    scan.add(QObject::tr("&Reconstruct Volume"), QKeySequence("Ctrl+R"),
             [&session] { edit::reconstructScan(session); });
    scan.add(QObject::tr("Reconstruct &to File…"), {}, [exporter] { exporter->askToReconstructToFile(); });
    scan.needing(Needs::ScanOrItsVolume).add(QObject::tr("&Copy the Volume's Command"), {}, [exporter] {
        exporter->copyReconstructCommand();
    });
    scan.menu->addSeparator();
    scan.needing(Needs::VolumeOfScan).add(QObject::tr("&Back to the Scan"), QKeySequence("Ctrl+B"), [&session] {
        edit::returnToScan(session);
    });
    scan.add(QObject::tr("Open the &Pictures as a Volume"), {}, [&session] { edit::openScanAsVolume(session); });

    QAction* entry = scan.menu->menuAction();
    entry->setVisible(false);
    QObject::connect(&session, &Session::volumeChanged, entry, [entry, files, &session] {
        entry->setVisible(session.showsScan() || session.reconstructedFrom());
        files->setEnabled(session.showsScan() && !isPhantom(session.state().source.path));
    });
}

} // namespace raysum
