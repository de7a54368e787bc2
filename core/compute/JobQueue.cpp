#include "core/compute/JobQueue.h"

#include <algorithm>

namespace raysum {

JobQueue::JobQueue(std::chrono::milliseconds grace) : m_grace(grace), m_thread([this] { serve(); }) {}

JobQueue::~JobQueue() {
    {
        const std::scoped_lock lock(m_mutex);
        m_stopping = true;
    }
    m_wake.notify_one();
    m_thread.join();
}

void JobQueue::submit(int channel, Priority priority, Job job) {
    const std::scoped_lock lock(m_mutex);
    // A replacement keeps its place in the queue, or a drag in one view would push that view back for ever.
    if (const auto waiting = findWaiting(channel); waiting != m_waiting.end()) {
        *waiting = {channel, priority, std::move(job)};
    } else {
        m_waiting.push_back({channel, priority, std::move(job)});
    }
    m_wake.notify_one();
}

void JobQueue::cancel(int channel) {
    const std::scoped_lock lock(m_mutex);
    if (const auto waiting = findWaiting(channel); waiting != m_waiting.end()) {
        m_waiting.erase(waiting);
    }
    for (Running& running : m_running) {
        running.cancelled = running.cancelled || running.channel == channel;
    }
}

void JobQueue::serve() {
    std::unique_lock lock(m_mutex);
    while (true) {
        m_wake.wait(lock, [this] { return m_stopping || !m_waiting.empty(); });
        if (m_stopping) {
            return;
        }
        Waiting next = std::move(m_waiting.front());
        m_waiting.pop_front();
        run(std::move(next), lock);
    }
}

void JobQueue::run(Waiting next, std::unique_lock<std::mutex>& lock) {
    m_running.push_back({next.channel, Clock::now()});
    lock.unlock();
    try {
        next.job([this, priority = next.priority](double /*fractionDone*/) { betweenChunks(priority); });
    } catch (const Cancelled&) { // NOLINT(bugprone-empty-catch): whoever cancelled it knows
    }
    next.job = nullptr; // Freeing what it holds can be slow, so not under the lock.
    lock.lock();
    m_running.pop_back();
}

void JobQueue::betweenChunks(Priority priority) {
    std::unique_lock lock(m_mutex);
    throwIfCancelled();
    if (priority == Priority::Interactive) {
        return;
    }
    // Only as many as wait now, so that a long drag cannot starve the background job.
    for (auto turns = m_waiting.size(); turns > 0; --turns) {
        const auto urgent = std::ranges::find(m_waiting, Priority::Interactive, &Waiting::priority);
        if (urgent == m_waiting.end()) {
            break;
        }
        Waiting next = std::move(*urgent);
        m_waiting.erase(urgent);
        run(std::move(next), lock);
        throwIfCancelled();
    }
}

void JobQueue::throwIfCancelled() const {
    const Running& running = m_running.back();
    const bool replaced = std::ranges::find(m_waiting, running.channel, &Waiting::channel) != m_waiting.end();
    if (m_stopping || running.cancelled || (replaced && Clock::now() - running.start >= m_grace)) {
        throw Cancelled();
    }
}

std::deque<JobQueue::Waiting>::iterator JobQueue::findWaiting(int channel) {
    return std::ranges::find(m_waiting, channel, &Waiting::channel);
}

} // namespace raysum
