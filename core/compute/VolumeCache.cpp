#include "core/compute/VolumeCache.h"

#include <utility>

namespace raysum {

VolumeCache::VolumeCache(Volume volume, ImagePtr onGpu) : m_volume(std::move(volume)), m_voxels(std::move(onGpu)) {}

UploadedVolume VolumeCache::on(Backend& backend, const Selection& selection, const Progress& progress,
                               PaddingRule padding) {
    std::unique_lock lock(m_mutex, std::defer_lock);
    while (!lock.try_lock_for(std::chrono::milliseconds(10))) {
        progress(0); // A job that waits for another one's upload can still be cancelled.
    }
    if (std::exchange(m_backend, backend.kind()) != backend.kind() || !m_voxels) {
        m_masked = {};
        m_voxels.reset();
        m_voxels = uploadVolume(backend, m_volume, progress).voxels;
    }
    UploadedVolume whole{m_volume.info(), m_voxels};
    const bool leavesOutPadding = padding == PaddingRule::LeftOut && m_volume.padding;
    if (selection == Selection() && !leavesOutPadding) {
        return whole;
    }
    if (std::exchange(m_selection, selection) != selection) {
        m_masked = {}; // First, to make room.
    }
    UploadedVolume& masked = m_masked.at(leavesOutPadding ? 1 : 0);
    if (!masked.voxels) {
        masked = maskVolume(backend, whole, selection, progress, padding);
    }
    return masked;
}

ImagePtr VolumeCache::onGpu() {
    const std::scoped_lock lock(m_mutex);
    return m_backend == BackendKind::Cuda ? m_voxels : nullptr;
}

void VolumeCache::releaseMasked() {
    const std::scoped_lock lock(m_mutex);
    m_masked = {};
    m_selection = {};
}

void VolumeCache::release() {
    releaseMasked();
    const std::scoped_lock lock(m_mutex);
    m_voxels.reset();
}

} // namespace raysum
