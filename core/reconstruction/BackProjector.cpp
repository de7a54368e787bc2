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

class CpuBackProjector final : public BackProjector {
public:
    Array backProject(const Array& filtered, const FbpParameters& reconstruction, IndexRange rows,
                      const Progress& progress) override {
        requireRows(filtered, reconstruction, rows);
        const std::vector<PixelToDetector> maps = pixelToDetectorMaps(reconstruction, rows);
        const std::vector<float> values = padded(filtered, rows);
        const std::int64_t columnCount = reconstruction.detector.columnCount;
        const SliceGrid& plane = reconstruction.plane;
        Array slice({plane.nv, plane.nu}, ScalarType::Float32);

        const std::int64_t across = ceilDivide(plane.nu, PixelTile::width);
        const auto fillPatch = [&](std::int64_t task) {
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
                    static_cast<double>(rows.count() * PixelTile::width * PixelTile::height), progress, fillPatch);
        return slice;
    }
};

} // namespace

std::unique_ptr<BackProjector> makeCpuBackProjector() {
    return std::make_unique<CpuBackProjector>();
}

std::unique_ptr<BackProjector> backProjectorOf(Projector& projector) {
    auto* source = dynamic_cast<BackProjectorSource*>(&projector);
    return source ? source->makeBackProjector() : makeCpuBackProjector();
}

} // namespace raysum
