#include "core/compute/JobQueue.h"

#include <tbb/task_arena.h>

#include <algorithm>

namespace raysum {
namespace {

thread_local Priority priorityOfThread = Priority::Interactive;

} // namespace

Priority currentPriority() {
    return priorityOfThread;
}

JobQueue::JobQueue(Priority priority, std::chrono::milliseconds grace) : m_priority(priority), m_grace(grace) {}

JobQueue::~JobQueue() {
    {
        const std::scoped_lock lock(m_mutex);
        m_stopping = true;
    }
    m_wake.notify_one();
    if (m_thread.joinable()) {
        m_thread.join();
    }
}

void JobQueue::submit(int key, Job job) {
    const std::scoped_lock lock(m_mutex);
    if (!m_thread.joinable()) {
        m_thread = std::thread([this] {
            using Arena = tbb::task_arena;
            priorityOfThread = m_priority;
            Arena(Arena::automatic, 1, m_priority == Priority::Batch ? Arena::priority::low : Arena::priority::normal)
                .execute([this] { serve(); });
        });
    }
    // A replacement keeps its place in the queue, or a drag in one view would push that view back for ever.
    if (const auto waiting = findWaiting(key); waiting != m_waiting.end()) {
        waiting->job = std::move(job);
    } else {
        m_waiting.push_back({key, std::move(job)});
    }
    m_wake.notify_one();
}

void JobQueue::cancel(int key) {
    const std::scoped_lock lock(m_mutex);
    if (const auto waiting = findWaiting(key); waiting != m_waiting.end()) {
        m_waiting.erase(waiting);
    }
    if (m_running && m_running->key == key) {
        m_running->cancelled = true;
    }
}

void JobQueue::serve() {
    std::unique_lock lock(m_mutex);
    while (true) {
        m_wake.wait(lock, [this] { return m_stopping || !m_waiting.empty(); });
        if (m_stopping) {
            return;
        }
        Job job = std::move(m_waiting.front().job);
        m_running = {m_waiting.front().key, Clock::now()};
        m_waiting.pop_front();
        lock.unlock();
        try {
            job([this](double /*fractionDone*/) { throwIfCancelled(); });
        } catch (const Cancelled&) { // NOLINT(bugprone-empty-catch): whoever cancelled it knows
        }
        job = nullptr; // Freeing what it holds can be slow, so not under the lock.
        lock.lock();
        m_running.reset();
    }
}

void JobQueue::throwIfCancelled() {
    const std::scoped_lock lock(m_mutex);
    const bool replaced = findWaiting(m_running->key) != m_waiting.end();
    if (m_stopping || m_running->cancelled || (replaced && Clock::now() - m_running->start >= m_grace)) {
        throw Cancelled();
    }
}

std::deque<JobQueue::Waiting>::iterator JobQueue::findWaiting(int key) {
    return std::ranges::find(m_waiting, key, &Waiting::key);
}

} // namespace raysum
