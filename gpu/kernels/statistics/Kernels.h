#pragma once

#include "core/statistics/Moments.h"
#include "core/statistics/RawValueSelection.h"
#include "gpu/kernels/DeviceVolumeView.h"

#include <cuda_runtime_api.h>

namespace raysum::gpu {

/// A selection of voxels on the device. Only launchMaskedCopy() takes one that isEmpty().
struct SelectedVoxels {
    DeviceVolumeView voxels;
    RawValueSelection selection;
    DeviceVolumeView mask; ///< Its maskBits(), or no bytes.

    /// Those of the box's whole slices, in the unpadded volume.
    [[nodiscard]] IndexRange indices() const {
        const std::int64_t perSlice = voxels.size.x * voxels.size.y;
        return {selection.box.z.begin * perSlice, selection.box.z.end * perSlice};
    }
};

/// How many Moments launchMoments() needs room for.
std::int64_t momentsPartCount(const SelectedVoxels& selected);

/// The first part ends up with those of all.
void launchMoments(const SelectedVoxels& selected, Moments* parts, cudaStream_t stream);

struct HistogramJob {
    SelectedVoxels selected;        ///< Each of them lies in a bin.
    std::span<const double> starts; ///< See RawValueBins.
    const double* deviceStarts;
    unsigned long long* counts; ///< They are added to.
};

void launchHistogram(const HistogramJob& job, cudaStream_t stream);

struct ListJob {
    SelectedVoxels selected;
    IndexRange indices; ///< Into the unpadded volume; fewer than 2^31.
    std::int64_t* list;
    int* count;
};

std::size_t listWorkingBytes(const ListJob& job);
void launchCompactIndices(const ListJob& job, std::span<std::byte> working, cudaStream_t stream);

/// Fills `bytes`, which have the layout and the float type of `copy`, with NaN for what is left out.
void launchMaskedCopy(const SelectedVoxels& selected, const DeviceVolumeView& copy, std::byte* bytes,
                      cudaStream_t stream);

} // namespace raysum::gpu
