#include "core/binning/BinningPlan.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/image/Length.h"
#include "core/image/Padding.h"

namespace raysum {
namespace {

constexpr double longestSide = 0x1p31;

BinningPlan planOfVolume(const Volume& volume, const CellMap& map, Aggregation aggregation,
                         const ImageGeometry& geometry) {
    const bool keepsScale = aggregation != Aggregation::Sum && aggregation != Aggregation::Count;
    const std::optional<Interval> padding = keepsScale ? volume.padding : std::nullopt;
    return {{.values = volume.voxels, .rescale = volume.rescale, .padding = padding, .map = map, .rule = aggregation},
            {.geometry = geometry,
             .padding = realPadding(padding, volume.rescale, ScalarType::Float64),
             .hounsfield = volume.hounsfield && keepsScale,
             .shownInverted = volume.shownInverted && aggregation != Aggregation::Count,
             .name = volume.name}};
}

/// The distance in the source between neighbours of the result. A map that flattens the volume has no inverse; there it
/// is the distance between the planes that go to neighbours.
std::optional<double> remappedSpacingMm(const Volume& volume, const PerAxis<AffineRow>& matrix, Axis axis) {
    const Vec3 spacingMm = volume.spacingMm();
    const auto perMm = [&](Axis row) {
        const Vec3& factors = matrix[row].factors;
        return Vec3{factors.x / spacingMm.x, factors.y / spacingMm.y, factors.z / spacingMm.z};
    };
    const Vec3 own = perMm(axis);
    const Vec3 across = cross(perMm(planeAxes(axis).u), perMm(planeAxes(axis).v));
    const Vec3 direction = dot(own, across) != 0 ? across : own;
    const double distanceMm = std::sqrt(dot(direction, direction)) / std::abs(dot(own, direction));
    const bool isStated = std::ranges::all_of(
        allAxes, [&](Axis each) { return direction[each] == 0 || volume.geometry.spacingKnown[each]; });
    return isStated && isLength(distanceMm) ? std::optional(distanceMm) : std::nullopt;
}

struct Extent {
    Vec3 low{HUGE_VAL, HUGE_VAL, HUGE_VAL};
    Vec3 high = -1 * low;
    bool isWhole = true; ///< Whether every coordinate is a whole number.
};

/// Of the points that can be placed.
Extent extentOf(const PointList& points) {
    const std::span<const double> positions = points.positions.as<double>();
    const BinningInput input = BinningJob{.values = points.values}.input();
    Extent extent;
    for (std::int64_t i = 0; i < input.count(); ++i) {
        const Vec3 point{positions[3 * i], positions[3 * i + 1], positions[3 * i + 2]};
        if (!std::isfinite(point.x) || !std::isfinite(point.y) || !std::isfinite(point.z) ||
            !std::isfinite(input.valueAt(i))) {
            continue;
        }
        for (const Axis axis : allAxes) {
            extent.low[axis] = std::min(extent.low[axis], point[axis]);
            extent.high[axis] = std::max(extent.high[axis], point[axis]);
            extent.isWhole = extent.isWhole && point[axis] == std::floor(point[axis]);
        }
    }
    if (extent.low.x > extent.high.x) {
        throw Error("every point has a coordinate or a value that is NaN or infinite");
    }
    return extent;
}

CellMap gridOf(const PointList& points, const PointGrid& grid) {
    CellMap map{.kind = CellMap::Kind::Points,
                .bin = grid.bin,
                .origin = grid.origin.value_or(Vec3()),
                .spacing = grid.spacing.value_or(Vec3{1, 1, 1})};
    if (grid.size) {
        map.box = wholeBox(*grid.size);
        return map;
    }
    const Extent extent = extentOf(points);
    map.origin = grid.origin.value_or(extent.low);
    for (const Axis axis : allAxes) {
        const double count = gridIndex(extent.high[axis], map.origin[axis], map.spacing[axis]) + 1;
        if (count >= longestSide) {
            throw Error(formatted("a grid that holds all points has {:.3g} voxels along {}, which is too large for the "
                                  "memory; choose a smaller size or a coarser spacing",
                                  count, axisLetter(axis)));
        }
        map.box[axis] = {0, static_cast<std::int64_t>(std::max(count, 1.0))};
    }
    return map;
}

} // namespace

BinningPlan planBinning(const Volume& volume, std::int64_t bin, Aggregation aggregation) {
    return planOfVolume(volume, {.box = wholeBox(volume.size()), .bin = bin}, aggregation,
                        volume.geometry.binned({bin, bin, bin}));
}

BinningPlan planRemap(const Volume& volume, std::span<const double> matrix, const Size3& size,
                      Aggregation aggregation) {
    if (matrix.size() != 12) {
        throw UsageError(formatted("--matrix takes twelve numbers, row by row, not {}", matrix.size()));
    }
    const auto row = [&](std::size_t at) {
        return AffineRow{{matrix[at], matrix[at + 1], matrix[at + 2]}, matrix[at + 3]};
    };
    const CellMap map{.kind = CellMap::Kind::Affine, .box = wholeBox(size), .matrix = {row(0), row(4), row(8)}};
    ImageGeometry geometry{.size = size};
    for (const Axis axis : allAxes) {
        geometry.setSpacing(axis, remappedSpacingMm(volume, map.matrix, axis));
    }
    return planOfVolume(volume, map, aggregation, geometry);
}

BinningPlan planGrid(const PointList& points, const PointGrid& grid, Aggregation aggregation) {
    CellMap map = gridOf(points, grid);
    ImageGeometry whole{.size = {map.box.x.end, map.box.y.end, map.box.z.end}, .positionKnown = true};
    map.box = grid.crop.value_or(map.box);
    for (const Axis axis : allAxes) {
        if (map.box[axis].count() < 1 || map.box[axis].end > whole.size[axis]) {
            throw UsageError(formatted("--crop is empty or leaves the grid, which has {} voxels along {}",
                                       whole.size[axis], axisLetter(axis)));
        }
        const double unitMm = points.unitMm[axis].value_or(1);
        whole.originMm[axis] = map.origin[axis] * unitMm;
        if ((grid.spacing || points.unitMm[axis]) && isLength(map.spacing[axis] * unitMm)) {
            whole.setSpacing(axis, map.spacing[axis] * unitMm);
        }
    }
    return {{.values = points.values, .positions = points.positions, .map = map, .rule = aggregation},
            {.geometry = whole.cropped(map.box).binned({grid.bin, grid.bin, grid.bin}), .name = points.name},
            whole};
}

std::optional<Vec3> viewingSpacing(const PointList& points) {
    constexpr double mostPerSide = 512;
    constexpr double fewestPerSide = 32;
    constexpr double mostCells = 0x1p25;
    const Extent extent = extentOf(points);
    // Axes may differ in their units, and voxels are to be cubes.
    const auto perUnitOfX = [&](Axis axis) {
        return points.unitMm.x && points.unitMm[axis] ? *points.unitMm.x / *points.unitMm[axis] : 1;
    };
    const Vec3 ratios{1, perUnitOfX(Axis::Y), perUnitOfX(Axis::Z)};
    const Vec3 own = extent.high - extent.low;
    const Vec3 span{own.x, own.y / ratios.y, own.z / ratios.z};
    const double longest = std::max({span.x, span.y, span.z});
    const bool suitsOne =
        ratios == Vec3{1, 1, 1} && longest < mostPerSide && (extent.isWhole || longest >= fewestPerSide);
    if (suitsOne || !std::isnormal(longest / mostPerSide)) {
        return std::nullopt;
    }
    for (auto decade = static_cast<int>(std::floor(std::log10(longest / mostPerSide)));; ++decade) {
        for (const double digit : {1, 2, 5}) {
            const double step = decade < 0 ? digit / std::pow(10.0, -decade) : digit * std::pow(10.0, decade);
            if (step > 0 && longest / step < mostPerSide &&
                (span.x / step + 1) * (span.y / step + 1) * (span.z / step + 1) <= mostCells) {
                return step * ratios;
            }
        }
    }
}

} // namespace raysum
