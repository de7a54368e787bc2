#pragma once

#include "core/compute/JobQueue.h"

#include <QElapsedTimer>
#include <QObject>

#include <atomic>
#include <map>
#include <memory>

namespace raysum {

/// An interactive and a batch queue, whose results arrive on the GUI thread. Jobs are numbered, and a cancelled one's
/// result is dropped.
class JobRunner : public QObject {
    Q_OBJECT

public:
    /// Runs on the GUI thread.
    using Completion = std::function<void()>;
    /// Runs on a queue's thread. What it throws is reported through failed().
    using Work = std::function<Completion(const Progress&)>;

    struct Activity {
        QString title;
        double fractionDone = 0;
        qint64 elapsedMs = 0;
    };

    /// A key keeps to one priority.
    void submit(int key, Priority priority, const QString& title, Work work);
    void cancel(int key);
    void cancelAll();

    /// Whether the key's newest job has yet to deliver.
    [[nodiscard]] bool isPending(int key) const;
    [[nodiscard]] bool isIdle() const;

    /// Of the jobs that have started and not delivered, the one that started first.
    [[nodiscard]] std::optional<Activity> activity() const;

signals:
    void submitted();
    void finished();
    void failed(int key, const QString& message, const std::exception_ptr& cause);

private:
    struct Started {
        QString title;
        QElapsedTimer timer;
        std::shared_ptr<std::atomic<double>> fractionDone;
    };

    struct KeyState {
        std::uint64_t newest = 0;
        std::uint64_t settled = 0; ///< Jobs up to this number have delivered, or are not wanted.
        std::optional<Started> started;
    };

    void post(int key, std::uint64_t number, std::function<void(KeyState&)> action);

    std::map<int, KeyState> m_states;
    // Last, so that their threads end before the rest goes.
    JobQueue m_interactive{Priority::Interactive};
    JobQueue m_batch{Priority::Batch};
};

} // namespace raysum
