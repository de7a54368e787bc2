#include "core/cpu/CpuProjector.h"

#include "core/compute/HostImage.h"
#include "core/cpu/AxisProjection.h"
#include "core/cpu/ConeBeamProjection.h"
#include "core/cpu/ParallelBeamProjection.h"
#include "core/geometry/rays/Beams.h"
#include "core/projection/SlabSum.h"
#include "core/projection/Xray.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>
#include <tbb/task_arena.h>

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

void traceRays(const AngleJob& job, Array& result, const Progress& progress) {
    (job.request.beam.kind == BeamKind::Parallel ? projectAtAngles : projectBeam)(job, result, progress);
}

/// Keeps nothing between requests, which is what lets project() be called again from its own progress.
class CpuProjector final : public Projector {
public:
    explicit CpuProjector(Volume volume) : m_volume(std::move(volume)) {}

    std::shared_ptr<const Image> project(const ProjectionRequest& request, const Progress& progress) override {
        const auto finished = [&](const auto& kind) {
            Array values = compute(kind, progress);
            finishXray(kind.reduction, values);
            return values;
        };
        return std::make_shared<HostImage>(std::visit(finished, request));
    }

    void readAllVoxels() override {
        m_checksum =
            checksum({reinterpret_cast<const std::uint8_t*>(m_volume.voxels.bytes()), m_volume.voxels.byteCount()});
    }

    [[nodiscard]] BackendKind backend() const override { return BackendKind::Cpu; }

    [[nodiscard]] std::string deviceName() const override {
        const int threads = tbb::this_task_arena::max_concurrency();
        return std::to_string(threads) + (threads == 1 ? " thread" : " threads");
    }

private:
    [[nodiscard]] Array compute(const AxisProjectionRequest& request, const Progress& progress) const {
        return projectAlongAxis(m_volume, request, resultType(m_volume, request), progress);
    }

    [[nodiscard]] Array compute(const ViewRequest& view, const Progress& progress) const {
        const SinogramRequest oneAngle = asSinograms(m_volume.size(), view);
        Array result(resultShape(m_volume, view), ScalarType::Float32);
        traceRays({&m_volume, sampleTransformSpec(m_volume, view.reduction), oneAngle, view.depthMm}, result, progress);
        return result;
    }

    [[nodiscard]] Array compute(const SinogramRequest& request, const Progress& progress) const {
        Array result(resultShape(m_volume, request), ScalarType::Float32);
        if (request.eachSlice || request.beam.kind == BeamKind::Cone) {
            traceRays({&m_volume, sampleTransformSpec(m_volume, request.reduction), request}, result, progress);
            return result;
        }
        // The slices are added once, and not at every angle.
        const auto sliceCount = static_cast<double>(request.slices.count());
        const double summing = sliceCount / (sliceCount + static_cast<double>(request.anglesDeg.size()));
        const auto inDouble = [this](const AxisProjectionRequest& along, const Progress& part) {
            return projectAlongAxis(m_volume, along, ScalarType::Float64, part);
        };
        const Volume slice = summedSlices(m_volume, request, inDouble, partOf(progress, {0, summing}));
        const SinogramRequest ofSlice = slabSumSinogram(request);
        traceRays({&slice, slabSumTransformSpec(m_volume, request), ofSlice}, result, partOf(progress, {summing, 1}));
        return result;
    }

    Volume m_volume;
    std::uint8_t m_checksum = 0; ///< Keeps the compiler from dropping the reads of readAllVoxels().
};

} // namespace

std::unique_ptr<Projector> makeCpuProjector(const Volume& volume) {
    return std::make_unique<CpuProjector>(volume);
}

} // namespace raysum
