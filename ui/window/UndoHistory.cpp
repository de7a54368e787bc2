#include "ui/window/UndoHistory.h"

#include <QCoreApplication>
#include <QKeyEvent>
#include <QScopedValueRollback>
#include <QWheelEvent>

#include <utility>

namespace raysum {
namespace {

/// A key that is held down goes on with its step, and a modifier may be pressed during a drag.
bool beginsStep(const QKeyEvent& press) {
    const int key = press.key();
    return !press.isAutoRepeat() && key != Qt::Key_Shift && key != Qt::Key_Control && key != Qt::Key_Alt &&
           key != Qt::Key_Meta;
}

} // namespace

class UndoHistory::Step : public QUndoCommand {
public:
    Step(UndoHistory& history, SessionSnapshot before, SessionSnapshot after, bool joinsLast)
        : m_history(history), m_before(std::move(before)), m_after(std::move(after)), m_joinsLast(joinsLast) {}

    void undo() override { m_history.goTo(m_before); }

    void redo() override {
        if (!std::exchange(m_isNew, false)) { // The stack runs what is pushed, and this has been done already.
            m_history.goTo(m_after);
        }
    }

    [[nodiscard]] int id() const override { return 0; }

    bool mergeWith(const QUndoCommand* other) override {
        const auto& later = static_cast<const Step&>(*other);
        if (later.m_joinsLast) {
            m_after = later.m_after;
            setObsolete(m_after.state == m_before.state && !m_history.m_plays); // A sweep passes its start.
        }
        return later.m_joinsLast;
    }

private:
    UndoHistory& m_history;
    SessionSnapshot m_before;
    SessionSnapshot m_after;
    bool m_joinsLast;
    bool m_isNew = true;
};

UndoHistory::UndoHistory(Session& session) : m_session(session), m_current(session.snapshot()) {
    connect(&session, &Session::edited, this, [this] { record(!m_isRestoring); });
    connect(&session, &Session::changed, this, [this] { record(false); });
    connect(&session, &Session::openFailed, this, [this] { record(false); });
    QCoreApplication::instance()->installEventFilter(this);
}

void UndoHistory::record(bool isEdit) {
    if (m_session.isRecording()) { // A movie puts the state back when it ends.
        return;
    }
    const bool played = std::exchange(m_plays, m_session.isPlaying() || m_session.isPlayingTime());
    m_awaitsFirstFrame = m_plays && (m_awaitsFirstFrame || !played);
    SessionSnapshot now = m_session.snapshot();
    if (now == m_current) {
        return;
    }
    SessionSnapshot before = std::exchange(m_current, std::move(now));
    isEdit = std::exchange(m_awaitsFirstFrame, false) || isEdit;
    const int count = m_stack.index();
    if (!m_session.hasVolume() || (!isEdit && (m_wasRestored || count == 0))) {
        return;
    }
    const bool joinsLast = !isEdit || m_stepIsOpen;
    m_stack.push(new Step(*this, std::move(before), m_current, joinsLast));
    m_stepIsOpen = (isEdit || m_stepIsOpen) && m_stack.index() >= count; // A step that came to nothing has gone.
    m_wasRestored = false;
}

void UndoHistory::goTo(const SessionSnapshot& snapshot) {
    const QScopedValueRollback restoring(m_isRestoring, true);
    m_wasRestored = true;
    m_stepIsOpen = false;
    m_awaitsFirstFrame = false;
    m_session.restore(snapshot);
}

bool UndoHistory::eventFilter(QObject* watched, QEvent* event) {
    // A window gets each event before its widget does, and also a press for the second half of a double-click.
    if (watched->isWindowType()) {
        return false;
    }
    const QEvent::Type type = event->type();
    if (type == QEvent::Wheel) {
        m_stepIsOpen = continuesWheelRun(*static_cast<QWheelEvent*>(event)) && m_stepIsOpen;
    } else if (type == QEvent::MouseButtonPress || type == QEvent::Shortcut || type == QEvent::Drop ||
               ((type == QEvent::KeyPress || type == QEvent::ShortcutOverride) &&
                beginsStep(*static_cast<QKeyEvent*>(event)))) {
        m_stepIsOpen = false;
        m_wheelRun.reset();
    }
    return false;
}

bool UndoHistory::continuesWheelRun(const QWheelEvent& wheel) {
    constexpr double mostDriftPixels = 24;
    const auto last = std::exchange(m_wheelRun, std::pair(wheel.globalPosition(), wheel.modifiers()));
    return last && last->second == wheel.modifiers() &&
           (last->first - wheel.globalPosition()).manhattanLength() <= mostDriftPixels;
}

} // namespace raysum
