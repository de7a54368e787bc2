#include "io/reading/Regrid.h"

#include "core/Error.h"
#include "core/Formatted.h"
#include "core/volume/VolumeSummary.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace raysum {
namespace {

// Files round their positions, some to a tenth of a mm.
constexpr double gapTolerance = 0.1;
constexpr double shiftToleranceVoxels = 0.25;

std::vector<double> sortedGapsMm(const SlicePositionsMm& positions) {
    std::vector<double> gaps;
    for (std::size_t index = 1; index < positions.size(); ++index) {
        gaps.push_back(positions[index].z - positions[index - 1].z);
    }
    std::ranges::sort(gaps);
    return gaps;
}

double meanGapMm(const SlicePositionsMm& positions) {
    return (positions.back().z - positions.front().z) / static_cast<double>(positions.size() - 1);
}

bool isUneven(const SlicePositionsMm& positions) {
    const double gap = meanGapMm(positions);
    double expected = positions.front().z;
    return std::ranges::any_of(positions, [&](const Vec3& position) {
        return std::abs(position.z - std::exchange(expected, expected + gap)) > gapTolerance * gap;
    });
}

/// How far the slices are shifted along an axis within their plane, in voxels; nothing for mere rounding.
std::vector<double> shiftsAlong(Axis axis, const SlicePositionsMm& positions, const Vec3& spacingMm) {
    const auto [low, high] =
        std::ranges::minmax(positions, {}, [axis](const Vec3& position) { return position[axis]; });
    std::vector<double> shifts(positions.size());
    if (high[axis] - low[axis] > shiftToleranceVoxels * spacingMm[axis]) {
        std::ranges::transform(positions, shifts.begin(), [&, origin = low[axis]](const Vec3& position) {
            return (position[axis] - origin) / spacingMm[axis];
        });
    }
    return shifts;
}

/// Two neighbours along an axis, and the weight of the second.
struct Between {
    std::int64_t first = 0;
    double fraction = 0;
};

/// Positions within rounding of a sample snap to it, so that its value is kept exactly.
Between between(double position) {
    constexpr double snap = 1e-4;
    const double first = std::floor(position + snap);
    return {static_cast<std::int64_t>(first), position - first < snap ? 0 : position - first};
}

/// Never touches a neighbour without weight, which may be NaN or lie beyond the last slice.
template <typename Function>
double interpolate(Between at, std::int64_t offset, const Function& valueAt) {
    const double first = valueAt(at.first + offset);
    return at.fraction == 0 ? first : first + at.fraction * (valueAt(at.first + offset + 1) - first);
}

struct Plan {
    Size3 size;
    double gapMm = 0;
    std::vector<Between> columnOffsets; ///< For each stored slice, where the new column 0 lies in it.
    std::vector<Between> rowOffsets;
    double storedFill = 0;
};

std::int64_t checkedCount(double count) {
    constexpr double largest = 1e9;
    if (std::isnan(count) || count > largest) {
        throw Error("its slices lie too far apart to be resampled; --as-stored opens them as they are");
    }
    return static_cast<std::int64_t>(count);
}

Plan makePlan(const Volume& volume, const SlicePositionsMm& positions) {
    Plan plan;
    for (const Axis axis : {Axis::X, Axis::Y}) {
        const std::vector<double> shifts = shiftsAlong(axis, positions, volume.spacingMm());
        plan.size[axis] = volume.size()[axis] + checkedCount(std::ceil(std::ranges::max(shifts) - 0.01));
        for (const double shift : shifts) {
            (axis == Axis::X ? plan.columnOffsets : plan.rowOffsets).push_back(between(-shift));
        }
    }
    const std::vector<double> gaps = sortedGapsMm(positions);
    const double median = (gaps[(gaps.size() - 1) / 2] + gaps[gaps.size() / 2]) / 2;
    plan.gapMm = isUneven(positions) ? median : meanGapMm(positions);
    plan.size.z = checkedCount((positions.back().z - positions.front().z) / plan.gapMm + gapTolerance) + 1;
    const double lowest = summarise(volume).range.value_or(Interval{}).low;
    plan.storedFill = (lowest - volume.rescale.intercept) / volume.rescale.slope;
    return plan;
}

Between slicesAround(double depthMm, const SlicePositionsMm& positions) {
    const auto above = std::ranges::upper_bound(positions.begin() + 1, positions.end() - 1, depthMm, {}, &Vec3::z);
    const auto below = above - 1;
    const double fraction = std::min(1.0, (depthMm - below->z) / (above->z - below->z));
    return between(static_cast<double>(below - positions.begin()) + fraction);
}

template <typename T>
void resampleRow(const Volume& volume, const Plan& plan, Between slices, std::int64_t y, std::span<double> row) {
    const Size3 size = volume.size();
    const std::span<const T> voxels = volume.voxels.as<T>();
    for (std::int64_t x = 0; x < plan.size.x; ++x) {
        const double stored = interpolate(slices, 0, [&](std::int64_t k) {
            return interpolate(plan.rowOffsets[k], y, [&](std::int64_t j) {
                return interpolate(plan.columnOffsets[k], x, [&](std::int64_t i) -> double {
                    const bool inside = i >= 0 && i < size.x && j >= 0 && j < size.y;
                    return inside ? static_cast<double>(voxels[(k * size.y + j) * size.x + i]) : plan.storedFill;
                });
            });
        });
        row[x] = volume.rescale.slope * stored + volume.rescale.intercept;
    }
}

} // namespace

