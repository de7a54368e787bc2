#include "io/support/OutputTransaction.h"

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>
#include <utility>

namespace raysum {
namespace {

thread_local OutputTransaction* transactionOfThread = nullptr;

// A signal's action belongs to the whole process.
std::mutex signalActionsMutex;
std::atomic<int> waitingSignal = 0;

/// Holds back the signals that would end the program. Blocking them would only pass them to another thread.
class DeferredSignals {
public:
    DeferredSignals() {
        struct sigaction note{};
        note.sa_handler = [](int signal) { waitingSignal = signal; };
        note.sa_flags = SA_RESTART;
        for (auto& [signal, usual] : m_actions) {
            if (sigaction(signal, nullptr, &usual) == 0 && usual.sa_handler == SIG_DFL) {
                sigaction(signal, &note, nullptr);
            }
        }
    }

    ~DeferredSignals() {
        for (const auto& [signal, usual] : m_actions) {
            sigaction(signal, &usual, nullptr);
        }
        if (const int signal = waitingSignal.exchange(0); signal != 0) {
            (void)std::raise(signal);
        }
    }

    DeferredSignals(const DeferredSignals&) = delete;
    DeferredSignals& operator=(const DeferredSignals&) = delete;

private:
    std::scoped_lock<std::mutex> m_lock{signalActionsMutex};
    std::array<std::pair<int, struct sigaction>, 4> m_actions{
        {{SIGINT, {}}, {SIGTERM, {}}, {SIGHUP, {}}, {SIGQUIT, {}}}};
};

} // namespace

OutputTransaction::OutputTransaction() {
    transactionOfThread = this;
}

OutputTransaction::~OutputTransaction() {
    transactionOfThread = nullptr;
}

void OutputTransaction::commit() {
    const DeferredSignals deferred;
    for (const auto& rename : std::exchange(m_renames, {})) {
        rename();
    }
}

void OutputTransaction::onCommit(std::function<void()> rename) {
    if (transactionOfThread != nullptr) {
        transactionOfThread->m_renames.push_back(std::move(rename));
        return;
    }
    const DeferredSignals deferred;
    rename();
}

bool OutputTransaction::isInterrupted() {
    return waitingSignal != 0;
}

} // namespace raysum
