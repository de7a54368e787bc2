#pragma once

#include <cstddef>

namespace raysum {

/// Where a version of the NIfTI header keeps its fields.
struct NiftiLayout {
    std::size_t size, magic, dim, datatype, pixdim, voxOffset, slope, units, qformCode, quaternion, sform;
};

inline constexpr NiftiLayout nifti1Layout{348, 344, 40, 70, 76, 108, 112, 123, 252, 256, 280};
inline constexpr NiftiLayout nifti2Layout{540, 4, 16, 12, 104, 168, 176, 500, 344, 352, 400};

} // namespace raysum
