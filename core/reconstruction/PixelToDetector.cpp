#include "core/reconstruction/PixelToDetector.h"

namespace raysum {

std::vector<PixelToDetector> pixelToDetectorMaps(const ScanGeometry& geometry, IndexRange views) {
    const auto [nu, nv, suMm, svMm] = geometry.plane;
    const double firstUMm = static_cast<double>(1 - nu) / 2 * suMm - geometry.beam.isocenterMm.x;
    const double firstVMm = static_cast<double>(1 - nv) / 2 * svMm - geometry.beam.isocenterMm.y;
    const double depthPerMm = geometry.diverges() ? 1 / geometry.beam.sourceMm : 0;
    const double pitchMm = geometry.pitchAtAxisMm();
    const double axis = geometry.detector.axisColumn();

    std::vector<PixelToDetector> maps(views.count());
    for (std::int64_t view = views.begin; PixelToDetector& map : maps) {
        const auto [cos, sin] = rotation(geometry.anglesDeg.at(view++));
        map.depth = 1 + (sin * firstUMm + cos * firstVMm) * depthPerMm;
        map.depthPerU = sin * suMm * depthPerMm;
        map.depthPerV = cos * svMm * depthPerMm;
        map.origin = (cos * firstUMm - sin * firstVMm) / pitchMm + axis * map.depth;
        map.perU = cos * suMm / pitchMm + axis * map.depthPerU;
        map.perV = -sin * svMm / pitchMm + axis * map.depthPerV;
    }
    return maps;
}

} // namespace raysum
