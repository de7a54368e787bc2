#include "gpu/Bandwidth.h"

#include "gpu/DeviceImage.h"
#include "gpu/kernels/elementwise/BandwidthProbe.h"
#include "gpu/runtime/Check.h"
#include "gpu/transfer/StagedCopier.h"

namespace raysum {
namespace {

std::shared_ptr<std::byte> probeBuffer(MemorySpace memory, std::size_t byteCount) {
    return gpu::BufferPool(memory, std::make_shared<gpu::MemoryBudget>(std::nullopt))
        .acquireBytes(byteCount, "the benchmark");
}

} // namespace

std::function<void()> deviceReadProbe(const ImagePtr& voxels) {
    return [voxels, sink = probeBuffer(MemorySpace::Device, sizeof(unsigned))] {
        const gpu::Stream& stream = gpu::threadStream();
        gpu::launchBandwidthProbe(gpu::viewOf(*voxels), reinterpret_cast<unsigned*>(sink.get()), stream.get());
        stream.finish("reading the volume");
    };
}

std::function<void()> pinnedUploadProbe(std::size_t byteCount) {
    const std::size_t step = std::min(byteCount, 4 * gpu::StagedCopier::fullSlotBytes);
    return [=, source = probeBuffer(MemorySpace::Host, step), target = probeBuffer(MemorySpace::Device, step)] {
        const gpu::Stream& stream = gpu::threadStream();
        for (std::size_t sent = 0; sent < byteCount; sent += step) {
            gpu::check(cudaMemcpyAsync(target.get(), source.get(), std::min(step, byteCount - sent),
                                       cudaMemcpyHostToDevice, stream.get()),
                       "timing the bus");
        }
        stream.finish("timing the bus");
    };
}

} // namespace raysum
