#include "gpu/CudaBackProjector.h"

#include "gpu/KernelDispatcher.h"
#include "gpu/kernels/backprojection/BackProjection.h"
#include "gpu/runtime/Check.h"

#include <chrono>
#include <cmath>

namespace raysum::gpu {
namespace {

constexpr std::string_view doing = "back-projecting";

// About 5 ms on an H100.
constexpr std::int64_t samplesPerChunk = std::int64_t{1} << 34U;
constexpr std::int64_t binsPerChunk = std::int64_t{1} << 23U;

class CudaBackProjector final : public BackProjector {
public:
    explicit CudaBackProjector(BufferPool pool) : m_pool(std::move(pool)) {}

    Array backProject(const Array& filtered, const FbpParameters& reconstruction, IndexRange rows,
                      const Progress& progress) override {
        requireRows(filtered, reconstruction, rows);
        const auto [nu, nv, suMm, svMm] = reconstruction.plane;
        const std::int64_t columnCount = reconstruction.detector.columnCount;
        const std::vector<PixelToDetector> maps = pixelToDetectorMaps(reconstruction, rows);
        Array slice({nv, nu}, ScalarType::Float32);

        const std::int64_t rowCount = std::max<std::int64_t>(rows.count(), 1);
        const std::int64_t chunk = std::min(itemsWithin(samplesPerChunk, slice.count(), rowCount),
                                            itemsWithin(binsPerChunk, columnCount, rowCount));
        const auto sums = m_pool.acquire<float>(slice.shape(), "the reconstruction");
        const auto chunkRows = m_pool.acquire<float>({chunk, columnCount}, "the sinogram");
        const auto chunkMaps = m_pool.acquire<PixelToDetector>({chunk}, "the sinogram's angles");
        const Stream stream;
        const auto copy = [&](void* to, const void* from, std::size_t byteCount) {
            check(cudaMemcpyAsync(to, from, byteCount, cudaMemcpyDefault, stream.get()), doing);
            stream.finish(doing);
        };

        check(cudaMemsetAsync(sums.get(), 0, slice.byteCount(), stream.get()), doing);
        std::chrono::duration<double, std::milli> computing{};
        for (std::int64_t done = 0; done < rows.count(); done += chunk) {
            if (done > 0) {
                progress(static_cast<double>(done) / static_cast<double>(rows.count()));
            }
            const std::int64_t count = std::min(chunk, rows.count() - done);
            copy(chunkRows.get(), &filtered.as<float>()[(rows.begin + done) * columnCount],
                 count * columnCount * sizeof(float));
            copy(chunkMaps.get(), &maps[done], count * sizeof(PixelToDetector));
            const auto start = std::chrono::steady_clock::now();
            launchBackProjection({chunkRows.get(), chunkMaps.get(), count, columnCount,
                                  std::hypot(suMm, svMm) / reconstruction.detector.pitchMm, sums.get(), nu, nv},
                                 stream.get());
            stream.finish(doing);
            computing += std::chrono::steady_clock::now() - start;
        }
        copy(slice.bytes(), sums.get(), slice.byteCount());
        m_deviceMs = computing.count();
        return slice;
    }

    [[nodiscard]] std::optional<double> deviceMs() const override { return m_deviceMs; }

private:
    BufferPool m_pool;
    std::optional<double> m_deviceMs;
};

} // namespace

std::unique_ptr<BackProjector> makeCudaBackProjector(BufferPool pool) {
    return std::make_unique<CudaBackProjector>(std::move(pool));
}

} // namespace raysum::gpu
