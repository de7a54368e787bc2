#include "core/compute/ComputeContext.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/cpu/CpuBackend.h"

namespace raysum {

ComputeContext::ComputeContext(BackendChoice choice, WarningSink warn)
    : m_choice(std::move(choice)), m_warn(std::move(warn)), m_cpu(std::make_unique<CpuBackend>()) {}

Backend& ComputeContext::backend() {
    // Chosen late, so that the driver starts on a thread that computes.
    if (Backend* none = nullptr; m_current == none) {
        const bool usesGpu = m_choice.gpu && (!m_choice.cpuMayTakeOver || m_choice.gpu->isAvailable());
        m_current.compare_exchange_strong(none, usesGpu ? m_choice.gpu.get() : m_cpu.get());
    }
    return *m_current;
}

void ComputeContext::run(const std::function<void(Backend&)>& work) {
    try {
        work(backend());
    } catch (const DeviceError& error) {
        if (!m_choice.cpuMayTakeOver) {
            throw;
        }
        if (m_current.exchange(m_cpu.get()) != m_cpu.get()) {
            m_warn(formatted("going on with the CPU: {}", error.what()));
        }
        work(*m_cpu);
    }
}

} // namespace raysum
