#include "app/bench/BinningBenchmark.h"

#include "app/bench/Accuracy.h"
#include "app/bench/Workloads.h"
#include "core/cpu/CpuBackend.h"

#include <random>

namespace raysum {

BinningJob binningNoise(const Size3& cells) {
    const std::int64_t count = 4 * cells.x * cells.y * cells.z;
    BinningJob job{.values = NoiseVolume{{count, 1, 1}}.make().voxels,
                   .positions = Array({1, 1, 3 * count}, ScalarType::Float64),
                   .map = {.kind = CellMap::Kind::Points, .box = wholeBox(cells)}};
    std::mt19937_64 bits(static_cast<std::uint64_t>(count));
    const std::span<double> positions = job.positions.as<double>();
    for (std::size_t i = 0; i < positions.size(); ++i) {
        positions[i] = static_cast<double>(bits() % cells[allAxes.at(i % 3)]);
    }
    return job;
}

double errorOfBinning(const BinningJob& job, const Array& sums) {
    const Size3 size = job.map.size();
    const std::span<const double> positions = job.positions.as<double>();
    const std::span<const float> values = job.values.as<float>();
    std::vector<double> expected(sums.count());
    for (std::size_t i = 0; i < values.size(); ++i) {
        const auto index = [&](std::size_t axis) { return static_cast<std::int64_t>(positions[3 * i + axis]); };
        expected.at((index(2) * size.y + index(1)) * size.x + index(0)) += values[i];
    }
    CpuBackend cpu;
    const Array cpuSums = cpu.bin(job, *cpu.upload(job.values, ignoreProgress),
                                  *cpu.upload(job.positions, ignoreProgress), ignoreProgress)
                              .voxels->values();
    PeakRelativeError difference;
    for (std::int64_t cell = 0; cell < sums.count(); ++cell) {
        difference.add(sums.valueAt(cell), expected[cell]);
        difference.add(sums.valueAt(cell), cpuSums.valueAt(cell));
    }
    return difference.error();
}

} // namespace raysum
