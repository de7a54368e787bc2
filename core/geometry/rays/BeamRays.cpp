#include "core/geometry/rays/BeamRays.h"

#include <algorithm>

namespace raysum {

BeamRays::BeamRays(const Size3& size, const Vec3& spacingMm, const RayProjectionRequest& request)
    : m_depthMm(request.depthMm.value_or(unbounded)), m_adds(isAdditive(request.reduction.mode)) {
    const auto& [rotationAxis, anglesDeg, detector, beam, freeView] = request.circular();
    m_size = inBeamFrame(toVec3(size), rotationAxis);
    m_spacingMm = inBeamFrame(spacingMm, rotationAxis);
    m_isocenterMm = inBeamFrame(beam.isocenterMm, rotationAxis);
    m_sourceMm = beam.sourceMm;
    m_axisColumn = detector.axisColumn();
    m_tangentPerColumn = detector.pitchMm / (beam.sourceMm + beam.detectorMm);
    const ModeTraits mode = traitsOf(request.reduction.mode);
    m_scale = mode.quantity == Quantity::Total ? 1 / std::min(m_spacingMm.x, m_spacingMm.y) : mode.sign;
    if (beam.kind == BeamKind::Cone) {
        m_levelRow = static_cast<double>(beam.rowCount - 1) / 2;
        m_levelSlice = (m_size.z - 1) / 2 + m_isocenterMm.z / m_spacingMm.z;
        m_gapPerMm = m_tangentPerColumn / m_spacingMm.z;
        m_gap = m_gapPerMm * m_sourceMm;
    }
}

} // namespace raysum
