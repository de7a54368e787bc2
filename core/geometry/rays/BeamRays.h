#pragma once

#include "core/geometry/rays/RayLimits.h"

namespace raysum {

/// A beam's frame has x along u, y along v, and z along its rotation axis.
template <typename T>
constexpr PerAxis<T> inBeamFrame(const PerAxis<T>& stored, Axis rotationAxis) {
    const auto [u, v] = planeAxes(rotationAxis);
    return {stored[u], stored[v], stored[rotationAxis]};
}

/// From the beam's frame to a ray's: x along its steps, y across, and z up, which is the beam's z if it can be.
template <typename T>
RAYSUM_HOST_DEVICE PerAxis<T> inRayFrame(const PerAxis<T>& ofBeam, Axis stepAxis) {
    if (stepAxis == Axis::Z) {
        return {ofBeam.z, ofBeam.x, ofBeam.y};
    }
    return stepAxis == Axis::X ? ofBeam : PerAxis<T>{ofBeam.y, ofBeam.x, ofBeam.z};
}

/// A quantity that changes linearly along a ray.
struct LinearRamp {
    double start = 0;
    double perStep = 0;

    [[nodiscard]] RAYSUM_HOST_DEVICE double at(std::int64_t step) const {
        return start + static_cast<double>(step) * perStep;
    }

    /// The part of `steps` in which it lies within `bounds`.
    [[nodiscard]] RAYSUM_HOST_DEVICE Interval clip(Interval steps, Interval bounds) const {
        if (perStep == 0) {
            return start >= bounds.low && start <= bounds.high ? steps : Interval{1, 0};
        }
        const double stepsPerUnit = 1 / perStep;
        const double enters = ((perStep > 0 ? bounds.low : bounds.high) - start) * stepsPerUnit;
        const double leaves = ((perStep > 0 ? bounds.high : bounds.low) - start) * stepsPerUnit;
        return {enters > steps.low ? enters : steps.low, leaves < steps.high ? leaves : steps.high};
    }
};

/// One ray, sampled by Joseph's method: once in each plane of voxels across the axis along which it moves fastest.
struct RayPath {
    Axis stepAxis = Axis::Y; ///< In the beam's frame.
    LinearRamp across;       ///< In voxel indices, as is `up`.
    LinearRamp up;
    LinearRamp depthMm; ///< From the isocentre, or in VectorRays from the volume's centre.
    IndexRange steps;   ///< Those whose samples count. Empty for a ray that misses.
    double weight = 0;  ///< Turns the reduced samples into the mode's value.
};

/// The axis whose planes of voxels a direction crosses fastest. A tie goes to y, and then to x.
RAYSUM_HOST_DEVICE inline Axis fastestAxis(const Vec3& inVoxels) {
    const Axis flatAxis = std::abs(inVoxels.y) >= std::abs(inVoxels.x) ? Axis::Y : Axis::X;
    const bool steep = std::abs(inVoxels.z) > std::abs(inVoxels.x) && std::abs(inVoxels.z) > std::abs(inVoxels.y);
    return steep ? Axis::Z : flatAxis;
}

/// The steps of a path whose samples lie in the volume and in a range of depth.
RAYSUM_HOST_DEVICE inline IndexRange countedSteps(const RayPath& path, const Vec3& volumeSize, Interval depthMm,
                                                  bool isAdditive) {
    // In a sum voxels fade to 0 over a whole voxel outside. Other modes reach half a voxel out.
    const double reach = isAdditive ? 1 : 0.5 + boundaryTolerance;
    const double tieMm = boundaryTolerance * std::abs(path.depthMm.perStep);
    const Vec3 size = inRayFrame(volumeSize, path.stepAxis);
    Interval kept = path.across.clip({0, size.x - 1}, {-reach, size.y - 1 + reach});
    kept = path.up.clip(kept, {-reach, size.z - 1 + reach});
    kept = path.depthMm.clip(kept, {depthMm.low - tieMm, depthMm.high + tieMm});
    return wholeStepsIn(kept);
}

/// What the rays of one column share in all rows. Lengths are in voxels.
struct BeamColumn {
    double u = 0; ///< At the isocentre's depth, as is `v`. Starting from a far source would cost digits.
    double v = 0;
    double uPerMm = 0; ///< Of depth, as is `vPerMm`.
    double vPerMm = 0;
    double tangent = 0; ///< Of the angle to the central ray.
    Interval depthMm;   ///< What counts, from the isocentre.
};

/// The rays of a fan or a cone, whose rows are a fan's slices. Both back ends ask it, and so they agree on every ray.
class BeamRays {
public:
    BeamRays() = default;

