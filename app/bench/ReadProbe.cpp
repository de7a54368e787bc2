#include "app/bench/ReadProbe.h"

#include "core/projection/Project.h"
#include "gpu/Bandwidth.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <numeric>

namespace raysum {
namespace {

/// Each thread reads four streams side by side, as the axis sums do: one alone does not reach the memory's rate.
std::uint8_t checksum(std::span<const std::uint8_t> bytes) {
    const auto ofRange = [bytes](const tbb::blocked_range<std::size_t>& range, std::uint8_t sum) {
        const auto part = bytes.subspan(range.begin(), range.size());
        const std::size_t quarter = part.size() / 4;
        for (std::size_t at = 0; at < quarter; ++at) {
            sum ^= part[at] ^ part[at + quarter] ^ part[at + 2 * quarter] ^ part[at + 3 * quarter];
        }
        return std::accumulate(part.begin() + 4 * quarter, part.end(), sum, std::bit_xor<>());
    };
    return tbb::parallel_reduce(tbb::blocked_range<std::size_t>(0, bytes.size()), std::uint8_t{}, ofRange,
                                std::bit_xor<>());
}

} // namespace

std::function<void()> readProbe(Backend& backend, const UploadedVolume& volume) {
    if (volume.voxels->memory() == MemorySpace::Device) {
        return deviceReadProbe(volume.voxels);
    }
    if (backend.kind() == BackendKind::Cuda) {
        // The voxels are streamed, so the bus bounds this, and not the sum.
        return [&backend, volume] {
            project(backend, volume, AxisProjectionRequest{Axis::X, {0, volume.size().x}}, ignoreProgress);
        };
    }
    return [voxels = volume.voxels->values()] {
        // Volatile, so that the compiler keeps the reads.
        [[maybe_unused]] const volatile std::uint8_t sum =
            checksum({reinterpret_cast<const std::uint8_t*>(voxels.bytes()), voxels.byteCount()});
    };
}

} // namespace raysum
