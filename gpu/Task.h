#pragma once

#include "core/projection/ValueRule.h"

namespace raysum::gpu {

/// A request with all that it needs to know of its volume except the voxels. So it serves any part of them alike.
struct Task {
    Request request;
    Shape resultShape;
    ValueType resultType = ValueType::Float32;
    Rescale rescale;
    Vec3 spacingMm;
    ValueRule rule; ///< For rays at an angle. Along an axis it only says whether a sum keeps holes.
};

/// For any request but a sinogram of several summed slices.
Task taskOf(const Volume& volume, const Request& request);

/// Such a sinogram takes two tasks. The first adds up the slices, and the second takes that sum as its volume.
struct SlabTasks {
    Task sum;
    Task sinogram;
};

std::optional<SlabTasks> slabTasksOf(const Volume& volume, const Request& request);

} // namespace raysum::gpu
