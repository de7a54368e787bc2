#include "ui/menus/Menus.h"
#include "ui/model/Edits.h"

#include <QMenuBar>

namespace raysum {
namespace {

/// Leaves the innermost thing that there is to leave.
void escape(MainWindow& window) {
    Session& session = window.session();
    const Options before = session.options();
    const bool hadTool = session.tool() != Tool::Pick;
    session.setTool(Tool::Pick);
    edit::clearMarks(session);
    if (!hadTool && session.options() == before) {
        window.setWindowState(window.windowState() & ~Qt::WindowFullScreen);
    }
}

} // namespace

void addToolsMenu(MainWindow& window) {
    Session& session = window.session();
    const MenuBuilder tools{window.menuBar()->addMenu(QObject::tr("&Tools")), session};
    tools.add(
        QObject::tr("&Line Profile"), Qt::Key_L,
        [&session] {
            session.setTool(session.tool() == Tool::Line ? Tool::Pick : Tool::Line);
            session.report(Severity::Note, session.tool() == Tool::Line
                                               ? QObject::tr("Drag in a picture to draw a line. Esc ends this.")
                                               : QString());
        },
        [&session] { return session.tool() == Tool::Line; });
    tools.addWithSpareKey(QObject::tr("&Clear Marks"), Qt::Key_Escape, [&window] { escape(window); });
}

} // namespace raysum
