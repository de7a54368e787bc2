#include "core/cpu/Chunks.h"
#include "core/cpu/simd/SmearRow.h"

namespace raysum {
namespace {

/// Those rows, each with one 0 before it and two after it.
std::vector<float> padded(const Array& sinogram, IndexRange rows) {
    const std::int64_t binCount = sinogram.shape().back();
    std::vector<float> values(rows.count() * (binCount + 3));
    for (std::int64_t row = 0; row < rows.count(); ++row) {
        std::ranges::copy(sinogram.as<float>().subspan((rows.begin + row) * binCount, binCount),
                          values.begin() + row * (binCount + 3) + 1);
    }
    return values;
}

class CpuBackProjector final : public BackProjector {
public:
    Array backProject(const Array& filtered, const Reconstruction& reconstruction, IndexRange rows,
                      const Progress& progress) override {
        requireRows(filtered, reconstruction, rows);
        const std::vector<BinMap> maps = binMaps(reconstruction, rows);
        const std::vector<float> values = padded(filtered, rows);
        const std::int64_t binCount = reconstruction.detector.binCount;
        const SlicePlane& plane = reconstruction.plane;
        Array slice({plane.nv, plane.nu}, ValueType::Float32);

        const std::int64_t across = ceilDivide(plane.nu, Patch::width);
        const auto fillPatch = [&](std::int64_t task) {
            Patch patch{blockOf({0, plane.nu}, Patch::width, task % across),
                        blockOf({0, plane.nv}, Patch::height, task / across)};
            for (std::int64_t row = 0; row < rows.count(); ++row) {
                smearRow({&values[row * (binCount + 3) + 1], static_cast<std::size_t>(binCount)}, maps[row], patch);
            }
            for (std::int64_t line = 0; line < patch.v.count(); ++line) {
                std::copy_n(&patch.sums[line * Patch::width], patch.u.count(),
                            &slice.as<float>()[(patch.v.begin + line) * plane.nu + patch.u.begin]);
            }
        };
        runInChunks(across * ceilDivide(plane.nv, Patch::height),
                    static_cast<double>(rows.count() * Patch::width * Patch::height), progress, fillPatch);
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
