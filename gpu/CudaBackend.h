#pragma once

#include "core/compute/Backend.h"
#include "gpu/DeviceImage.h"
#include "gpu/kernels/statistics/Kernels.h"

#include <mutex>

namespace raysum::gpu {

/// Each call runs on the calling thread's stream, takes its working memory from the pools, and leaves the stream idle
/// whenever it reports progress. Voxels on the host are streamed through the device for a projection. For statistics
/// the CPU reads them, which is faster than the bus.
class CudaBackend final : public Backend {
public:
    explicit CudaBackend(std::optional<std::size_t> limitBytes);

    [[nodiscard]] BackendKind kind() const override { return BackendKind::Cuda; }
    [[nodiscard]] bool isAvailable() const override;
    [[nodiscard]] std::string deviceName() const override;
    [[nodiscard]] DeviceMemoryUse memoryUse() const override;

    [[nodiscard]] ImagePtr upload(const Array& values, const Progress& progress) override;
    [[nodiscard]] ImagePtr prepareVolume(const ImagePtr& voxels, const Progress& progress) override;
    [[nodiscard]] std::unique_ptr<VolumeUpload> beginUpload() override;

    [[nodiscard]] std::shared_ptr<Image> project(const ProjectionPlan& plan, const Image& voxels,
                                                 const Progress& progress) override;
    void applyTransmission(Image& integrals, double muPerMm) override;

    [[nodiscard]] Reconstructor& reconstructor() override;

    [[nodiscard]] Statistics statistics(const UploadedVolume& volume, const Selection& selection,
                                        const Progress& progress) override;
    [[nodiscard]] Histogram histogram(const UploadedVolume& volume, const Selection& selection, const Interval& range,
                                      int binCount, const Progress& progress) override;
    void listVoxels(const UploadedVolume& volume, const Selection& selection, const TakeVoxels& take,
                    const Progress& progress) override;
    [[nodiscard]] ImagePtr mask(const UploadedVolume& volume, const Selection& selection,
                                const Progress& progress) override;

    [[nodiscard]] BinningResult bin(const BinningJob& job, const Image& values, const Image& positions,
                                    const Progress& progress) override;

private:
    struct Selected {
        SelectedVoxels voxels;
        ImagePtr maskBits; ///< Keeps those of `voxels` alive.
    };

    Selected select(const UploadedVolume& volume, const Selection& selection, const Progress& progress);

    /// The free memory as it was when the volumes on the device last changed. Asking for each request would be slow.
    [[nodiscard]] std::size_t roomBytes();

    Pools m_pools;
    std::shared_ptr<Reconstructor> m_reconstructor;

    std::mutex m_mutex;
    std::size_t m_roomBytes = 0;
    std::optional<std::size_t> m_roomVersion;
    std::weak_ptr<const Volume> m_mask;
    ImagePtr m_maskBits;
};

} // namespace raysum::gpu
