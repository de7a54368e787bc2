#pragma once

#include "ui/model/Session.h"

#include <QPointF>
#include <QUndoStack>

class QWheelEvent;

namespace raysum {

/// Keeps a step for all that one click, drag, key or run of the wheel does to a session. A step is the snapshot before
/// and the one after, so it covers whatever a ViewerState holds. What follows by itself, such as a volume that has been
/// read or the frames of a sweep, belongs to the newest step.
class UndoHistory : public QObject {
public:
    explicit UndoHistory(Session& session);

    [[nodiscard]] QUndoStack& stack() { return m_stack; }

protected:
    /// Watches the application's input, to tell where a step ends.
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    class Step;

    void record(bool isEdit);
    void goTo(const SessionSnapshot& snapshot);
    [[nodiscard]] bool continuesWheelRun(const QWheelEvent& wheel);

    Session& m_session;
    QUndoStack m_stack;
    SessionSnapshot m_current;
    bool m_stepIsOpen = false; ///< No new input has come since the newest step began.
    bool m_isRestoring = false;
    bool m_wasRestored = false; ///< Steps then stay as they are, also if their source cannot be read now.
    bool m_plays = false;
    bool m_awaitsFirstFrame = false;
    std::optional<std::pair<QPointF, Qt::KeyboardModifiers>> m_wheelRun;
};

} // namespace raysum
