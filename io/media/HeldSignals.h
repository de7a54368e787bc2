#pragma once

#include <map>

namespace raysum::movie {

/// Puts off a request to end the program, such as Ctrl+C, until its own end. For one thread at a time.
class HeldSignals {
public:
    HeldSignals();
    ~HeldSignals();
    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;

private:
    std::map<int, void (*)(int)> m_usualHandlers;
};

} // namespace raysum::movie
