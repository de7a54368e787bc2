#include "core/geometry/rays/BeamRays.h"

#include "core/projection/Reducers.h"

#include <algorithm>

namespace raysum {
namespace {

Vec3 asReal(const Size3& size) {
    return {static_cast<double>(size.x), static_cast<double>(size.y), static_cast<double>(size.z)};
}

} // namespace

BeamRays::BeamRays(const Size3& size, const Vec3& spacingMm, const SinogramRequest& request,
                   const std::optional<Interval>& depthMm)
    : m_size(inBeamFrame(asReal(size), request.rotationAxis)),
      m_spacingMm(inBeamFrame(spacingMm, request.rotationAxis)),
      m_isocenterMm(inBeamFrame(request.beam.isocenterMm, request.rotationAxis)),
      m_depthMm(depthMm.value_or(Interval{-HUGE_VAL, HUGE_VAL})), m_sourceMm(request.beam.sourceMm),
      m_axisColumn(request.detector.axisColumn()),
      m_tangentPerColumn(request.detector.pitchMm / (request.beam.sourceMm + request.beam.detectorMm)),
      m_adds(isAdditive(request.reduction.mode)),
      m_scale(request.reduction.mode == ProjectionMode::Sum ? 1 / std::min(m_spacingMm.x, m_spacingMm.y)
                                                            : signOf(request.reduction.mode)) {
    if (request.beam.kind == BeamKind::Cone) {
        m_levelRow = static_cast<double>(request.beam.rowCount - 1) / 2;
        m_levelSlice = (m_size.z - 1) / 2 + m_isocenterMm.z / m_spacingMm.z;
        m_gapPerMm = m_tangentPerColumn / m_spacingMm.z;
        m_gap = m_gapPerMm * m_sourceMm;
    }
}

} // namespace raysum
