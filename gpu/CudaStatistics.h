#pragma once

#include "core/statistics/StatisticsCalculator.h"
#include "gpu/transfer/DeviceVolume.h"

namespace raysum::gpu {

/// Makes the projector of a selection from its voxels on the device. Without them it has to stream a host copy.
using MakeRestricted = std::function<std::unique_ptr<Projector>(const Selection&, std::shared_ptr<DeviceVolume>)>;

/// What the measurers of one projector keep on the device from call to call.
struct MeasureCache {
    std::weak_ptr<const Volume> mask;
    std::shared_ptr<DeviceVolume> maskBits;
    std::vector<std::shared_ptr<DeviceVolume>> copies; ///< For restricted projectors, in use or idle.
};

/// A volume that is not `resident` is measured on the CPU, which reads it faster than the bus does.
std::unique_ptr<StatisticsCalculator> makeCudaStatistics(const Volume& volume, std::shared_ptr<DeviceVolume> resident,
                                                         const Pools& pools, MeasureCache& cache,
                                                         MakeRestricted makeRestricted);

} // namespace raysum::gpu
