#include "ui/model/Jobs.h"

#include <algorithm>

namespace raysum {

void Jobs::submit(int channel, Urgency urgency, const QString& title, Work work) {
    const std::uint64_t number = ++m_channels[channel].newest;
    m_worker.submit(channel, urgency, [=, this, work = std::move(work)](const Progress& betweenChunks) {
        Started started{title, {}, std::make_shared<std::atomic<double>>(0)};
        started.timer.start();
        post(channel, number, [started](Channel& state) { state.started = started; });

        Delivery delivery;
        const auto failure = [&](const QString& message) {
            return [=, this, cause = std::current_exception()] { emit failed(channel, message, cause); };
        };
        try {
            delivery = work([&](double fractionDone) {
                *started.fractionDone = fractionDone;
                betweenChunks(fractionDone);
            });
        } catch (const Cancelled&) {
            delivery = [] {};
        } catch (const std::bad_alloc&) {
            delivery = failure(tr("%1 needs more memory than is free").arg(title));
        } catch (const std::exception& error) {
            delivery = failure(QString::fromUtf8(error.what()));
        }
        post(channel, number, [this, channel, number, delivery = std::move(delivery)](Channel& state) {
            state.settled = number;
            state.started.reset();
            try {
                delivery();
            } catch (const std::exception& error) { // Qt's event loop lets none through.
                emit failed(channel, QString::fromUtf8(error.what()), std::current_exception());
            }
            emit finished();
        });
    });
    emit submitted();
}

void Jobs::post(int channel, std::uint64_t number, std::function<void(Channel&)> action) {
    const auto unlessStale = [=, this, action = std::move(action)] {
        if (Channel& state = m_channels[channel]; number > state.settled) {
            action(state);
        }
    };
    QMetaObject::invokeMethod(this, unlessStale, Qt::QueuedConnection);
}

void Jobs::cancel(int channel) {
    m_worker.cancel(channel);
    Channel& state = m_channels[channel];
    state.settled = state.newest;
    state.started.reset();
}

void Jobs::cancelAll() {
    for (const auto& [channel, state] : m_channels) {
        cancel(channel);
    }
}

bool Jobs::isPending(int channel) const {
    const auto found = m_channels.find(channel);
    return found != m_channels.end() && found->second.settled < found->second.newest;
}

bool Jobs::isIdle() const {
    return std::ranges::none_of(m_channels, [this](const auto& entry) { return isPending(entry.first); });
}

std::optional<Jobs::Activity> Jobs::activity() const {
    std::optional<Activity> oldest;
    for (const auto& [channel, state] : m_channels) {
        if (state.started && (!oldest || state.started->timer.elapsed() > oldest->elapsedMs)) {
            oldest = {state.started->title, *state.started->fractionDone, state.started->timer.elapsed()};
        }
    }
    return oldest;
}

} // namespace raysum
