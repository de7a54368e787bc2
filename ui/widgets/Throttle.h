#pragma once

#include <QTimer>

#include <functional>

namespace raysum {

/// Keeps a readout from being redrawn faster than it can be read. A repainted widget makes Qt copy the whole window,
/// which a drag cannot afford for every frame.
class Throttle : public QObject {
    Q_OBJECT

public:
    explicit Throttle(QObject* parent) : QObject(parent) {
        m_pause.setInterval(60);
        m_pause.setSingleShot(true);
        m_pause.callOnTimeout(this, &Throttle::flush);
    }

    /// Runs `show` at once if nothing ran lately, and otherwise after a pause, unless a newer one replaces it.
    void run(std::function<void()> show) {
        m_waiting = std::move(show);
        if (!m_pause.isActive()) {
            flush();
        }
    }

    /// Runs what is waiting now.
    void flush() {
        if (isWaiting()) {
            m_pause.start();
            std::exchange(m_waiting, {})();
        }
    }

    [[nodiscard]] bool isWaiting() const { return m_waiting != nullptr; }

private:
    QTimer m_pause;
    std::function<void()> m_waiting;
};

} // namespace raysum
