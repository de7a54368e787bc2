#pragma once

#include <QTimer>

#include <chrono>
#include <functional>

namespace raysum {

/// Keeps a readout from being redrawn faster than it can be read. A repainted widget makes Qt copy the whole window,
/// which a drag cannot afford for every frame.
class Throttle : public QObject {
    Q_OBJECT

public:
    /// All pauses end at multiples of one period, so that the readouts are redrawn in the same frame. None is shorter
    /// than half of it.
    static constexpr std::chrono::milliseconds pauseAt(std::chrono::milliseconds now) {
        constexpr std::chrono::milliseconds period(60);
        return period + period / 2 - (now + period / 2) % period;
    }

    explicit Throttle(QObject* parent) : QObject(parent) {
        m_pause.setTimerType(Qt::PreciseTimer);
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
            const auto now = std::chrono::steady_clock::now().time_since_epoch();
            m_pause.start(pauseAt(std::chrono::floor<std::chrono::milliseconds>(now)));
            std::exchange(m_waiting, {})();
        }
    }

    [[nodiscard]] bool isWaiting() const { return m_waiting != nullptr; }

private:
    QTimer m_pause;
    std::function<void()> m_waiting;
};

} // namespace raysum