std::optional<std::string> describeIrregularity(const SlicePositionsMm& positions, const Vec3& spacingMm) {
    if (positions.size() < 2) {
        return std::nullopt;
    }
    std::string faults;
    const auto isShifted = [&](Axis axis) { return std::ranges::max(shiftsAlong(axis, positions, spacingMm)) > 0; };
    if (isShifted(Axis::X) || isShifted(Axis::Y)) {
        const Vec3 span = positions.back() - positions.front();
        const double tiltDeg = std::atan2(std::hypot(span.x, span.y), span.z) * 180 / std::numbers::pi;
        faults = tiltDeg < 0.05 ? "shifted against each other" : formatted("tilted by {:.1f}°", tiltDeg);
    }
    if (isUneven(positions)) {
        const std::vector<double> gaps = sortedGapsMm(positions);
        faults += formatted("{}unevenly spaced, or some are missing (gaps from {:.4g} to {:.4g} mm)",
                            faults.empty() ? "" : " and ", gaps.front(), gaps.back());
    }
    return faults.empty() ? std::nullopt : std::optional("the slices are " + faults);
}

Volume regrid(const Volume& volume, const SlicePositionsMm& positions, const Progress& progress) {
    const Plan plan = makePlan(volume, positions);
    Volume result = volume;
    const bool wide = volume.voxels.type() == ValueType::Float64;
    result.voxels = Array({plan.size.z, plan.size.y, plan.size.x}, wide ? ValueType::Float64 : ValueType::Float32);
    result.rescale = {};
    result.statedSpacingMm.z = plan.gapMm;
    for (std::int64_t z = 0; z < plan.size.z; ++z) {
        progress(static_cast<double>(z) / static_cast<double>(plan.size.z));
        const Between slices = slicesAround(positions.front().z + static_cast<double>(z) * plan.gapMm, positions);
        tbb::parallel_for(std::int64_t{0}, plan.size.y, [&](std::int64_t y) {
            std::vector<double> row(plan.size.x);
            visitVoxelType(volume.voxels.type(), [&]<typename T>(T) { resampleRow<T>(volume, plan, slices, y, row); });
            const std::int64_t start = (z * plan.size.y + y) * plan.size.x;
            if (wide) {
                std::ranges::copy(row, result.voxels.as<double>().begin() + start);
            } else {
                std::ranges::copy(row, result.voxels.as<float>().begin() + start);
            }
        });
    }
    return result;
}

} // namespace raysum
