#include "ui/model/JobRunner.h"

#include <algorithm>

namespace raysum {

void JobRunner::submit(int key, Priority priority, const QString& title, Work work) {
    const std::uint64_t number = ++m_states[key].newest;
    (priority == Priority::Batch ? m_batch : m_interactive)
        .submit(key, [=, this, work = std::move(work)](const Progress& betweenChunks) {
            Started started{title, {}, std::make_shared<std::atomic<double>>(0)};
            started.timer.start();
            post(key, number, [started](KeyState& state) { state.started = started; });

            Completion completion;
            const auto failure = [&](const QString& message) {
                return [=, this, cause = std::current_exception()] { emit failed(key, message, cause); };
            };
            try {
                completion = work([&](double fractionDone) {
                    *started.fractionDone = fractionDone;
                    betweenChunks(fractionDone);
                });
            } catch (const Cancelled&) {
                completion = [] {};
            } catch (const std::bad_alloc&) {
                completion = failure(tr("%1 needs more memory than is free").arg(title));
            } catch (const std::exception& error) {
                completion = failure(QString::fromUtf8(error.what()));
            }
            post(key, number, [this, key, number, completion = std::move(completion)](KeyState& state) {
                state.settled = number;
                state.started.reset();
                try {
                    completion();
                } catch (const std::bad_alloc&) {
                    emit failed(key, tr("This needs more memory than is free"), std::current_exception());
                } catch (const std::exception& error) { // Qt's event loop lets none through.
                    emit failed(key, QString::fromUtf8(error.what()), std::current_exception());
                }
                emit finished();
            });
        });
    emit submitted();
}

void JobRunner::post(int key, std::uint64_t number, std::function<void(KeyState&)> action) {
    const auto unlessStale = [=, this, action = std::move(action)] {
        if (KeyState& state = m_states[key]; number > state.settled) {
            action(state);
        }
    };
    QMetaObject::invokeMethod(this, unlessStale, Qt::QueuedConnection);
}

void JobRunner::cancel(int key) {
    m_interactive.cancel(key);
    m_batch.cancel(key);
    KeyState& state = m_states[key];
    state.settled = state.newest;
    state.started.reset();
}

void JobRunner::cancelAll() {
    for (const auto& [key, state] : m_states) {
        cancel(key);
    }
}

bool JobRunner::isPending(int key) const {
    const auto found = m_states.find(key);
    return found != m_states.end() && found->second.settled < found->second.newest;
}

bool JobRunner::isIdle() const {
    return std::ranges::none_of(m_states, [this](const auto& entry) { return isPending(entry.first); });
}

std::optional<JobRunner::Activity> JobRunner::activity() const {
    std::optional<Activity> oldest;
    for (const auto& [key, state] : m_states) {
        if (state.started && (!oldest || state.started->timer.elapsed() > oldest->elapsedMs)) {
            oldest = {state.started->title, *state.started->fractionDone, state.started->timer.elapsed()};
        }
    }
    return oldest;
}

} // namespace raysum
