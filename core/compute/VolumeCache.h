#pragma once

#include "core/compute/Backend.h"

#include <array>
#include <mutex>

namespace raysum {

/// A volume on the host, with its copy on the back end in use and the last masked copy of that. Safe on any thread,
/// but every call except host() waits for an upload or a masking that is under way.
class VolumeCache {
public:
    /// `onGpu` are its voxels from the GPU's prepareVolume() or beginUpload(), if it has them already.
    explicit VolumeCache(Volume volume, ImagePtr onGpu = nullptr);

    [[nodiscard]] const Volume& host() const { return m_volume; }

    /// Uploads and masks only what the last calls have not.
    [[nodiscard]] UploadedVolume on(Backend& backend, const Selection& selection, const Progress& progress,
                                    PaddingRule padding = PaddingRule::AsStored);

    /// The voxels on the GPU, if any. They serve a cache of the same voxels with another geometry.
    [[nodiscard]] ImagePtr onGpu();

    void releaseMasked();
    void release();

private:
    Volume m_volume;
    std::timed_mutex m_mutex;
    BackendKind m_backend = BackendKind::Cuda;
    ImagePtr m_voxels;
    Selection m_selection;
    std::array<UploadedVolume, 2> m_masked; ///< For each PaddingRule: a MIP and a reconstruction need both.
};

} // namespace raysum
