#pragma once

#include "core/volume/Volume.h"

#include <functional>

namespace raysum::test {

inline constexpr std::array allVoxelTypes{ValueType::UInt8,  ValueType::Int8,  ValueType::UInt16,  ValueType::Int16,
                                          ValueType::UInt32, ValueType::Int32, ValueType::Float32, ValueType::Float64};

/// Stores `valueAt(voxel)` in each voxel, in storage order. The values must fit `type`.
Volume makeVolume(const Size3& size, ValueType type, const std::function<double(const Size3& voxel)>& valueAt);

Volume constantVolume(const Size3& size, ValueType type, double value);

/// The same uniform noise on every call: over the whole range of an integer type, or else from -1000 to 3000.
Volume noiseVolume(const Size3& size, ValueType type);

/// A copy of a float volume with NaN and infinities strewn in, and with nothing else on its first line along each axis.
Volume withHoles(const Volume& volume);

Volume withSpacing(Volume volume, const Vec3& spacingMm);
Volume withRescale(Volume volume, const Rescale& rescale);

} // namespace raysum::test
