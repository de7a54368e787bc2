#include "io/table/RemoveTable.h"

#include "core/compute/BlockPlan.h"
#include "core/image/Padding.h"
#include "core/image/PatientOrientation.h"
#include "core/projection/AttenuationModel.h"
#include "io/table/PatientMask.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace raysum {
namespace {

/// Blocks of voxels of about 3 mm, on which the morphology is quick.
struct CellGrid {
    Axis axial = Axis::Z;
    double scale = 1;
    Size3 voxelCounts;
    Size3 block;
    Size3 size;
    Size3 shift; ///< The voxels that the first cell lacks, so that a patient gets the same cells however it is stored.

    explicit CellGrid(const VolumeInfo& ct) : voxelCounts(ct.size()) {
        constexpr double cellMm = 3;
        constexpr double narrowestHumanFieldMm = 120;
        const std::optional<Orientation> orientation = ct.orientation();
        axial = orientation ? axisFacing(*orientation, AnatomicalDirection::Inferior) : Axis::Z;
        const auto widthMm = [&](Axis axis) { return static_cast<double>(ct.size()[axis]) * ct.spacingMm()[axis]; };
        scale =
            std::min(1.0, std::max(widthMm(planeAxes(axial).u), widthMm(planeAxes(axial).v)) / narrowestHumanFieldMm);
        for (const Axis axis : allAxes) {
            const double voxels = cellMm * scale / ct.spacingMm()[axis] + 0.3;
            block[axis] = static_cast<std::int64_t>(std::clamp(voxels, 1.0, static_cast<double>(ct.size()[axis])));
            size[axis] = ceilDivide(ct.size()[axis], block[axis]);
            const Vec3& direction = ct.geometry.direction[axis];
            shift[axis] = direction[dominantAxis(direction)] < 0 ? size[axis] * block[axis] - ct.size()[axis] : 0;
        }
    }

    [[nodiscard]] IndexRange voxelsOf(Axis axis, std::int64_t cell) const {
        const std::int64_t begin = cell * block[axis] - shift[axis];
        return {std::max<std::int64_t>(begin, 0), std::min(begin + block[axis], voxelCounts[axis])};
    }

