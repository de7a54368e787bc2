#include "core/geometry/rays/VectorRays.h"

#include <algorithm>

namespace raysum {

VectorRays::VectorRays(const Size3& size, const Vec3& spacingMm, const RayProjectionRequest& request)
    : m_size(toVec3(size)), m_spacingMm(spacingMm), m_depthMm(request.depthMm.value_or(Interval{-HUGE_VAL, HUGE_VAL})),
      m_middleColumn(static_cast<double>(request.columnCount() - 1) / 2),
      m_middleRow(static_cast<double>(std::get<ProjectionGeometry>(request.geometry).rowCount - 1) / 2),
      m_mode(request.reduction.mode), m_adds(isAdditive(m_mode)) {}

VectorView VectorRays::viewOf(const ViewGeometry& vectors) const {
    VectorView view{vectors, vectors.centralRay(), signOf(m_mode)};
    if (traitsOf(m_mode).quantity == Quantity::Total) {
        const auto [x, y, z] = m_spacingMm;
        const double pixelMm2 = std::abs(dot(cross(vectors.u, vectors.v), view.centralRay));
        view.scale = vectors.diverges() ? 1 / std::min({x, y, z}) : pixelMm2 / (x * y * z);
    }
    return view;
}

} // namespace raysum
