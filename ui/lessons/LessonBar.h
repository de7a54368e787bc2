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

    /// With no lesson open, it starts the first.
    void step(int by) { start(m_index ? *m_index + by : 0); }

signals:
    void pageWanted(const QString& page);

private:
    void followVolume();
    void end();

    Session& m_session;
    std::vector<Lesson> m_lessons = readLessons();
    std::optional<int> m_index;
    bool m_opening = false;
    QLabel* m_title;
    QLabel* m_text;
    QTimer m_demo;
};

} // namespace raysum
