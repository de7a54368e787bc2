#include "app/OutOfMemory.h"

// TBB has a function named emit, which Qt defines as a macro.
#pragma push_macro("emit")
#undef emit
#include <tbb/task_arena.h>
#pragma pop_macro("emit")

#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <new>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace raysum {
namespace {

/// Allocates nothing, and may run in a signal handler.
[[noreturn]] void exitOutOfMemory(std::string_view cause = {}) {
    static std::atomic_flag isExiting;
    while (isExiting.test_and_set()) {
        pause(); // Another thread is printing the same.
    }
    for (const std::string_view text : std::array<std::string_view, 4>{"raysum: ", outOfMemoryMessage, cause, "\n"}) {
        [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
    }
    std::_Exit(1);
}

bool hasMemoryLimit() {
    const auto isSet = [](int resource) {
        rlimit limit{};
        return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    };
    return isSet(RLIMIT_AS) || isSet(RLIMIT_DATA);
}

bool canMap(std::size_t bytes) {
    void* trial = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (trial != MAP_FAILED) {
        munmap(trial, bytes);
    }
    return trial != MAP_FAILED;
}

/// If memory runs out while TBB sets itself up, it waits for ever for a lock that it holds.
void setUpTbbWhileThereIsRoom() {
    constexpr std::size_t ampleBytes = std::size_t{16} << 20U;
    if (!canMap(ampleBytes)) {
        exitOutOfMemory();
    }
    tbb::task_arena().initialize(); // The scheduler stays for as long as this thread does.
}

void handleUncaughtBadAlloc() {
    static const std::terminate_handler usual = std::set_terminate([] {
        try {
            if (const std::exception_ptr cause = std::current_exception()) {
                std::rethrow_exception(cause);
            }
        } catch (const std::bad_alloc&) {
            exitOutOfMemory();
        } catch (...) { // NOLINT(bugprone-empty-catch): the usual handler names it
        }
        usual();
    });
}

/// A crash with memory to spare stays a crash.
void handleCrashesNearLimit() {
    // The main thread's stack may be what cannot grow.
    static std::array<std::byte, 1U << 16U> spareStack;
    const stack_t stack{.ss_sp = spareStack.data(), .ss_size = spareStack.size()};
    sigaltstack(&stack, nullptr);
    struct sigaction action{};
    action.sa_flags = static_cast<int>(SA_ONSTACK | SA_RESETHAND);
    action.sa_handler = [](int signal) {
        if (isNearMemoryLimit()) {
            exitOutOfMemory(": a library has failed near the limit");
        }
        (void)std::raise(signal);
    };
    for (const int signal : {SIGSEGV, SIGBUS, SIGABRT}) {
        sigaction(signal, &action, nullptr);
    }
}

} // namespace

void reportFatalOutOfMemory() {
    handleUncaughtBadAlloc();
    if (hasMemoryLimit()) {
#ifdef __GLIBC__
        // Each thread's own arena would take 64 MiB of the limit.
        mallopt(M_ARENA_MAX, 1); // NOLINT(concurrency-mt-unsafe): no other thread has started
#endif
        handleCrashesNearLimit();
        setUpTbbWhileThereIsRoom();
    }
}

bool isNearMemoryLimit() {
    constexpr std::size_t marginBytes = std::size_t{256} << 20U; // More than Mesa and LLVM take to load.
    return !canMap(marginBytes);
}

} // namespace raysum

// The sanitizers put their own function in this place.
#if defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
/// Every library starts its threads through this, since the program's definition goes before the C library's.
extern "C" [[gnu::visibility("default"), gnu::used]] int pthread_create(pthread_t* thread, const pthread_attr_t* attr,
                                                                        void* (*routine)(void*), void* arg) noexcept {
    static const auto create = reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"));
    const int error = create(thread, attr, routine, arg);
    if (error == EAGAIN || error == ENOMEM) {
        raysum::exitOutOfMemory(": a thread cannot start, which a limit on processes (ulimit -u) can also cause");
    }
    return error;
}
#endif