    /// Calls `visit` with a cell's index and each row of its voxels. One thread visits all rows of a cell.
    template <typename Visit>
    void forEachRun(const Progress& progress, const Visit& visit) const {
        const std::int64_t rowCount = size.y * size.z;
        for (const IndexRange& rows : splitRange({0, rowCount}, 2048)) {
            progress(static_cast<double>(rows.begin) / static_cast<double>(rowCount));
            tbb::parallel_for(rows.begin, rows.end, [&](std::int64_t row) {
                const IndexRange ys = voxelsOf(Axis::Y, row % size.y);
                const IndexRange zs = voxelsOf(Axis::Z, row / size.y);
                for (std::int64_t z = zs.begin; z < zs.end; ++z) {
                    for (std::int64_t y = ys.begin; y < ys.end; ++y) {
                        const std::int64_t first = (z * voxelCounts.y + y) * voxelCounts.x;
                        for (std::int64_t x = 0; x < size.x; ++x) {
                            const IndexRange xs = voxelsOf(Axis::X, x);
                            visit(row * size.x + x, IndexRange{first + xs.begin, first + xs.end});
                        }
                    }
                }
            });
        }
    }
};

double hounsfieldOf(const Rescale& rescale, double stored) {
    return rescale.slope * stored + rescale.intercept;
}

/// None where no value of the type gives exactly -1000.
std::optional<double> storedAir(const VolumeInfo& ct) {
    return visitVoxelType(ct.type, [&]<typename T>(T) -> std::optional<double> {
        const double exact = (airHounsfield - ct.rescale.intercept) / ct.rescale.slope;
        if (!std::isfinite(exact) || exact < std::numeric_limits<T>::lowest() ||
            exact > std::numeric_limits<T>::max()) {
            return std::nullopt;
        }
        const auto stored = static_cast<T>(isInteger(ct.type) ? std::round(exact) : exact);
        return hounsfieldOf(ct.rescale, stored) == airHounsfield ? std::optional<double>(stored) : std::nullopt;
    });
}

ScalarType floatTypeFor(ScalarType type) {
    return type == ScalarType::Float64 ? type : ScalarType::Float32;
}

Volume withRealValues(const Volume& ct) {
    VolumeInfo info = ct.info();
    info.rescale = {};
    info.padding = realPadding(ct.padding, ct.rescale, floatTypeFor(ct.type));
    Volume real(Array(ct.voxels.shape(), floatTypeFor(ct.type)), info);
    visitVoxelType(ct.type, [&]<typename T>(T) {
        using Real = std::conditional_t<std::is_same_v<T, double>, double, float>;
        std::ranges::transform(ct.voxels.as<T>(), real.voxels.as<Real>().begin(),
                               [&](T stored) { return static_cast<Real>(hounsfieldOf(ct.rescale, stored)); });
    });
    return real;
}

CoarseCt coarseCopy(const Volume& ct, const CellGrid& grid, const Progress& progress) {
    constexpr double lowestHu = -1100;
    const std::size_t cellCount = elementCount(shapeOf(grid.size));
    CoarseCt coarse{.axial = grid.axial,
                    .scale = grid.scale,
                    .meanHu = std::vector<float>(cellCount),
                    .dense = {grid.size, std::vector<std::uint8_t>(cellCount)}};
    for (const Axis axis : allAxes) {
        coarse.cellMm[axis] = static_cast<double>(grid.block[axis]) * ct.spacingMm()[axis];
    }
    std::vector<float> counts(cellCount);
    visitVoxelType(ct.type, [&]<typename T>(T) {
        const std::span<const T> voxels = ct.voxels.as<T>();
        grid.forEachRun(progress, [&](std::int64_t cell, IndexRange run) {
            double sum = 0;
            double highest = lowestHu;
            for (const T stored : voxels.subspan(run.begin, run.count())) {
                const double value = hounsfieldOf(ct.rescale, stored);
                const double hu = value > lowestHu && !isPadding(ct.padding, stored) ? value : lowestHu;
                sum += std::min(hu, 0.0);
                highest = std::max(highest, hu);
            }
            coarse.meanHu[cell] += static_cast<float>(sum);
            counts[cell] += static_cast<float>(run.count());
            coarse.dense.values[cell] |= highest > denseHu ? 1U : 0U;
        });
    });
    std::ranges::transform(coarse.meanHu, counts, coarse.meanHu.begin(), std::divides());
    return coarse;
}

void keepOnlyPatient(Volume& ct, const CellGrid& grid, const PatientMask& mask, const Progress& progress) {
    // Many files have padding such as -1500 or -3024 without saying so, and some name a value that lungs have too.
    constexpr double lowestMeasuredHu = -1400;
    constexpr double lowestAirHu = -1024;
    visitVoxelType(ct.type, [&]<typename T>(T) {
        const std::span<T> voxels = ct.voxels.as<T>();
        const auto air = static_cast<T>(storedAir(ct).value());
        grid.forEachRun(progress, [&](std::int64_t cell, IndexRange run) {
            const std::span<T> values = voxels.subspan(run.begin, run.count());
            if (mask.patient.values[cell] == 0) {
                std::ranges::fill(values, air);
                return;
            }
            const bool isNearSkin = mask.interior.values[cell] == 0;
            const bool hasHardware = mask.hardware.values[cell] != 0;
            for (T& stored : values) {
                const double hu = hounsfieldOf(ct.rescale, stored);
                if ((isPadding(ct.padding, stored) && (hu < lowestAirHu || hu > airHounsfield)) ||
                    (isNearSkin && (hu < lowestMeasuredHu || std::isnan(hu))) || (hasHardware && hu > denseHu)) {
                    stored = air;
                }
            }
        });
    });
    ct.padding.reset();
}

} // namespace

Volume removeTable(Volume ct, const Progress& progress) {
    const CellGrid grid(ct);
    const PatientMask mask =
        findPatient(coarseCopy(ct, grid, partOf(progress, {0, 0.1})), partOf(progress, {0.1, 0.9}));
    if (!storedAir(ct)) {
        ct = withRealValues(ct);
    }
    keepOnlyPatient(ct, grid, mask, partOf(progress, {0.9, 1}));
    return ct;
}

double bytesToRemoveTable(const VolumeInfo& ct) {
    constexpr double bytesPerCell = 48; // At the most, three labellings at once beside the masks.
    const auto countOf = [](const Size3& size) { return toVec3(size).x * toVec3(size).y * toVec3(size).z; };
    const std::size_t bytesPerCopiedVoxel = storedAir(ct) ? 0 : bytesPerValue(floatTypeFor(ct.type));
    return bytesPerCell * countOf(CellGrid(ct).size) + static_cast<double>(bytesPerCopiedVoxel) * countOf(ct.size());
}

} // namespace raysum
