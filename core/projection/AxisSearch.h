#pragma once

#include "core/projection/ProjectionPlan.h"
#include "core/projection/ValueTransform.h"

namespace raysum {

/// Which of a ray's stored values is looked for.
enum class AxisTarget : std::uint8_t { Largest, Smallest, FirstLabel, LastLabel };

/// Whether a voxel takes the place of the one that was found among those before it. Stored values are compared, so no
/// rounding makes or breaks a tie.
template <typename Voxel>
RAYSUM_HOST_DEVICE bool replacesFound(AxisTarget target, Voxel value, Voxel found, bool hasFound) {
    const bool isValue = ValueTransform<double>::isFiniteVoxel(value);
    if (target == AxisTarget::Largest || target == AxisTarget::Smallest) {
        return isValue & (!hasFound | (target == AxisTarget::Largest ? value > found : value < found));
    }
    return isValue & (value != 0) & (!hasFound | (target == AxisTarget::LastLabel));
}

/// A plan's search along an axis, as both back ends run it. Rays are numbered as the values of the result are.
template <typename Voxel>
struct AxisSearch {
    const Voxel* first = nullptr; ///< Of the slab.
    Size3 size;                   ///< With x along the rays, y along u and z along v, as are the strides.
    Size3 strides;
    AxisTarget target = AxisTarget::Largest;
    std::int64_t firstIndex = 0;

    AxisSearch(const ProjectionPlan& plan, const std::byte* voxels, const Size3& volumeSize, const Size3& volumeStrides)
        : firstIndex(plan.firstIndex) {
        const auto& request = std::get<AxisProjectionRequest>(plan.request);
        const auto [u, v] = planeAxes(request.axis);
        size = {request.slab.count(), volumeSize[u], volumeSize[v]};
        strides = {volumeStrides[request.axis], volumeStrides[u], volumeStrides[v]};
        first = reinterpret_cast<const Voxel*>(voxels) + request.slab.begin * strides.x;
        if (plan.search == RaySearch::Maximum) {
            target = plan.rescale.slope < 0 ? AxisTarget::Smallest : AxisTarget::Largest;
        } else {
            target = plan.search == RaySearch::FirstLabel ? AxisTarget::FirstLabel : AxisTarget::LastLabel;
        }
    }

    [[nodiscard]] RAYSUM_HOST_DEVICE std::int64_t rayCount() const { return size.y * size.z; }

    [[nodiscard]] RAYSUM_HOST_DEVICE const Voxel* startOf(std::int64_t ray) const {
        return first + ray % size.y * strides.y + ray / size.y * strides.z;
    }

    /// `step` is negative where nothing was found.
    [[nodiscard]] RAYSUM_HOST_DEVICE double resultOf(Voxel found, std::int64_t step) const {
        if (target == AxisTarget::FirstLabel || target == AxisTarget::LastLabel) {
            return step < 0 ? 0 : static_cast<double>(found);
        }
        return step < 0 ? missingValue<double> : static_cast<double>(firstIndex + step);
    }

    [[nodiscard]] RAYSUM_HOST_DEVICE double trace(std::int64_t ray) const {
        const Voxel* voxels = startOf(ray);
        Voxel found = 0;
        std::int64_t foundStep = -1;
        for (std::int64_t step = 0; step < size.x; ++step) {
            if (const Voxel value = voxels[step * strides.x]; replacesFound(target, value, found, foundStep >= 0)) {
                found = value;
                foundStep = step;
            }
        }
        return resultOf(found, foundStep);
    }
};

} // namespace raysum
