#pragma once

// The layers over a command's source. Each takes the requests of that source, which must outlive it.

#include "operations/ProjectionSource.h"

namespace raysum {

class OverlayProjector {
public:
    /// Reads the overlay.
    OverlayProjector(const OverlaySettings& settings, const SourceSettings& ofBase, ProjectionSource& base,
                     const JobContext& job);

    [[nodiscard]] const VolumeInfo& info() const { return m_cache->host(); }
    [[nodiscard]] const Reduction& reduction() const { return m_reduction; }
    [[nodiscard]] Array project(const ProjectionRequest& baseRequest, const Progress& progress);

private:
    ProjectionSource& m_base;
    std::unique_ptr<VolumeCache> m_cache;
    Reduction m_reduction;
};

/// Gives the first label on each ray.
class LabelProjector {
public:
    explicit LabelProjector(ProjectionSource& base, std::span<const std::int64_t> picked = {});

    [[nodiscard]] Array project(const ProjectionRequest& baseRequest, const Progress& progress);

private:
    ProjectionSource& m_base;
    VolumeCache m_cache;
};

} // namespace raysum
