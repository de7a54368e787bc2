#pragma once

// Reads single voxels of any type, for kernels that are not worth a copy for each type.

#include "gpu/kernels/statistics/Kernels.h"

#include <limits>

namespace raysum::gpu {

/// The mask's bits from column `x` up to the next multiple of 16.
__device__ inline unsigned maskBitsAt(const DeviceVolumeView& mask, int x, int y, int z) {
    const auto* row = reinterpret_cast<const std::uint16_t*>(mask.bytes + y * mask.strides.y + z * mask.strides.z);
    return __ldg(row + x / 16) >> x % 16;
}

__device__ inline double storedValue(const DeviceVolumeView& voxels, std::int64_t index) {
    return withVoxelType(
        voxels.type, [&]<typename T>(T) -> double { return __ldg(reinterpret_cast<const T*>(voxels.bytes) + index); });
}

/// One row of a volume, which need not lie in the selection's box.
class SelectedRow {
public:
    __device__ SelectedRow(const SelectedVoxels& selected, int y, int z) : m_selected(selected), m_y(y), m_z(z) {
        const Box& box = selected.selection.box;
        if (y >= box.y.begin && y < box.y.end && z >= box.z.begin && z < box.z.end) {
            m_columns = selected.selection.columns(y, z);
        }
    }

    /// The stored value, or NaN for a voxel that is left out.
    __device__ double operator[](int x) const {
        constexpr double leftOut = std::numeric_limits<double>::quiet_NaN();
        const auto& [voxels, selection, mask] = m_selected;
        if (x < m_columns.begin || x >= m_columns.end) {
            return leftOut;
        }
        const double value = storedValue(voxels, x + m_y * voxels.strides.y + m_z * voxels.strides.z);
        const bool isMarked = mask.bytes == nullptr || (maskBitsAt(mask, x, m_y, m_z) & 1U) != 0;
        const bool isInRange = value >= selection.values.low && value <= selection.values.high;
        return isMarked && isInRange && !selection.isPadding(value) ? value : leftOut;
    }

private:
    const SelectedVoxels& m_selected;
    int m_y;
    int m_z;
    IndexRange m_columns;
};

/// The same by an index into the unpadded volume.
__device__ inline double selectedValue(const SelectedVoxels& selected, std::int64_t index) {
    const Size3& size = selected.voxels.size;
    const std::int64_t row = index / size.x;
    return SelectedRow(selected, static_cast<int>(row % size.y),
                       static_cast<int>(row / size.y))[static_cast<int>(index % size.x)];
}

} // namespace raysum::gpu