    /// Takes all but the angles and the rows from `request`. `size` and `spacingMm` are along the storage axes.
    BeamRays(const Size3& size, const Vec3& spacingMm, const RayProjectionRequest& request);

    [[nodiscard]] RAYSUM_HOST_DEVICE BeamColumn column(Rotation angle, std::int64_t column) const {
        const double tangent = (static_cast<double>(column) - m_axisColumn) * m_tangentPerColumn;
        const double asideMm = tangent * m_sourceMm;
        const double isocenterDepthMm = m_isocenterMm.x * angle.sin + m_isocenterMm.y * angle.cos;
        // The directions are fused by hand, so that every compiler picks the same axis to step along.
        return {.u = (m_size.x - 1) / 2 + (m_isocenterMm.x + asideMm * angle.cos) / m_spacingMm.x,
                .v = (m_size.y - 1) / 2 + (m_isocenterMm.y - asideMm * angle.sin) / m_spacingMm.y,
                .uPerMm = std::fma(tangent, angle.cos, angle.sin) / m_spacingMm.x,
                .vPerMm = std::fma(-tangent, angle.sin, angle.cos) / m_spacingMm.y,
                .tangent = tangent,
                .depthMm = {m_depthMm.low - isocenterDepthMm, m_depthMm.high - isocenterDepthMm}};
    }

    [[nodiscard]] RAYSUM_HOST_DEVICE RayPath path(const BeamColumn& column, double row) const {
        const double above = row - m_levelRow;
        const Vec3 perMm{column.uPerMm, column.vPerMm, above * m_gapPerMm};

        RayPath path;
        path.stepAxis = fastestAxis(perMm);
        const Vec3 direction = inRayFrame(perMm, path.stepAxis);
        const Vec3 point = inRayFrame(Vec3{column.u, column.v, height(row, m_gap)}, path.stepAxis);
        const double mmPerStep = 1 / direction.x;
        path.depthMm = {-point.x * mmPerStep, mmPerStep};
        path.across = {point.y + direction.y * path.depthMm.start, direction.y * mmPerStep};
        path.up = {point.z + direction.z * path.depthMm.start, direction.z * mmPerStep};
        path.steps = countedSteps(path, m_size, column.depthMm, m_adds);

        const double rise = perMm.z * m_spacingMm.z;
        const double stepMm = std::abs(mmPerStep) * std::sqrt(1 + column.tangent * column.tangent + rise * rise);
        path.weight = m_adds ? m_scale * stepMm : m_scale;
        return path;
    }

    /// The row, perhaps between two, whose rays stay in one plane across the axis.
    [[nodiscard]] double levelRow() const { return m_levelRow; }

    /// How many slices apart neighbouring rows pass at those depths.
    [[nodiscard]] LinearRamp rowGap(const LinearRamp& depthMm) const {
        return {m_gap + m_gapPerMm * depthMm.start, m_gapPerMm * depthMm.perStep};
    }

    /// The fractional slice in which a row passes where rows are `gap` apart.
    [[nodiscard]] RAYSUM_HOST_DEVICE double height(double row, double gap) const {
        return m_levelSlice + (row - m_levelRow) * gap;
    }

private:
    Vec3 m_size;
    Vec3 m_spacingMm;
    Vec3 m_isocenterMm;
    Interval m_depthMm;
    double m_sourceMm = 0;
    double m_axisColumn = 0;
    double m_tangentPerColumn = 0;
    bool m_adds = false;
    double m_scale = 1;

    // The defaults describe a fan beam.
    double m_levelRow = 0;
    double m_levelSlice = 0;
    double m_gap = 1;
    double m_gapPerMm = 0;
};

} // namespace raysum
