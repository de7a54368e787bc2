#pragma once

#include "core/geometry/rays/RayPath.h"

#include <span>

namespace raysum {

/// A vector that changes linearly over the detector.
template <typename Real>
struct DetectorField {
    PerAxis<Real> first; ///< At column 0 of row 0.
    PerAxis<Real> perColumn;
    PerAxis<Real> perRow;

    [[nodiscard]] RAYSUM_HOST_DEVICE PerAxis<Real> at(Real column, Real row) const {
        return {first.x + column * perColumn.x + row * perRow.x, first.y + column * perColumn.y + row * perRow.y,
                first.z + column * perColumn.z + row * perRow.z};
    }
};

/// The rays of one view, in voxel indices. Parallel rays, fans and cones all take this form.
struct VectorView {
    DetectorField<double> point;      ///< At the depth 0. Starting from a far source would cost digits.
    DetectorField<double> perDepthMm; ///< The ray's direction.
    Interval depthMm = unbounded;     ///< What counts: the slab, and nothing behind the source.
    bool limitsDepth = false;
    double scale = 1; ///< Of the mode's result, and for sums and integrals of each mm.
};

/// The rays of a ProjectionGeometry, along the storage axes. Both back ends ask it, and so they agree on every ray.
class VectorRays {
public:
    VectorRays() = default;
    /// Takes the geometry of any request as vectors. Throws Error for a volume that is too long for FixedPointRay.
    VectorRays(const Size3& size, const Vec3& spacingMm, const ProjectionGeometry& geometry,
               const RayProjectionRequest& request);

    [[nodiscard]] VectorView viewOf(const ViewGeometry& vectors) const;
    [[nodiscard]] std::vector<VectorView> viewsOf(std::span<const ViewGeometry> vectors) const;

    [[nodiscard]] RAYSUM_HOST_DEVICE RayPath path(const VectorView& view, double column, double row) const {
        const Vec3 perMm = view.perDepthMm.at(column, row);
        RayPath path;
        path.stepAxis = fastestAxis(perMm, m_tieBreakers);
        const Vec3 direction = inRayFrame(perMm, path.stepAxis);
        const Vec3 point = inRayFrame(view.point.at(column, row), path.stepAxis);
        const double mmPerStep = 1 / direction.x;
        path.depthMm = {-point.x * mmPerStep, mmPerStep};
        path.across = {point.y + direction.y * path.depthMm.start, direction.y * mmPerStep};
        path.up = {point.z + direction.z * path.depthMm.start, direction.z * mmPerStep};
        if (view.limitsDepth) {
            path.limitDepth(view.depthMm, m_adds);
        }
        path.limitToVolume(m_size, m_adds);
        path.weight = weight(view, perMm, mmPerStep);
        return path;
    }

    /// Of each sample of the ray with the direction `perMm`.
    [[nodiscard]] RAYSUM_HOST_DEVICE double weight(const VectorView& view, const Vec3& perMm, double mmPerStep) const {
        return m_adds ? view.scale * std::abs(mmPerStep) * mmPerDepthMm(perMm) : view.scale;
    }

    /// Next to a missing value it matters which of a plane's two axes is interpolated first.
    [[nodiscard]] RAYSUM_HOST_DEVICE bool interpolatesUpFirst(Axis stepAxis) const {
        const PerAxis<int> ranks = inRayFrame(m_ranks, stepAxis);
        return ranks.z < ranks.y;
    }

    [[nodiscard]] RAYSUM_HOST_DEVICE const Vec3& volumeSize() const { return m_size; }

private:
    /// A float does for a number near 1, and a GPU takes its root far faster.
    [[nodiscard]] RAYSUM_HOST_DEVICE float mmPerDepthMm(const Vec3& perMm) const {
        const auto x = static_cast<float>(perMm.x * m_spacingMm.x);
        const auto y = static_cast<float>(perMm.y * m_spacingMm.y);
        const auto z = static_cast<float>(perMm.z * m_spacingMm.z);
        return std::sqrt(x * x + y * y + z * z);
    }

    Vec3 m_size;
    Vec3 m_spacingMm;
    Vec3 m_tieBreakers;
    PerAxis<int> m_ranks;
    Interval m_depthMm;
    double m_middleColumn = 0;
    double m_middleRow = 0;
    double m_sumStepMm = 1;
    ProjectionMode m_mode = ProjectionMode::Sum;
    bool m_adds = false;
};

} // namespace raysum
