#include "core/compute/ComputeContext.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/cpu/CpuProjector.h"

namespace raysum {

ComputeContext::ComputeContext(Volume volume, BackendChoice choice, Warn warn)
    : m_volume(std::move(volume)), m_choice(std::move(choice)), m_warn(std::move(warn)) {}

void ComputeContext::use(const Progress& progress, const std::function<void(Projector&)>& work) {
    try {
        if (!m_projector) {
            m_projector = m_choice.makeProjector(m_volume, progress);
        }
        // A more urgent job, run from `progress`, may replace the projector while this one still uses it.
        const std::shared_ptr<Projector> projector = m_projector;
        work(*projector);
    } catch (const DeviceError& error) {
        if (!m_choice.cpuMayTakeOver) {
            throw;
        }
        if (!m_projector || m_projector->backend() != BackendKind::Cpu) {
            m_warn(formatted("going on with the CPU: {}", error.what()));
            m_projector = makeCpuProjector(m_volume);
        }
        work(*m_projector);
    }
}

} // namespace raysum
