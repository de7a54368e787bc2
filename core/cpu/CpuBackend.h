#pragma once

#include "core/compute/Backend.h"
#include "core/cpu/reconstruction/CpuReconstructor.h"

namespace raysum {

/// Uses all cores, and keeps nothing between calls.
class CpuBackend : public Backend {
public:
    [[nodiscard]] BackendKind kind() const override { return BackendKind::Cpu; }
    [[nodiscard]] bool isAvailable() const override { return true; }
    [[nodiscard]] std::string deviceName() const override;
    [[nodiscard]] DeviceMemoryUse memoryUse() const override { return {}; }

    [[nodiscard]] ImagePtr upload(const Array& values, const Progress& progress) override;
    [[nodiscard]] ImagePtr prepareVolume(const ImagePtr& voxels, const Progress& progress) override;
    [[nodiscard]] std::unique_ptr<VolumeUpload> beginUpload() override { return nullptr; }

    [[nodiscard]] std::shared_ptr<Image> project(const ProjectionPlan& plan, const Image& voxels,
                                                 const Progress& progress) override;
    void applyTransmission(Image& integrals, double muPerMm) override;

    [[nodiscard]] Reconstructor& reconstructor() override { return m_reconstructor; }

    [[nodiscard]] Statistics statistics(const UploadedVolume& uploaded, const Selection& selection,
                                        const Progress& progress) override;
    [[nodiscard]] Histogram histogram(const UploadedVolume& uploaded, const Selection& selection, const Interval& range,
                                      int binCount, const Progress& progress) override;
    void listVoxels(const UploadedVolume& uploaded, const Selection& selection, const TakeVoxels& take,
                    const Progress& progress) override;
    [[nodiscard]] ImagePtr mask(const UploadedVolume& uploaded, const Selection& selection,
                                const Progress& progress) override;

    [[nodiscard]] BinningResult bin(const BinningJob& job, const Image& values, const Image& positions,
                                    const Progress& progress) override;

private:
    CpuReconstructor m_reconstructor;
};

/// [z, y, x / 8]: bit x % 8 says whether the mask selects a voxel.
Array maskBits(const Volume& mask, const Progress& progress);

} // namespace raysum
