#include "app/ProgressBar.h"

#include "app/Console.h"
#include "core/Format.h"

#include <algorithm>
#include <cmath>

namespace raysum {

std::string progressText(std::string_view title, double fractionDone, std::chrono::duration<double> elapsed) {
    constexpr int width = 20;
    fractionDone = std::clamp(fractionDone, 0.0, 1.0);
    std::string text =
        formatted("{:.30} [{:{}}] {:3.0f}%", title, std::string(static_cast<int>(fractionDone * width), '#'), width,
                  std::floor(100 * fractionDone));
    if (fractionDone > 0.001) {
        const std::int64_t seconds = std::llround(std::ceil(elapsed.count() * (1 - fractionDone) / fractionDone));
        text += seconds < 120 ? formatted("  {} s left", seconds) : formatted("  {} min left", (seconds + 30) / 60);
    }
    return text;
}

ProgressBar::ProgressBar(std::ostream* terminal) : m_terminal(terminal) {
    if (terminal != nullptr) {
        m_thread = std::jthread(std::bind_front(&ProgressBar::draw, this));
    }
}

ProgressBar::~ProgressBar() {
    m_thread = {};
    erase();
}

Progress ProgressBar::step(std::string_view title) {
    const std::scoped_lock lock(m_mutex);
    if (m_title != title) {
        m_title = title;
        m_fractionDone = 0;
        m_stepStart = Clock::now();
    }
    return [this](double fractionDone) {
        const std::scoped_lock held(m_mutex);
        m_fractionDone = fractionDone;
    };
}

void ProgressBar::interrupt(const std::function<void()>& print) {
    const std::scoped_lock lock(m_mutex);
    erase();
    print();
}

void ProgressBar::draw(const std::stop_token& stop) {
    using namespace std::chrono_literals;
    std::condition_variable_any wake;
    std::unique_lock lock(m_mutex);
    for (auto pause = 1000ms; !wake.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); }); pause = 200ms) {
        if (!m_title.empty()) {
            *m_terminal << '\r' << printable(progressText(m_title, m_fractionDone, Clock::now() - m_stepStart))
                        << "\033[K" << std::flush;
            m_isShown = true;
        }
    }
}

void ProgressBar::erase() {
    if (std::exchange(m_isShown, false)) {
        *m_terminal << "\r\033[K" << std::flush;
    }
}

} // namespace raysum
