#pragma once

#include "core/compute/Progress.h"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <ostream>
#include <thread>

namespace raysum {

/// Such as "Reading [########            ]  40%  12 s left".
std::string progressText(std::string_view title, double fractionDone, std::chrono::duration<double> elapsed);

/// Shows the current step of a command on a terminal, once the command has taken a second. A thread of its own draws
/// it, so it also appears while a step reports nothing.
class ProgressBar {
public:
    /// With a null `terminal` it shows nothing.
    explicit ProgressBar(std::ostream* terminal);
    ~ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    /// Starts a step, unless it has the title of the current one.
    [[nodiscard]] Progress step(std::string_view title);

    /// Runs `print` with the bar's line empty. The bar then returns below what was printed.
    void interrupt(const std::function<void()>& print);

private:
    using Clock = std::chrono::steady_clock;

    void draw(const std::stop_token& stop);
    void erase();

    std::ostream* m_terminal;
    std::mutex m_mutex;
    std::string m_title;
    double m_fractionDone = 0;
    Clock::time_point m_stepStart;
    bool m_isShown = false;
    std::jthread m_thread;
};

} // namespace raysum
