#pragma once

#include "ui/model/Playback.h"
#include "ui/model/TimePlayer.h"
#include "ui/window/OpenController.h"
#include "ui/window/UndoHistory.h"
#include "ui/window/ViewGrid.h"

#include <QMainWindow>

namespace raysum {

class LessonBar;
class SidePanel;

/// Assembles the views, the panels and the menus around a session, which must outlive it.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Session& session, Preferences preferences = {});

    [[nodiscard]] Session& session() const { return m_session; }
    [[nodiscard]] ViewGrid& views() const { return *m_views; }
    [[nodiscard]] LessonBar& lessons() const { return *m_lessons; }
    [[nodiscard]] OpenController& openController() { return m_openController; }
    [[nodiscard]] QUndoStack& undoStack() { return m_history.stack(); }

    /// The layout in it is brought up to date when the window closes.
    [[nodiscard]] Preferences& preferences() { return m_preferences; }

signals:
    /// The preferences are worth saving now, and not only when the window closes.
    void recentFilesChanged();

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void followTheme();
    void followPresentation();

    Session& m_session;
    Preferences m_preferences;
    OpenController m_openController;
    UndoHistory m_history;
    Playback m_playback;
    TimePlayer m_timePlayer;
    std::optional<Theme> m_theme;
    bool m_presents = false;
    ViewGrid* m_views = nullptr;
    LessonBar* m_lessons = nullptr;
    SidePanel* m_panel = nullptr;
};

} // namespace raysum
