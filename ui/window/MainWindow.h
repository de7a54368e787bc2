#pragma once

#include "ui/model/SweepPlayer.h"
#include "ui/window/ViewGrid.h"

#include <QMainWindow>

namespace raysum {

/// Assembles the views, the panels and the menus around a session, which must outlive it.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Session& session);

    [[nodiscard]] ViewGrid& views() const { return *m_views; }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void followTheme();

    Session& m_session;
    SweepPlayer m_player;
    std::optional<Theme> m_theme;
    ViewGrid* m_views = nullptr;
};

} // namespace raysum
