#include "core/compute/BlockPlan.h"
#include "gpu/CudaBackend.h"
#include "gpu/kernels/backprojection/BackProjection.h"
#include "gpu/runtime/Check.h"
#include "gpu/runtime/Stream.h"

namespace raysum::gpu {

ImagePtr CudaBackend::backProject(const Image& filtered, const FbpParameters& parameters, IndexRange rows,
                                  const Progress& progress) {
    constexpr std::string_view doing = "back-projecting";
    constexpr std::int64_t samplesPerLaunch = std::int64_t{1} << 34U; // About 5 ms on an H100.
    constexpr std::int64_t valuesPerLaunch = std::int64_t{1} << 23U;

    requireRows(filtered.shape(), parameters, rows);
    if (filtered.type() != ScalarType::Float32) {
        throw std::logic_error("a filtered sinogram is of Float32");
    }
    const auto [nu, nv, suMm, svMm] = parameters.plane;
    const std::int64_t columnCount = parameters.detector.columnCount;
    const std::int64_t rowCount = std::max<std::int64_t>(rows.count(), 1);
    const std::int64_t step =
        std::min(itemsWithin(samplesPerLaunch, nu * nv, rowCount), itemsWithin(valuesPerLaunch, columnCount, rowCount));

    const bool isOnHost = filtered.memory() == MemorySpace::Host;
    const Array onHost = isOnHost ? filtered.values() : Array();
    auto slice = std::make_shared<DeviceImage>(Shape{nv, nu}, ScalarType::Float32, m_pools, "the reconstruction");
    const auto staged = isOnHost ? m_pools.device.acquire<float>({step, columnCount}, "the sinogram") : nullptr;
    const auto deviceMaps = m_pools.device.acquire<PixelToDetector>({step}, "the sinogram's angles");
    const Stream& stream = threadStream();
    const auto send = [&](void* to, const void* from, std::size_t byteCount) {
        check(cudaMemcpyAsync(to, from, byteCount, cudaMemcpyHostToDevice, stream.get()), doing);
    };

    check(cudaMemsetAsync(slice->bytes(), 0, byteCountOf(slice->shape(), sizeof(float)), stream.get()), doing);
    for (const IndexRange& part : splitRange(rows, step)) {
        // The host prepares the next launch while the last one runs.
        const std::vector<PixelToDetector> maps = pixelToDetectorMaps(parameters, part);
        if (part.begin > rows.begin) {
            stream.finish(doing);
            progress(static_cast<double>(part.begin - rows.begin) / static_cast<double>(rows.count()));
        }
        const float* values = reinterpret_cast<const float*>(isOnHost ? onHost.bytes() : viewOf(filtered).bytes) +
                              part.begin * columnCount;
        if (isOnHost) {
            send(staged.get(), values, part.count() * columnCount * sizeof(float));
        }
        send(deviceMaps.get(), maps.data(), std::span(maps).size_bytes());
        launchBackProjection({isOnHost ? staged.get() : values, deviceMaps.get(), part.count(), columnCount,
                              std::hypot(suMm, svMm) / parameters.detector.pitchMm,
                              reinterpret_cast<float*>(slice->bytes()), nu, nv},
                             stream.get());
    }
    stream.finish(doing);
    return slice;
}

} // namespace raysum::gpu
