#pragma once

#include "core/compute/ComputeContext.h"

namespace raysum {

/// What an operation gets from its caller, be that a command or the window.
struct JobContext {
    BackendChoice backend;
    WarningSink warn = [](const std::string&) {};
    /// Starts the next step of the work, such as "Reading", and gives the progress of that step alone.
    std::function<Progress(std::string_view title)> step = [](std::string_view) { return Progress(ignoreProgress); };

    void warnOfAll(const std::vector<std::string>& warnings) const {
        for (const std::string& warning : warnings) {
            warn(warning);
        }
    }
};

/// What an operation has written.
struct WrittenImage {
    BackendKind backend = BackendKind::Cpu;
    Shape shape;
    ScalarType type = ScalarType::Float32;
};

} // namespace raysum
