#pragma once

#include "core/compute/Progress.h"

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>

namespace raysum {

/// Batch work gets the cores and the GPU as far as interactive work leaves them idle.
enum class Priority : std::uint8_t { Interactive, Batch };

/// That of the queue whose thread this is. Interactive on any other thread.
Priority currentPriority();

/// One thread that runs jobs in order, each to its end or its cancellation. Of those with one key the newest wins: it
/// replaces one that waits, and cancels one that has run for longer than the grace time. Shorter ones finish, so that a
/// continuous drag still shows frames.
class JobQueue {
public:
    /// May throw Cancelled, and nothing else.
    using Job = std::function<void(const Progress&)>;

    explicit JobQueue(Priority priority, std::chrono::milliseconds grace = std::chrono::milliseconds(400));
    ~JobQueue();
    JobQueue(const JobQueue&) = delete;
    JobQueue& operator=(const JobQueue&) = delete;

    void submit(int key, Job job);

    /// Drops the key's waiting job, and ends its running one at the next chunk.
    void cancel(int key);

private:
    using Clock = std::chrono::steady_clock;

    struct Waiting {
        int key;
        Job job;
    };

    struct Running {
        int key;
        Clock::time_point start;
        bool cancelled = false;
    };

    void serve();
    void throwIfCancelled();
    std::deque<Waiting>::iterator findWaiting(int key);

    Priority m_priority;
    std::chrono::milliseconds m_grace;
    std::mutex m_mutex;
    std::condition_variable m_wake;
    std::deque<Waiting> m_waiting;
    std::optional<Running> m_running;
    bool m_stopping = false;
    std::thread m_thread; ///< Started by the first job.
};

} // namespace raysum
