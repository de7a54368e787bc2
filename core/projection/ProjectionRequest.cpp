#include "core/projection/ProjectionRequest.h"

#include <cmath>

namespace raysum {
namespace {

bool isWhole(double value) {
    return value == std::trunc(value);
}

bool sumFitsInt64(const VolumeInfo& volume, const AxisProjectionRequest& request) {
    const auto [slope, intercept] = volume.rescale;
    const double background = request.reduction.background.value_or(0);
    if (!isInteger(volume.type) || !isWhole(slope) || !isWhole(intercept) || !isWhole(background) ||
        request.reduction.boneGain != 1) {
        return false;
    }
    const double largestStored = std::ldexp(1.0, 8 * static_cast<int>(bytesPerValue(volume.type)));
    const double largestTerm = std::abs(slope) * largestStored + std::abs(intercept) + std::abs(background);
    return largestTerm * static_cast<double>(request.slab.count()) < 0x1p62;
}

} // namespace

std::int64_t RayProjectionRequest::viewCount() const {
    return isCircular() ? std::ssize(circular().anglesDeg) : std::ssize(std::get<ProjectionGeometry>(geometry).views);
}

std::int64_t RayProjectionRequest::columnCount() const {
    return isCircular() ? circular().detector.columnCount : std::get<ProjectionGeometry>(geometry).columnCount;
}

ResultStrides RayProjectionRequest::resultStrides() const {
    return layout == RayLayout::ProjectionStack ? ResultStrides{rows.count() * columnCount(), columnCount()}
                                                : ResultStrides{columnCount(), viewCount() * columnCount()};
}

const RayProjectionRequest* asProjection(const ProjectionRequest& request) {
    const auto* rays = std::get_if<RayProjectionRequest>(&request);
    return rays != nullptr && rays->layout == RayLayout::Projection ? rays : nullptr;
}

const RayProjectionRequest* asSinogram(const ProjectionRequest& request) {
    const auto* rays = std::get_if<RayProjectionRequest>(&request);
    return rays != nullptr && (rays->layout == RayLayout::Sinogram || rays->layout == RayLayout::SinogramStack)
               ? rays
               : nullptr;
}

const Reduction& reductionOf(const ProjectionRequest& request) {
    return std::visit([](const auto& each) -> const Reduction& { return each.reduction; }, request);
}

bool showsVoxelValues(const ProjectionRequest& request) {
    const RayProjectionRequest* sinogram = asSinogram(request);
    const Quantity quantity = traitsOf(reductionOf(request).mode).quantity;
    return (quantity == Quantity::VoxelValue || quantity == Quantity::Position) &&
           (sinogram == nullptr || sinogram->rows.count() == 1);
}

Shape resultShape(const Size3& volumeSize, const ProjectionRequest& request) {
    if (const auto* along = std::get_if<AxisProjectionRequest>(&request)) {
        const auto [u, v] = planeAxes(along->axis);
        return {volumeSize[v], volumeSize[u]};
    }
    const auto& rays = std::get<RayProjectionRequest>(request);
    if (rays.layout == RayLayout::SinogramStack) {
        return {rays.rows.count(), rays.viewCount(), rays.columnCount()};
    }
    if (rays.layout == RayLayout::ProjectionStack) {
        return {rays.viewCount(), rays.rows.count(), rays.columnCount()};
    }
    return {rays.layout == RayLayout::Projection ? rays.rows.count() : rays.viewCount(), rays.columnCount()};
}

ScalarType resultType(const VolumeInfo& volume, const ProjectionRequest& request) {
    const auto* axis = std::get_if<AxisProjectionRequest>(&request);
    if (axis == nullptr) {
        return ScalarType::Float32;
    }
    return axis->reduction.mode == ProjectionMode::Sum && sumFitsInt64(volume, *axis) ? ScalarType::Int64
                                                                                      : ScalarType::Float64;
}

} // namespace raysum
