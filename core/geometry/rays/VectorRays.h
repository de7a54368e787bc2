#pragma once

#include "core/geometry/rays/BeamRays.h"

namespace raysum {

/// A view, with what would otherwise be worked out again for each of its rays.
struct VectorView {
    ViewGeometry vectors;
    Vec3 centralRay;
    double scale = 1; ///< Of the mode's result, and for sums and integrals of each mm.
};

/// The rays of a ProjectionGeometry. Both back ends ask it, and so they agree on every ray.
class VectorRays {
public:
    VectorRays() = default;
    VectorRays(const Size3& size, const Vec3& spacingMm, const RayProjectionRequest& request);

    [[nodiscard]] VectorView viewOf(const ViewGeometry& vectors) const;

    [[nodiscard]] RAYSUM_HOST_DEVICE RayPath path(const VectorView& view, double column, double row) const {
        const auto& [beam, sourceOrDirection, detectorCenter, u, v] = view.vectors;
        const Vec3 rise = (row - m_middleRow) * v;
        const Vec3 pixelMm = detectorCenter + (column - m_middleColumn) * u + rise;
        const Vec3 startMm = beam == BeamKind::Parallel ? pixelMm
                             : beam == BeamKind::Fan    ? sourceOrDirection + rise
                                                        : sourceOrDirection;
        const Vec3 directionMm = beam == BeamKind::Parallel ? sourceOrDirection : pixelMm - startMm;

        RayPath path;
        path.stepAxis = fastestAxis(inVoxels(directionMm));
        const Vec3 direction = inRayFrame(inVoxels(directionMm), path.stepAxis);
        const Vec3 start = inRayFrame(inVoxels(startMm) + 0.5 * (m_size - Vec3{1, 1, 1}), path.stepAxis);
        const LinearRamp along{-start.x / direction.x, 1 / direction.x}; // In multiples of `direction`, from the start.
        const auto ramp = [&](double atStart, double rate) {
            return LinearRamp{atStart + rate * along.start, rate * along.perStep};
        };
        path.across = ramp(start.y, direction.y);
        path.up = ramp(start.z, direction.z);
        const double startDepthMm = dot(startMm, view.centralRay);
        path.depthMm = ramp(startDepthMm, dot(directionMm, view.centralRay));

        const bool startsInSlab = beam != BeamKind::Parallel && startDepthMm > m_depthMm.low;
        path.steps = countedSteps(path, m_size, {startsInSlab ? startDepthMm : m_depthMm.low, m_depthMm.high}, m_adds);
        const double stepMm = std::sqrt(dot(directionMm, directionMm)) * std::abs(along.perStep);
        path.weight = m_adds ? view.scale * stepMm : view.scale;
        return path;
    }

private:
    [[nodiscard]] RAYSUM_HOST_DEVICE Vec3 inVoxels(const Vec3& mm) const {
        return {mm.x / m_spacingMm.x, mm.y / m_spacingMm.y, mm.z / m_spacingMm.z};
    }

    Vec3 m_size;
    Vec3 m_spacingMm;
    Interval m_depthMm;
    double m_middleColumn = 0;
    double m_middleRow = 0;
    ProjectionMode m_mode = ProjectionMode::Sum;
    bool m_adds = false;
};

} // namespace raysum
