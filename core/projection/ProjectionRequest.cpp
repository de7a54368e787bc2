#include "core/projection/ProjectionRequest.h"

#include "core/geometry/rays/Beams.h"

#include <cmath>

namespace raysum {
namespace {

bool isWhole(double value) {
    return value == std::trunc(value);
}

bool sumFitsInt64(const Volume& volume, const AxisProjectionRequest& request) {
    const auto [slope, intercept] = volume.rescale;
    const double background = request.reduction.background.value_or(0);
    if (!isInteger(volume.voxels.type()) || !isWhole(slope) || !isWhole(intercept) || !isWhole(background)) {
        return false;
    }
    const double largestStored = std::ldexp(1.0, 8 * static_cast<int>(bytesPerValue(volume.voxels.type())));
    const double largestTerm = std::abs(slope) * largestStored + std::abs(intercept) + std::abs(background);
    return largestTerm * static_cast<double>(request.slab.count()) < 0x1p62;
}

} // namespace

Shape resultShape(const Volume& volume, const ProjectionRequest& request) {
    const Size3 size = volume.size();
    if (const auto* axis = std::get_if<AxisProjectionRequest>(&request)) {
        const auto [u, v] = planeAxes(axis->axis);
        return {size[v], size[u]};
    }
    if (const auto* view = std::get_if<ViewRequest>(&request)) {
        return {viewRowCount(size, *view), view->detector.columnCount};
    }
    const auto& sinogram = std::get<SinogramRequest>(request);
    Shape shape{std::ssize(sinogram.anglesDeg), sinogram.detector.columnCount};
    if (sinogram.eachSlice) {
        shape.insert(shape.begin(), sinogram.slices.count());
    }
    return shape;
}

ScalarType resultType(const Volume& volume, const ProjectionRequest& request) {
    const auto* axis = std::get_if<AxisProjectionRequest>(&request);
    if (axis == nullptr) {
        return ScalarType::Float32;
    }
    return axis->reduction.mode == ProjectionMode::Sum && sumFitsInt64(volume, *axis) ? ScalarType::Int64
                                                                                      : ScalarType::Float64;
}

} // namespace raysum
