#include "io/media/HeldSignals.h"

#include <atomic>
#include <csignal>

namespace raysum::movie {
namespace {

std::atomic<int> heldSignal = 0;

// Blocking a signal would only send it to another thread.
void hold(int number) {
    heldSignal = number;
}

} // namespace

HeldSignals::HeldSignals() {
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        m_usualHandlers[number] = std::signal(number, hold);
    }
}

HeldSignals::~HeldSignals() {
    for (const auto& [number, handler] : m_usualHandlers) {
        (void)std::signal(number, handler);
    }
    if (const int number = heldSignal.exchange(0); number != 0) {
        (void)std::raise(number);
    }
}

} // namespace raysum::movie
