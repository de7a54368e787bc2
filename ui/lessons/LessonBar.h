#pragma once

#include "ui/lessons/Lessons.h"
#include "ui/model/Session.h"

#include <QFrame>
#include <QTimer>

class QHBoxLayout;
class QLabel;
class QToolButton;

namespace raysum {

/// Sets a lesson's scene, and shows its text and its controls above the views. In a demo it goes on to the next one by
/// itself.
class LessonBar : public QFrame {
    Q_OBJECT

public:
    explicit LessonBar(Session& session);

    [[nodiscard]] const std::vector<Lesson>& lessons() const { return m_lessons; }

    /// The index wraps round.
    void start(int index);

    /// Does nothing outside the lessons.
    void step(int by);

    /// A lesson has its own controls, so the side panel shows only when it is asked for.
    [[nodiscard]] bool hidesPanel() const { return m_index && !m_showsPanel; }

signals:
    void pageWanted(const QString& page);
    void openChanged(bool isOpen);
    void hidesPanelChanged();

private:
    void followSnapshot();
    void followVolume();
    void followPresentation();
    void end();

    Session& m_session;
    std::vector<Lesson> m_lessons = readLessons();
    std::optional<int> m_index;
    SessionSnapshot m_work; ///< The last one outside the lessons.
    bool m_opening = false;
    QLabel* m_title;
    QLabel* m_text;
    QHBoxLayout* m_controlsRow;
    QWidget* m_controls = nullptr;
    QToolButton* m_panelButton = nullptr;
    bool m_showsPanel = false;
    QTimer m_demo;
};

} // namespace raysum
