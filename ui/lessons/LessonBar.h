#pragma once

#include "ui/lessons/Lessons.h"
#include "ui/model/Session.h"

#include <QFrame>
#include <QTimer>

class QLabel;

namespace raysum {

/// Sets a lesson's scene, and shows its text above the views. In a demo it goes on to the next one by itself.
class LessonBar : public QFrame {
    Q_OBJECT

public:
    explicit LessonBar(Session& session);

    [[nodiscard]] const std::vector<Lesson>& lessons() const { return m_lessons; }

    /// The index wraps round.
    void start(int index);

    /// Does nothing outside the lessons.
    void step(int by);

signals:
    void pageWanted(const QString& page);
    void openChanged(bool isOpen);

private:
    void followSnapshot();
    void followVolume();
    void end();

    Session& m_session;
    std::vector<Lesson> m_lessons = readLessons();
    std::optional<int> m_index;
    SessionSnapshot m_work; ///< The last one outside the lessons.
    bool m_opening = false;
    QLabel* m_title;
    QLabel* m_text;
    QTimer m_demo;
};

} // namespace raysum
