#pragma once

#include "core/Error.h"
#include "core/cpu/CpuBackend.h"

#include <atomic>

namespace raysum::test {

/// The CPU under the name of a GPU, which counts its calls and can be made to fail.
struct SimulatedGpu : CpuBackend {
    bool available = true;
    bool isFull = false;
    bool isLost = false;
    std::atomic<int> uploadCount = 0;
    std::atomic<int> maskCount = 0;

    [[nodiscard]] BackendKind kind() const override { return BackendKind::Cuda; }
    [[nodiscard]] bool isAvailable() const override { return available; }

    ImagePtr prepareVolume(const ImagePtr& voxels, const Progress& progress) override {
        if (isFull) {
            throw OutOfDeviceMemory("device full");
        }
        progress(1);
        ++uploadCount;
        return CpuBackend::prepareVolume(voxels, progress);
    }

    ImagePtr mask(const UploadedVolume& volume, const Selection& selection, const Progress& progress) override {
        ++maskCount;
        return CpuBackend::mask(volume, selection, progress);
    }

    std::shared_ptr<Image> project(const ProjectionPlan& plan, const Image& voxels, const Progress& progress) override {
        if (isLost) {
            throw DeviceError("device lost");
        }
        return CpuBackend::project(plan, voxels, progress);
    }
};

} // namespace raysum::test
