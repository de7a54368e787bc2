#pragma once

#include "core/binning/BinningJob.h"
#include "core/compute/BackendKind.h"
#include "core/compute/Image.h"
#include "core/compute/Progress.h"
#include "core/geometry/rays/Rays.h"
#include "core/projection/ProjectionPlan.h"
#include "core/statistics/Statistics.h"

namespace raysum {

class Reconstructor;

/// A volume whose voxels a back end has made ready with prepareVolume() or mask().
struct UploadedVolume : VolumeInfo {
    ImagePtr voxels;

    [[nodiscard]] const VolumeInfo& info() const { return *this; }
    [[nodiscard]] Volume toHost() const { return Volume(voxels->values(), info()); }
};

/// Sends a volume to a device while it is still being read.
class VolumeUpload {
public:
    virtual ~VolumeUpload() = default;

    /// The first `sliceCount` slices of `voxels` are final.
    virtual void addSlices(const Array& voxels, std::int64_t sliceCount) = 0;

    /// Waits for the end. Null unless these very voxels have all been added and have found room.
    [[nodiscard]] virtual ImagePtr finish(const Array& voxels) = 0;
};

struct DeviceMemoryUse {
    std::size_t peakBytes = 0;
    std::size_t allocationCount = 0; ///< Of device memory and of pinned memory.
};

/// The operations of one device. It holds no volume: results stay on the device as images, for the next operation to
/// take. Several threads may use it at once, and the same call gives the same bytes, given enough memory. Throws
/// DeviceError.
class Backend {
public:
    Backend() = default;
    virtual ~Backend() = default;
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;

    /// Cuda or Cpu.
    [[nodiscard]] virtual BackendKind kind() const = 0;
    /// Whether the device exists. The first call may start a driver.
    [[nodiscard]] virtual bool isAvailable() const = 0;
    /// Such as "NVIDIA H100 80GB HBM3" or "8 threads".
    [[nodiscard]] virtual std::string deviceName() const = 0;
    [[nodiscard]] virtual DeviceMemoryUse memoryUse() const = 0;

    /// A densely packed image on the device.
    [[nodiscard]] virtual ImagePtr upload(const Array& values, const Progress& progress) = 0;
    /// Lays voxels out for projections and statistics. Those that do not fit stay on the host, and are streamed.
    [[nodiscard]] virtual ImagePtr prepareVolume(const ImagePtr& voxels, const Progress& progress) = 0;
    /// The same while the voxels are read. Null where that gains nothing.
    [[nodiscard]] virtual std::unique_ptr<VolumeUpload> beginUpload() = 0;

    /// Callers use project() of Project.h, which makes the plans.
    [[nodiscard]] virtual std::shared_ptr<Image> project(const ProjectionPlan& plan, const Image& voxels,
                                                         const Progress& progress) = 0;
    /// Turns line integrals into exp(-muPerMm * integral), in place.
    virtual void applyTransmission(Image& integrals, double muPerMm) = 0;

    [[nodiscard]] virtual Reconstructor& reconstructor() = 0;

    [[nodiscard]] virtual Statistics statistics(const UploadedVolume& volume, const Selection& selection,
                                                const Progress& progress) = 0;
    /// Values outside `range` are left out. A range of no width is widened by 0.5 each way, as in NumPy.
    [[nodiscard]] virtual Histogram histogram(const UploadedVolume& volume, const Selection& selection,
                                              const Interval& range, int binCount, const Progress& progress) = 0;
    /// Each selected voxel once, in storage order.
    virtual void listVoxels(const UploadedVolume& volume, const Selection& selection, const TakeVoxels& take,
                            const Progress& progress) = 0;
    /// The stored values in their exactFloatType(), with NaN for all that is not selected.
    [[nodiscard]] virtual ImagePtr mask(const UploadedVolume& volume, const Selection& selection,
                                        const Progress& progress) = 0;

    /// `values` and `positions` are the job's, from upload(). Throws Error for a grid that is too large.
    [[nodiscard]] virtual BinningResult bin(const BinningJob& job, const Image& values, const Image& positions,
                                            const Progress& progress) = 0;
};

UploadedVolume uploadVolume(Backend& backend, const Volume& volume, const Progress& progress);

enum class PaddingRule : std::uint8_t { AsStored, LeftOut };

/// With nothing to leave out, the volume itself.
UploadedVolume maskVolume(Backend& backend, const UploadedVolume& volume, const Selection& selection,
                          const Progress& progress, PaddingRule padding = PaddingRule::AsStored);

} // namespace raysum
