#include "ui/model/JobRunner.h"

#include <algorithm>

namespace raysum {

void JobRunner::submit(int channel, Priority priority, const QString& title, Work work) {
    const std::uint64_t number = ++m_channels[channel].newest;
    (priority == Priority::Batch ? m_batch : m_interactive)
        .submit(channel, [=, this, work = std::move(work)](const Progress& betweenChunks) {
            Started started{title, {}, std::make_shared<std::atomic<double>>(0)};
            started.timer.start();
            post(channel, number, [started](Channel& state) { state.started = started; });

            Completion completion;
            const auto failure = [&](const QString& message) {
                return [=, this, cause = std::current_exception()] { emit failed(channel, message, cause); };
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
            post(channel, number, [this, channel, number, completion = std::move(completion)](Channel& state) {
                state.settled = number;
                state.started.reset();
                try {
                    completion();
                } catch (const std::bad_alloc&) {
                    emit failed(channel, tr("This needs more memory than is free"), std::current_exception());
                } catch (const std::exception& error) { // Qt's event loop lets none through.
                    emit failed(channel, QString::fromUtf8(error.what()), std::current_exception());
                }
                emit finished();
            });
        });
    emit submitted();
}

void JobRunner::post(int channel, std::uint64_t number, std::function<void(Channel&)> action) {
    const auto unlessStale = [=, this, action = std::move(action)] {
        if (Channel& state = m_channels[channel]; number > state.settled) {
            action(state);
        }
    };
    QMetaObject::invokeMethod(this, unlessStale, Qt::QueuedConnection);
}

void JobRunner::cancel(int channel) {
    m_interactive.cancel(channel);
    m_batch.cancel(channel);
    Channel& state = m_channels[channel];
    state.settled = state.newest;
    state.started.reset();
}

void JobRunner::cancelAll() {
    for (const auto& [channel, state] : m_channels) {
        cancel(channel);
    }
}

bool JobRunner::isPending(int channel) const {
    const auto found = m_channels.find(channel);
    return found != m_channels.end() && found->second.settled < found->second.newest;
}

bool JobRunner::isIdle() const {
    return std::ranges::none_of(m_channels, [this](const auto& entry) { return isPending(entry.first); });
}

std::optional<JobRunner::Activity> JobRunner::activity() const {
    std::optional<Activity> oldest;
    for (const auto& [channel, state] : m_channels) {
        if (state.started && (!oldest || state.started->timer.elapsed() > oldest->elapsedMs)) {
            oldest = {state.started->title, *state.started->fractionDone, state.started->timer.elapsed()};
        }
    }
    return oldest;
}

} // namespace raysum
