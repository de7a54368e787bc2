#pragma once

#include "core/image/Box.h"

#include <exception>
#include <functional>
#include <string>

namespace raysum {

/// Thrown by a Progress to end the job that called it.
class Cancelled : public std::exception {
public:
    [[nodiscard]] const char* what() const noexcept override { return "cancelled"; }
};

/// Long work calls this between chunks with the fraction done, always on the thread that started the work.
/// It may throw Cancelled.
using Progress = std::function<void(double fractionDone)>;

using WarningSink = std::function<void(const std::string&)>;

inline void ignoreProgress(double /*fractionDone*/) {}

/// Progress for a step that takes up `share` of a job.
inline Progress partOf(Progress whole, Interval share) {
    return [whole = std::move(whole), share](double fraction) { whole(share.low + fraction * share.width()); };
}

/// The same for one of `count` equal steps.
inline Progress partOf(Progress whole, std::int64_t index, std::int64_t count) {
    const auto share = [&](std::int64_t done) { return static_cast<double>(done) / static_cast<double>(count); };
    return partOf(std::move(whole), {share(index), share(index + 1)});
}

} // namespace raysum
