#include "core/geometry/rays/VectorRays.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/geometry/rays/FixedPointRay.h"

#include <algorithm>
#include <functional>

namespace raysum {

VectorRays::VectorRays(const Size3& size, const Vec3& spacingMm, const ProjectionGeometry& geometry,
                       const RayProjectionRequest& request)
    : m_size(toVec3(size)), m_spacingMm(spacingMm), m_tieBreakers(tieBreakers(geometry.axisOrder)),
      m_depthMm(request.depthMm.value_or(unbounded)), m_middleColumn(static_cast<double>(geometry.columnCount - 1) / 2),
      m_middleRow(static_cast<double>(geometry.rowCount - 1) / 2),
      m_sumStepMm(geometry.sumStepMm.value_or(std::min({spacingMm.x, spacingMm.y, spacingMm.z}))),
      m_mode(request.reduction.mode), m_adds(isAdditive(m_mode)) {
    if (const std::int64_t side = std::max({size.x, size.y, size.z}); side > FixedPointRamp::longestSide) {
        throw Error(formatted("these rays cross at most {} voxels along an axis, not {}; use --crop or --downsample",
                              FixedPointRamp::longestSide, side));
    }
    m_ranks[geometry.axisOrder.y] = 1;
    m_ranks[geometry.axisOrder.z] = 2;
}

std::vector<VectorView> VectorRays::viewsOf(std::span<const ViewGeometry> vectors) const {
    std::vector<VectorView> views(vectors.size());
    std::ranges::transform(vectors, views.begin(), std::bind_front(&VectorRays::viewOf, this));
    return views;
}

VectorView VectorRays::viewOf(const ViewGeometry& vectors) const {
    const auto& [beam, sourceOrDirection, detectorCenter, u, v] = vectors;
    const Vec3 centralRay = vectors.centralRay();
    DetectorField<double> direction{centralRay};
    if (vectors.diverges()) {
        const double perMm = 1 / dot(detectorCenter - sourceOrDirection, centralRay);
        direction = {perMm * (detectorCenter - sourceOrDirection), perMm * u,
                     beam == BeamKind::Cone ? perMm * v : Vec3()};
    }
    // A detector is tilted only against parallel rays, so the products of two changes are 0.
    const double detectorMm = dot(detectorCenter, centralRay);
    const DetectorField<double> point{detectorCenter - detectorMm * direction.first,
                                      u - detectorMm * direction.perColumn - dot(u, centralRay) * direction.first,
                                      v - detectorMm * direction.perRow - dot(v, centralRay) * direction.first};

    const auto inVoxels = [this](const Vec3& mm) {
        return Vec3{mm.x / m_spacingMm.x, mm.y / m_spacingMm.y, mm.z / m_spacingMm.z};
    };
    const auto fromFirstPixel = [&](const DetectorField<double>& fromMiddle) {
        return DetectorField<double>{inVoxels(fromMiddle.at(-m_middleColumn, -m_middleRow)),
                                     inVoxels(fromMiddle.perColumn), inVoxels(fromMiddle.perRow)};
    };
    VectorView view{.point = fromFirstPixel(point),
                    .perDepthMm = fromFirstPixel(direction),
                    .depthMm = m_depthMm,
                    .scale = signOf(m_mode)};
    view.point.first = view.point.first + 0.5 * (m_size - Vec3{1, 1, 1});

    double nearestMm = 0;
    for (const Axis axis : allAxes) {
        nearestMm -= std::abs(centralRay[axis]) * m_size[axis] / 2 * m_spacingMm[axis];
    }
    if (vectors.diverges() && vectors.sourceDepthMm() > nearestMm) {
        view.depthMm.low = std::max(view.depthMm.low, vectors.sourceDepthMm());
    }
    view.limitsDepth = view.depthMm != unbounded;

    if (traitsOf(m_mode).quantity == Quantity::Total) {
        const double pixelMm2 = std::abs(dot(cross(u, v), centralRay));
        view.scale = vectors.diverges() ? 1 / m_sumStepMm : pixelMm2 / (m_spacingMm.x * m_spacingMm.y * m_spacingMm.z);
    }
    return view;
}

} // namespace raysum
