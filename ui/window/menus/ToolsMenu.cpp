#include "ui/display/Formatting.h"
#include "ui/model/DrawingActions.h"
#include "ui/model/ScanActions.h"
#include "ui/model/SourceActions.h"
#include "ui/model/ViewActions.h"
#include "ui/views/ImageView.h"
#include "ui/window/menus/Menus.h"

#include <QMenuBar>

namespace raysum {
namespace {

/// Ends the tool and clears the marks. Without either, ends the presentation or full screen.
void escape(MainWindow& window) {
    Session& session = window.session();
    const ViewerState before = session.state();
    const bool hadTool = session.tool() != Tool::Pick;
    session.setTool(Tool::Pick);
    edit::clearMarks(session);
    if (!hadTool && session.state() == before) {
        if (session.appearance().presenting) {
            edit::setPresenting(session, false);
        }
        window.setWindowState(window.windowState() & ~Qt::WindowFullScreen);
    }
}

void addRulerDeletion(const MenuBuilder& tools, MainWindow& window) {
    Session& session = tools.session;
    tools.addWithSpareKey(QObject::tr("&Delete Ruler"), Qt::Key_Delete, [&window] {
        if (auto* view = qobject_cast<ImageView*>(&window.views().view(window.session().activeView()))) {
            view->rulers().deleteSelected();
        }
    });
    tools.add(QObject::tr("D&elete All Rulers"), {},
              [&session] { session.change([](ViewerState& state) { state.views.rulers.clear(); }); });
}

void addDrawing(const MenuBuilder& draw) {
    Session& session = draw.session;
    const auto addTool = [&](const QString& text, const QKeySequence& keys, Tool tool) {
        const auto toggle = [&session, tool] {
            if (session.tool() == tool) {
                session.setTool(Tool::Pick);
                return;
            }
            edit::startDrawing(session, tool);
            session.report(Severity::Note,
                           QObject::tr("Drag in the slice. Esc ends this, and Ctrl+Z takes a stroke back."));
        };
        draw.add(text, keys, toggle, [&session, tool] { return session.tool() == tool; });
    };
    addTool(QObject::tr("&Paint"), Qt::Key_D, Tool::Paint);
    addTool(QObject::tr("&Erase"), Qt::SHIFT | Qt::Key_D, Tool::Erase);
    addTool(QObject::tr("&Bead"), {}, Tool::Bead);
    addTool(QObject::tr("&Disc"), {}, Tool::Disc);
    draw.menu->addSeparator();
    draw.add(QObject::tr("&Clear the Drawing"), {},
             [&session] { session.change([](ViewerState& state) { state.source.drawing.clear(); }); });
}

} // namespace

void addToolsMenu(MainWindow& window) {
    Session& session = window.session();
    const MenuBuilder tools{window.menuBar()->addMenu(QObject::tr("&Tools")), session};
    const auto addTool = [&](const QString& text, const QKeySequence& keys, Tool tool, const QString& hint) {
        const auto toggle = [&session, tool, hint] {
            session.setTool(session.tool() == tool ? Tool::Pick : tool);
            session.report(Severity::Note, session.tool() == tool ? hint : QString());
        };
        tools.needing(tool == Tool::Box ? Needs::Volume : Needs::Anything).add(text, keys, toggle, [&session, tool] {
            return session.tool() == tool;
        });
    };
    addTool(QObject::tr("&Line Profile"), Qt::Key_L, Tool::Line,
            QObject::tr("Drag in an image to draw a line. Esc ends this."));
    addTool(QObject::tr("R&uler"), Qt::Key_R, Tool::Ruler,
            QObject::tr("Drag in an image to measure a length. Esc ends this, and keeps the rulers."));
    addTool(QObject::tr("&Angle"), Qt::SHIFT | Qt::Key_R, Tool::Angle,
            QObject::tr("Drag from the vertex along one arm, and then drag the other arm's end. Esc ends this."));
    addTool(QObject::tr("&Box"), Qt::Key_B, Tool::Box,
            QObject::tr("Drag a box in the slice. Tools > Crop to Box reads only that part. Esc ends this."));
    tools.addWithSpareKey(QObject::tr("&Clear Marks"), Qt::Key_Escape, [&window] { escape(window); });
    addRulerDeletion(tools, window);
    const MenuBuilder ofFile = tools.needing(Needs::VolumeInFile);
    addDrawing(ofFile.submenu(QObject::tr("Draw a &Phantom")));
    tools.menu->addSeparator();
    ofFile.add(QObject::tr("C&rop to Box"), QKeySequence("Ctrl+Shift+X"), [&session] { edit::cropToBox(session); });
    const MenuBuilder bins = ofFile.submenu(QObject::tr("B&in"));
    for (const int factor : {1, 2, 3, 4, 8}) {
        bins.add(
            factor == 1 ? QObject::tr("Original") : sizeText({factor, factor, factor}), {},
            [&session, factor] { edit::bin(session, factor); },
            [&session, factor] { return session.state().source.bin == factor; });
    }
    QAction* whole = tools.add(QObject::tr("Open the &Whole Volume"), {}, [&session] { edit::openWhole(session); });
    QObject::connect(&session, &Session::volumeChanged, whole, [whole, &session] {
        whole->setEnabled(session.volume().size() != session.document().report().stored.size);
    });
}

} // namespace raysum
