#pragma once

#include "core/compute/Backend.h"

namespace raysum {

/// Answers requests for a volume quickly and roughly, on the CPU, from a downsampled copy of it.
class PreviewProjector {
public:
    PreviewProjector(VolumeInfo full, const Volume& downsampled);

    /// The result has the shape and the scale of the true one, but fewer pixels.
    [[nodiscard]] ImagePtr project(const ProjectionRequest& request, const Progress& progress) const;

private:
    [[nodiscard]] double shrinkage(Axis axis) const;

    // Each fits its argument to the copy, and returns the factor that makes up for that.
    double coarsen(IndexRange& range, Axis axis) const;
    double coarsen(CircularGeometry& geometry, ProjectionMode mode) const;
    double coarsen(AxisProjectionRequest& request) const;
    double coarsen(RayProjectionRequest& request) const;

    VolumeInfo m_full;
    UploadedVolume m_means;
};

} // namespace raysum
