#pragma once

#include "core/geometry/rays/RayPath.h"

namespace raysum {

/// What the rays of one column share in all rows. Lengths are in voxels.
struct BeamColumn {
    double u = 0; ///< At the isocentre's depth, as is `v`. Starting from a far source would cost digits.
    double v = 0;
    double uPerMm = 0; ///< Of depth, as is `vPerMm`.
    double vPerMm = 0;
    double tangent = 0; ///< Of the angle to the central ray.
    Interval depthMm;   ///< What counts, from the isocentre.
};

/// The rays of a fan or a cone, whose rows are a fan's slices, column by column and in the beam's frame. They are those
/// of VectorRays, but for their depth, which counts from the isocentre.
class BeamRays {
public:
    BeamRays() = default;

    /// Takes all but the angles and the rows from `request`. `size` and `spacingMm` are along the storage axes.
    BeamRays(const Size3& size, const Vec3& spacingMm, const RayProjectionRequest& request);

    [[nodiscard]] BeamColumn column(Rotation angle, std::int64_t column) const {
        const double tangent = (static_cast<double>(column) - m_axisColumn) * m_tangentPerColumn;
        const double asideMm = tangent * m_sourceMm;
        const double isocenterDepthMm = m_isocenterMm.x * angle.sin + m_isocenterMm.y * angle.cos;
        return {.u = (m_size.x - 1) / 2 + (m_isocenterMm.x + asideMm * angle.cos) / m_spacingMm.x,
                .v = (m_size.y - 1) / 2 + (m_isocenterMm.y - asideMm * angle.sin) / m_spacingMm.y,
                .uPerMm = std::fma(tangent, angle.cos, angle.sin) / m_spacingMm.x,
                .vPerMm = std::fma(-tangent, angle.sin, angle.cos) / m_spacingMm.y,
                .tangent = tangent,
                .depthMm = {m_depthMm.low - isocenterDepthMm, m_depthMm.high - isocenterDepthMm}};
    }

    [[nodiscard]] RayPath path(const BeamColumn& column, double row) const {
        const double above = row - m_levelRow;
        const Vec3 perMm{column.uPerMm, column.vPerMm, above * m_gapPerMm};

        RayPath path;
        path.stepAxis = fastestAxis(perMm, tieBreakers({Axis::X, Axis::Y, Axis::Z}));
        const Vec3 direction = inRayFrame(perMm, path.stepAxis);
        const Vec3 point = inRayFrame(Vec3{column.u, column.v, height(row, m_gap)}, path.stepAxis);
        const double mmPerStep = 1 / direction.x;
        path.depthMm = {-point.x * mmPerStep, mmPerStep};
        path.across = {point.y + direction.y * path.depthMm.start, direction.y * mmPerStep};
        path.up = {point.z + direction.z * path.depthMm.start, direction.z * mmPerStep};
        if (m_depthMm != unbounded) {
            path.limitDepth(column.depthMm, m_adds);
        }
        path.limitToVolume(m_size, m_adds);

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
    [[nodiscard]] double height(double row, double gap) const { return m_levelSlice + (row - m_levelRow) * gap; }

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
