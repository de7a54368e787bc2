#include "core/work/Worker.h"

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

    Worker::Job job() {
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
bool drain(Worker& worker) {
    const auto done = std::make_shared<std::binary_semaphore>(0);
    worker.submit(99, Urgency::Background, [done](const Progress&) { done->release(); });
    return done->try_acquire_for(60s);
}

} // namespace

class WorkerTest : public QObject {
    Q_OBJECT

private slots:
    void newestWaitingJobWins() {
        LongJob blocker;
        std::vector<int> ran;
        Worker worker;
        worker.submit(0, Urgency::Interactive, blocker.job());
        blocker.started.acquire();
        for (int number = 0; number < 100; ++number) {
            worker.submit(1 + number % 2, Urgency::Interactive,
                          [&, number](const Progress&) { ran.push_back(number); });
        }
        blocker.mayEnd = true;
        QVERIFY(drain(worker));
        QCOMPARE(ran, (std::vector{98, 99}));
    }

    void replacedJobFinishesWithinTheGrace() {
        LongJob first;
        Worker worker(1h);
        worker.submit(0, Urgency::Interactive, first.job());
        first.started.acquire();
        worker.submit(0, Urgency::Interactive, [](const Progress&) {});
        first.mayEnd = true;
        QVERIFY(drain(worker));
        QVERIFY(first.finished);
    }

    void replacedJobIsCancelledAfterTheGrace() {
        LongJob first;
        bool secondRan = false;
        Worker worker(0ms);
        worker.submit(0, Urgency::Interactive, first.job());
        first.started.acquire();
        worker.submit(0, Urgency::Interactive, [&](const Progress&) { secondRan = true; });
        QVERIFY(drain(worker));
        QVERIFY(!first.finished && secondRan);
    }

    void cancelEndsTheRunningJobAndDropsTheWaitingOne() {
        LongJob first;
        bool secondRan = false;
        Worker worker(1h);
        worker.submit(0, Urgency::Interactive, first.job());
        first.started.acquire();
        worker.submit(0, Urgency::Interactive, [&](const Progress&) { secondRan = true; });
        worker.cancel(0);
        QVERIFY(drain(worker));
        QVERIFY(!first.finished && !secondRan);
    }

    void backgroundJobYieldsAndGoesOn() {
        LongJob background;
        Worker worker;
        worker.submit(0, Urgency::Background, background.job());
        background.started.acquire();
        worker.submit(1, Urgency::Interactive, [&](const Progress&) { background.mayEnd = true; });
        QVERIFY(drain(worker));
        QVERIFY(background.finished);
    }

    void lastJobOfEachChannelRunsUnderContention() {
        constexpr int rounds = 2000;
        std::array<int, 4> last{};
        Worker worker(0ms);
        std::vector<std::jthread> senders;
        senders.reserve(last.size());
        for (int channel = 0; channel < std::ssize(last); ++channel) {
            senders.emplace_back([&, channel] {
                for (int round = 1; round <= rounds; ++round) {
                    if (round % 7 == 0) {
                        worker.cancel(channel);
                    }
                    worker.submit(channel, static_cast<Urgency>(channel % 2),
                                  [&, channel, round](const Progress& progress) {
                                      progress(0.5);
                                      last.at(channel) = round;
                                  });
                    if (round % 50 == 0) {
                        std::this_thread::yield();
                    }
                }
            });
        }
        senders.clear();
        QVERIFY(drain(worker));
        QCOMPARE(last, (std::array{rounds, rounds, rounds, rounds}));
    }

    void destructionEndsTheRunningJob() {
        LongJob endless;
        {
            Worker worker;
            worker.submit(0, Urgency::Interactive, endless.job());
            endless.started.acquire();
        }
        QVERIFY(!endless.finished);
    }
};

QTEST_APPLESS_MAIN(WorkerTest)
#include "WorkerTest.moc"
