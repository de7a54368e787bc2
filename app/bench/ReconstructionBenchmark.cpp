#include "app/bench/ReconstructionBenchmark.h"

#include "app/bench/Accuracy.h"
#include "app/bench/Workloads.h"
#include "core/cpu/CpuBackend.h"
#include "core/reconstruction/Sirt.h"

#include <numbers>
#include <random>

namespace raysum {
namespace {

using std::numbers::pi;

double fromCenter(std::int64_t index, std::int64_t count) {
    return static_cast<double>(2 * index + 1 - count) / 2;
}

/// In units of a voxel. `source` is infinite for parallel rays.
double filteredAt(const Array& scan, double source, const Size3& at) {
    const Size3 size = sizeOf(scan);
    if (at.x < 0 || at.x >= size.x || at.z < 0 || at.z >= size.z) {
        return 0;
    }
    const auto weighted = [&, line = &scan.as<float>()[(at.z * size.y + at.y) * size.x]](std::int64_t column) {
        return line[column] / std::hypot(1, fromCenter(column, size.x) / source, fromCenter(at.z, size.z) / source);
    };
    double sum = weighted(at.x) / 4;
    for (std::int64_t column = (at.x + 1) % 2; column < size.x; column += 2) {
        sum -= weighted(column) / std::pow(pi * static_cast<double>(column - at.x), 2);
    }
    return sum;
}

double voxelAt(const ScanGeometry& geometry, const Array& scan, const Vec3& place) {
    const double source = geometry.diverges() ? geometry.beam.sourceMm : HUGE_VAL;
    double sum = 0;
    for (std::int64_t view = 0; view < geometry.viewCount(); ++view) {
        const double radians = geometry.anglesDeg[view] * pi / 180;
        const double scale = 1 / (1 + (place.x * std::sin(radians) + place.y * std::cos(radians)) / source);
        const double column = scale * (place.x * std::cos(radians) - place.y * std::sin(radians)) -
                              fromCenter(0, geometry.detector.columnCount);
        const double row = scale * place.z - fromCenter(0, geometry.rowCount);
        for (const double x : {std::floor(column), std::floor(column) + 1}) {
            for (const double z : {std::floor(row), std::floor(row) + 1}) {
                sum += scale * scale * (1 - std::abs(column - x)) * (1 - std::abs(row - z)) *
                       filteredAt(scan, source, {std::llround(x), view, std::llround(z)});
            }
        }
    }
    return sum * pi / static_cast<double>(geometry.viewCount());
}

} // namespace

Array noiseScan(const ScanGeometry& geometry) {
    return NoiseVolume{{geometry.detector.columnCount, geometry.viewCount(), geometry.rowCount}}.make().voxels;
}

double errorOfFbp(const ScanGeometry& geometry, const Array& scan, const Array& volume) {
    const Size3 size = sizeOf(volume);
    std::mt19937_64 bits(static_cast<std::uint64_t>(volume.count()));
    PeakRelativeError difference;
    for (int sample = 0; sample < 24; ++sample) {
        const auto voxel = static_cast<std::int64_t>(bits() % volume.count());
        const Vec3 place{fromCenter(voxel % size.x, size.x), fromCenter(voxel / size.x % size.y, size.y),
                         fromCenter(geometry.slices.begin + voxel / size.x / size.y, geometry.rowCount)};
        difference.add(volume.valueAt(voxel), voxelAt(geometry, scan, place));
    }
    return difference.error();
}

Array sirtOf(Backend& backend, const ScanGeometry& geometry, const Array& scan, int iterations) {
    Sirt sirt(backend, geometry, {backend.upload(scan, ignoreProgress), geometry.slices}, false, ignoreProgress);
    while (sirt.iterationCount() < iterations) {
        sirt.iterate(ignoreProgress);
    }
    return sirt.estimate()->values();
}

double errorOfSirt(const ScanGeometry& geometry, const Array& scan, const Array& volume, int iterations) {
    ScanGeometry ofRow = geometry;
    ofRow.slices = {0, 1};
    Array row({1, geometry.viewCount(), geometry.detector.columnCount}, ScalarType::Float32);
    std::copy_n(scan.bytes(), row.byteCount(), row.bytes());
    CpuBackend cpu;
    const Array expected = sirtOf(cpu, ofRow, row, iterations);
    PeakRelativeError difference;
    for (std::int64_t pixel = 0; const float value : expected.as<float>()) {
        difference.add(volume.as<float>()[pixel++], value);
    }
    return difference.error();
}

} // namespace raysum
