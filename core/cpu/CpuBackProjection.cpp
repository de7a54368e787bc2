#include "core/compute/HostImage.h"
#include "core/cpu/CpuBackend.h"
#include "core/cpu/ParallelChunks.h"
#include "core/cpu/simd/BackProjectRow.h"

namespace raysum {
namespace {

/// Those rows, each with one 0 before it and two after it.
std::vector<float> padded(const Array& sinogram, IndexRange rows) {
    const std::int64_t columnCount = sinogram.shape().back();
    std::vector<float> values(rows.count() * (columnCount + 3));
    for (std::int64_t row = 0; row < rows.count(); ++row) {
        std::ranges::copy(sinogram.as<float>().subspan((rows.begin + row) * columnCount, columnCount),
                          values.begin() + row * (columnCount + 3) + 1);
    }
    return values;
}

} // namespace

ImagePtr CpuBackend::backProject(const Image& filtered, const FbpParameters& parameters, IndexRange rows,
                                 const Progress& progress) {
    requireRows(filtered.shape(), parameters, rows);
    const std::vector<PixelToDetector> maps = pixelToDetectorMaps(parameters, rows);
    const std::vector<float> values = padded(filtered.values(), rows);
    const std::int64_t columnCount = parameters.detector.columnCount;
    const SliceGrid& plane = parameters.plane;
    Array slice({plane.nv, plane.nu}, ScalarType::Float32);

    const std::int64_t across = ceilDivide(plane.nu, PixelTile::width);
    const auto fillTile = [&](std::int64_t task) {
        PixelTile tile{blockOf({0, plane.nu}, PixelTile::width, task % across),
                       blockOf({0, plane.nv}, PixelTile::height, task / across)};
        for (std::int64_t row = 0; row < rows.count(); ++row) {
            backProjectRow({&values[row * (columnCount + 3) + 1], static_cast<std::size_t>(columnCount)}, maps[row],
                           tile);
        }
        for (std::int64_t line = 0; line < tile.v.count(); ++line) {
            std::copy_n(&tile.sums[line * PixelTile::width], tile.u.count(),
                        &slice.as<float>()[(tile.v.begin + line) * plane.nu + tile.u.begin]);
        }
    };
    runInChunks(across * ceilDivide(plane.nv, PixelTile::height),
                static_cast<double>(rows.count() * PixelTile::width * PixelTile::height), progress, fillTile);
    return std::make_shared<HostImage>(slice);
}

} // namespace raysum
