#include "core/reconstruction/PixelToDetector.h"

namespace raysum {

std::vector<PixelToDetector> pixelToDetectorMaps(const FbpParameters& parameters, IndexRange rows) {
    const SliceGrid& plane = parameters.plane;
    const Detector& detector = parameters.detector;
    std::vector<PixelToDetector> maps;
    maps.reserve(rows.count());
    for (std::int64_t row = rows.begin; row < rows.end; ++row) {
        const auto [cos, sin] = rotation(parameters.anglesDeg.at(row));
        const PixelToDetector fromCenter{detector.axisColumn(), cos * plane.suMm / detector.pitchMm,
                                         -sin * plane.svMm / detector.pitchMm};
        const double origin =
            fromCenter.columnAt(static_cast<double>(1 - plane.nu) / 2, static_cast<double>(1 - plane.nv) / 2);
        maps.push_back({origin, fromCenter.perU, fromCenter.perV});
    }
    return maps;
}

void requireRows(const Shape& sinogram, const FbpParameters& parameters, IndexRange rows) {
    const std::int64_t angleCount = std::ssize(parameters.anglesDeg);
    if (sinogram != Shape{angleCount, parameters.detector.columnCount} || rows.begin < 0 || rows.count() < 0 ||
        rows.end > angleCount) {
        throw std::logic_error("the sinogram does not fit its angles and its detector");
    }
}

} // namespace raysum
