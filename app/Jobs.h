#pragma once

#include "operations/Batch.h"

namespace raysum {

/// A command for one source, with its options parsed.
struct Job {
    FileUse files;
    /// `batchSource` is for CommandRun.
    std::function<void(const std::string& batchSource)> run;
};

/// Checks the job's outputs, and runs it. A command's files get their names last, when nothing else can fail; the
/// window's get theirs at once. Throws Error.
void runJob(Command command, const Job& job, const std::string& batchSource = {});

/// Runs a job for each source, and returns whether all succeeded. It reports those that fail, and goes on. Throws Error
/// before any work for a wrong call, and for outputs that would replace each other or an input.
bool runBatch(std::span<const CommandInvocation> invocations,
              const std::function<Job(const CommandInvocation&)>& jobOf);

} // namespace raysum
