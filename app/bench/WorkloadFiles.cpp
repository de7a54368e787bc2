#include "app/bench/WorkloadFiles.h"

#include "app/bench/Workloads.h"
#include "core/Error.h"
#include "core/Format.h"

#include <cmath>
#include <fstream>
#include <numbers>

namespace raysum {
namespace {

std::string_view bytesOf(const Array& values) {
    return {reinterpret_cast<const char*>(values.bytes()), values.byteCount()};
}

/// Not with writeImage(), whose file would get its name only when the command ends.
void writeNrrd(const std::string& path, const std::string& fields, const std::vector<std::string_view>& parts) {
    std::ofstream file(path, std::ios::binary);
    file << "NRRD0004\n" << fields << "\nendian: little\nencoding: raw\n\n";
    for (const std::string_view part : parts) {
        file << part;
    }
    if (!file.flush()) {
        throw Error(formatted("cannot write the workload's file {}", path));
    }
}

} // namespace

void writeNoiseSeries(const std::string& path, const Size3& size, int timeCount) {
    const Volume volume = NoiseVolume{size, ScalarType::UInt16}.make();
    const std::string_view voxels = bytesOf(volume.voxels);
    std::vector<std::string_view> parts;
    for (int time = 0; time < timeCount; ++time) {
        const std::size_t start = voxels.size() / 2 / timeCount * time * 2;
        parts.insert(parts.end(), {voxels.substr(start), voxels.substr(0, start)});
    }
    writeNrrd(path, formatted("type: uint16\ndimension: 4\nsizes: {} {} {} {}", size.x, size.y, size.z, timeCount),
              parts);
}

void writeDiscScan(const std::string& path, std::int64_t columnCount, std::int64_t viewCount) {
    constexpr std::int64_t rowCount = 2;
    constexpr std::array<Vec3, 3> discs{{{0, 0, 0.4}, {0.2, 0.1, 0.1}, {-0.1, -0.25, 0.03}}}; // x, y and the radius
    Array scan({viewCount, rowCount, columnCount}, ScalarType::Float32);
    for (std::int64_t index = 0; float& value : scan.as<float>()) {
        const auto [line, column] = std::div(index++, columnCount);
        const std::int64_t view = line / rowCount;
        const double angle = std::numbers::pi * static_cast<double>(view) / static_cast<double>(viewCount);
        const double t = (static_cast<double>(column) + 0.5) / static_cast<double>(columnCount) - 0.5;
        value = 0;
        for (const auto& [x, y, radius] : discs) {
            const double off = t - x * std::cos(angle) + y * std::sin(angle);
            value += static_cast<float>(2 * std::sqrt(std::max(0.0, radius * radius - off * off)));
        }
    }
    writeNrrd(path, formatted("type: float\ndimension: 3\nsizes: {} {} {}", columnCount, rowCount, viewCount),
              {bytesOf(scan)});
}

} // namespace raysum
