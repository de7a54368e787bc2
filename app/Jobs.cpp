#include "app/Jobs.h"

#include "app/Console.h"
#include "app/GuiApplication.h"
#include "app/OutOfMemory.h"
#include "core/Error.h"
#include "io/support/OutputTransaction.h"
#include "operations/settings/SessionFile.h"

#include <iostream>

namespace raysum {
namespace {

void flushOutput() {
    if (!std::cout.flush()) {
        throw Error("cannot write to standard output");
    }
}

/// A wrong call is wrong for all sources, and is thrown. What fails for this one alone is thrown when its job runs.
Job jobOrFailure(const CommandInvocation& invocation, const std::function<Job(const CommandInvocation&)>& jobOf) {
    Job job{.files = {.inputs = {{invocation.source, "the source"}}}};
    try {
        job = jobOf(invocation);
        requireSafeOutputs({.outputs = job.files.outputs});
    } catch (const Error& error) {
        if (dynamic_cast<const UsageError*>(&error) != nullptr && !isSessionFile(invocation.source)) {
            throw;
        }
        job.run = [cause = std::current_exception()](const std::string&) { std::rethrow_exception(cause); };
    }
    return job;
}

void reportFailure(const CommandInvocation& invocation, const std::string& message) {
    printError(naming(invocation.source, message));
    const auto asksForJson = [](const OptionText& option) { return option.name == "json" && option.value.empty(); };
    if (std::ranges::any_of(invocation.options, asksForJson)) {
        printJson({{"source", QString::fromStdString(invocation.source)}, {"error", QString::fromStdString(message)}});
    }
}

} // namespace

void runJob(Command command, const Job& job, const std::string& batchSource) {
    std::optional<OutputTransaction> outputs;
    if (command != Command::Viewer) {
        outputs.emplace();
    }
    requireSafeOutputs(job.files);
    job.run(batchSource);
    flushOutput();
    if (outputs) {
        outputs->commit();
    }
}

bool runBatch(std::span<const CommandInvocation> invocations,
              const std::function<Job(const CommandInvocation&)>& jobOf) {
    std::vector<Job> jobs;
    std::vector<BatchFiles> files;
    for (const CommandInvocation& invocation : invocations) {
        files.push_back({invocation.source, jobs.emplace_back(jobOrFailure(invocation, jobOf)).files});
    }
    requireSeparateOutputs(files);

    const Command command = invocations.front().command;
    const auto application = showsViews(command) ? startGui() : nullptr;
    bool allSucceeded = true;
    for (auto job = jobs.begin(); const CommandInvocation& invocation : invocations) {
        try {
            runJob(command, *job++, invocation.source);
            continue;
        } catch (const std::bad_alloc&) {
            reportFailure(invocation, std::string(outOfMemoryMessage));
        } catch (const std::exception& error) {
            reportFailure(invocation, error.what());
        }
        allSucceeded = false;
        flushOutput(); // No later source could succeed without it.
    }
    return allSucceeded;
}

} // namespace raysum
