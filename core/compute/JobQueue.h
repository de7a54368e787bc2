#pragma once

#include "core/compute/Progress.h"

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

namespace raysum {

/// A background job lets waiting interactive ones run between its chunks.
enum class Priority : std::uint8_t { Interactive, Background };

/// One thread that runs jobs in order. In each channel the newest job wins: it replaces one that waits, and cancels one
/// that has run for longer than the grace time. Shorter ones finish, so that a continuous drag still shows frames.
class JobQueue {
public:
    /// May throw Cancelled, and nothing else.
    using Job = std::function<void(const Progress&)>;

    explicit JobQueue(std::chrono::milliseconds grace = std::chrono::milliseconds(400));
    ~JobQueue();
    JobQueue(const JobQueue&) = delete;
    JobQueue& operator=(const JobQueue&) = delete;

    void submit(int channel, Priority priority, Job job);

    /// Drops the channel's waiting job, and ends its running one at the next chunk.
    void cancel(int channel);

private:
    using Clock = std::chrono::steady_clock;

    struct Waiting {
        int channel;
        Priority priority;
        Job job;
    };

    struct Running {
        int channel;
        Clock::time_point start;
        bool cancelled = false;
    };

    void serve();
    void run(Waiting next, std::unique_lock<std::mutex>& lock);
    void betweenChunks(Priority priority);
    void throwIfCancelled() const;
    std::deque<Waiting>::iterator findWaiting(int channel);

    std::chrono::milliseconds m_grace;
    std::mutex m_mutex;
    std::condition_variable m_wake;
    std::deque<Waiting> m_waiting;
    std::vector<Running> m_running; ///< A stack: a background job, and the interactive one that it let in.
    bool m_stopping = false;
    std::thread m_thread;
};

} // namespace raysum
