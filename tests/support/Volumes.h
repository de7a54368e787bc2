#pragma once

#include "core/image/Volume.h"

#include <functional>

namespace raysum::test {

inline constexpr std::array allVoxelTypes{ScalarType::UInt8,   ScalarType::Int8,   ScalarType::UInt16,
                                          ScalarType::Int16,   ScalarType::UInt32, ScalarType::Int32,
                                          ScalarType::Float32, ScalarType::Float64};

/// Stores `valueAt(voxel)` in each voxel, in storage order. The values must fit `type`.
Volume makeVolume(const Size3& size, ScalarType type, const std::function<double(const Size3& voxel)>& valueAt);

Volume constantVolume(const Size3& size, ScalarType type, double value);

/// The same uniform noise on every call: over the whole range of an integer type, or else from -1000 to 3000.
Volume noiseVolume(const Size3& size, ScalarType type);

/// A copy of a float volume with NaN and infinities in random places, and with nothing else on its first line along
/// each axis.
Volume withMissing(const Volume& volume);

Volume withSpacing(Volume volume, const Vec3& spacingMm);
Volume withRescale(Volume volume, const Rescale& rescale);

} // namespace raysum::test
