#include "core/compute/JobQueue.h"

#include <QTest>

#include <array>
#include <atomic>
#include <semaphore>

using namespace raysum;
using namespace std::chrono_literals;

namespace {

/// A job that reports progress until it is let go.
struct LongJob {
    std::binary_semaphore started{0};
    std::atomic<bool> mayEnd = false;
    std::atomic<bool> finished = false;

    JobQueue::Job job() {
        return [this](const Progress& progress) {
            started.release();
            while (!mayEnd) {
                progress(0.5);
                std::this_thread::sleep_for(1ms);
            }
            progress(1);
            finished = true;
        };
    }
};

/// Whether all jobs that were submitted before have run.
bool drain(JobQueue& queue) {
    const auto done = std::make_shared<std::binary_semaphore>(0);
    queue.submit(99, [done](const Progress&) { done->release(); });
    return done->try_acquire_for(60s);
}

} // namespace

class JobQueueTest : public QObject {
    Q_OBJECT

private slots:
    void newestWaitingJobWins() {
        LongJob blocker;
        std::vector<int> ran;
        JobQueue queue(Priority::Interactive);
        queue.submit(0, blocker.job());
        blocker.started.acquire();
        for (int number = 0; number < 100; ++number) {
            queue.submit(1 + number % 2, [&, number](const Progress&) { ran.push_back(number); });
        }
        blocker.mayEnd = true;
        QVERIFY(drain(queue));
        QCOMPARE(ran, (std::vector{98, 99}));
    }

    void replacedJobFinishesWithinTheGrace() {
        LongJob first;
        JobQueue queue(Priority::Interactive, 1h);
        queue.submit(0, first.job());
        first.started.acquire();
        queue.submit(0, [](const Progress&) {});
        first.mayEnd = true;
        QVERIFY(drain(queue));
        QVERIFY(first.finished);
    }

    void replacedJobIsCancelledAfterTheGrace() {
        LongJob first;
        bool secondRan = false;
        JobQueue queue(Priority::Interactive, 0ms);
        queue.submit(0, first.job());
        first.started.acquire();
        queue.submit(0, [&](const Progress&) { secondRan = true; });
        QVERIFY(drain(queue));
        QVERIFY(!first.finished && secondRan);
    }

    void cancelEndsTheRunningJobAndDropsTheWaitingOne() {
        LongJob first;
        bool secondRan = false;
        JobQueue queue(Priority::Interactive, 1h);
        queue.submit(0, first.job());
        first.started.acquire();
        queue.submit(0, [&](const Progress&) { secondRan = true; });
        queue.cancel(0);
        QVERIFY(drain(queue));
        QVERIFY(!first.finished && !secondRan);
    }

    void interactiveQueueDoesNotWaitForTheBatchQueue() {
        LongJob slow;
        JobQueue batch(Priority::Batch);
        JobQueue interactive(Priority::Interactive);
        batch.submit(0, slow.job());
        slow.started.acquire();
        interactive.submit(0, [&](const Progress&) { slow.mayEnd = true; });
        QVERIFY(drain(batch));
        QVERIFY(slow.finished);
    }

    void jobKnowsItsPriority() {
        for (const Priority priority : {Priority::Interactive, Priority::Batch}) {
            std::optional<Priority> seen;
            JobQueue queue(priority);
            queue.submit(0, [&](const Progress&) { seen = currentPriority(); });
            QVERIFY(drain(queue));
            QVERIFY(seen == priority && currentPriority() == Priority::Interactive);
        }
    }

    void lastJobOfEachKeyRunsUnderContention() {
        constexpr int rounds = 2000;
        std::array<int, 4> last{};
        JobQueue queue(Priority::Interactive, 0ms);
        std::vector<std::jthread> senders;
        senders.reserve(last.size());
        for (int key = 0; key < std::ssize(last); ++key) {
            senders.emplace_back([&, key] {
                for (int round = 1; round <= rounds; ++round) {
                    if (round % 7 == 0) {
                        queue.cancel(key);
                    }
                    queue.submit(key, [&, key, round](const Progress& progress) {
                        progress(0.5);
                        last.at(key) = round;
                    });
                    if (round % 50 == 0) {
                        std::this_thread::yield();
                    }
                }
            });
        }
        senders.clear();
        QVERIFY(drain(queue));
        QCOMPARE(last, (std::array{rounds, rounds, rounds, rounds}));
    }

    void destructionEndsTheRunningJob() {
        LongJob endless;
        {
            JobQueue queue(Priority::Interactive);
            queue.submit(0, endless.job());
            endless.started.acquire();
        }
        QVERIFY(!endless.finished);
    }
};

QTEST_APPLESS_MAIN(JobQueueTest)
#include "JobQueueTest.moc"
