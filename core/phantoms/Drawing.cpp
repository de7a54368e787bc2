#include "core/phantoms/Drawing.h"

#include "core/Error.h"
#include "core/image/Padding.h"
#include "core/projection/AttenuationModel.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace raysum {
namespace {

Volume inRealValues(const Volume& volume) {
    Array values(volume.voxels.shape(), ScalarType::Float32);
    const double outside = volume.hounsfield ? airHounsfield : 0;
    visitVoxelType(volume.type, [&]<typename Voxel>(Voxel) {
        std::ranges::transform(volume.voxels.as<Voxel>(), values.as<float>().begin(), [&](double stored) {
            return static_cast<float>(
                isPadding(volume.padding, stored) ? outside : volume.rescale.slope * stored + volume.rescale.intercept);
        });
    });
    Volume real(values, volume.info());
    real.rescale = {};
    real.padding.reset();
    return real;
}

/// Paints one stroke after another into a slice.
class Brush {
public:
    Brush(Volume& slice, Axis axis)
        : m_values(slice.voxels.as<float>()), m_coverage(m_values.size()), m_slice(slice), m_u(planeAxes(axis).u),
          m_v(planeAxes(axis).v), m_edgeMm(std::min(slice.spacingMm()[m_u], slice.spacingMm()[m_v])) {}

    void paint(const Stroke& stroke) {
        for (std::size_t index = 0; index < stroke.points.size(); ++index) {
            cover(stroke.points[index > 0 ? index - 1 : 0], stroke.points[index], stroke.radiusMm);
        }
        for (const std::size_t voxel : m_covered) {
            const double share = std::exchange(m_coverage[voxel], 0);
            const bool replaces = share == 1 || !std::isfinite(m_values[voxel]);
            m_values[voxel] =
                static_cast<float>(replaces ? stroke.value : std::lerp<double>(m_values[voxel], stroke.value, share));
        }
        m_covered.clear();
    }

private:
    [[nodiscard]] IndexRange reach(Axis axis, double from, double to, double radiusMm) const {
        const double radius = (radiusMm + m_edgeMm) / m_slice.spacingMm()[axis];
        const auto count = static_cast<double>(m_slice.size()[axis]);
        return {std::llround(std::clamp(std::min(from, to) - radius, 0.0, count)),
                std::llround(std::clamp(std::max(from, to) + radius + 1, 0.0, count))};
    }

    void cover(const Stroke::Point& from, const Stroke::Point& to, double radiusMm) {
        const auto offsetMm = [&](double column, double row) {
            return Vec3{(column - from.column) * m_slice.spacingMm()[m_u], (row - from.row) * m_slice.spacingMm()[m_v],
                        0};
        };
        const Vec3 along = offsetMm(to.column, to.row);
        const double squaredLength = dot(along, along);
        const IndexRange columns = reach(m_u, from.column, to.column, radiusMm);
        const IndexRange rows = reach(m_v, from.row, to.row, radiusMm);
        const Size3 strides = m_slice.strides();
        const double reachMm = radiusMm + m_edgeMm;
        for (std::int64_t row = rows.begin; row < rows.end; ++row) {
            for (std::int64_t column = columns.begin; column < columns.end; ++column) {
                const std::size_t voxel = column * strides[m_u] + row * strides[m_v];
                if (m_coverage[voxel] == 1) {
                    continue;
                }
                const Vec3 offset = offsetMm(static_cast<double>(column), static_cast<double>(row));
                const double nearest = squaredLength > 0 ? std::clamp(dot(offset, along) / squaredLength, 0.0, 1.0) : 0;
                const Vec3 apart = offset - nearest * along;
                const double share = dot(apart, apart) > reachMm * reachMm
                                         ? 0
                                         : std::min(1.0, (radiusMm - length(apart)) / m_edgeMm + 0.5);
                if (share > m_coverage[voxel] && std::exchange(m_coverage[voxel], share) == 0) {
                    m_covered.push_back(voxel);
                }
            }
        }
    }

    std::span<float> m_values;
    std::vector<double> m_coverage; ///< By the stroke that is being painted, so that its joints are not covered twice.
    std::vector<std::size_t> m_covered;
    const VolumeInfo& m_slice;
    Axis m_u;
    Axis m_v;
    double m_edgeMm;
};

} // namespace

std::optional<Axis> drawingAxis(const Size3& size) {
    for (const Axis axis : {Axis::Z, Axis::Y, Axis::X}) {
        if (size[axis] == 1) {
            return axis;
        }
    }
    return std::nullopt;
}

Volume withDrawing(const Volume& slice, const Drawing& drawing) {
    const std::optional<Axis> axis = drawingAxis(slice.size());
    if (!axis) {
        throw UsageError("--draw needs a volume of one slice; pick one with --crop, or open phantom:blank");
    }
    Volume drawn = inRealValues(slice);
    Brush brush(drawn, *axis);
    for (const Stroke& stroke : drawing) {
        brush.paint(stroke);
    }
    return drawn;
}

} // namespace raysum
