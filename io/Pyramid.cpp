#include "io/Pyramid.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/MessageText.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

/// The voxels of `to` whose centres lie in a box of `from`, and at least one.
Box boxAtLevel(const Box& box, const ImageGeometry& from, const ImageGeometry& to) {
    constexpr double rounding = 1e-4;
    const auto corner = [&](const Size3& index) {
        return to.worldToIndex(from.indexToWorld(toVec3(index) - Vec3{0.5, 0.5, 0.5}));
    };
    const Vec3 low = corner({box.x.begin, box.y.begin, box.z.begin});
    const Vec3 high = corner({box.x.end, box.y.end, box.z.end});
    Box result;
    for (const Axis axis : allAxes) {
        const auto within = [&](double index, std::int64_t least, std::int64_t most) {
            return static_cast<std::int64_t>(
                std::fmin(std::fmax(index, static_cast<double>(least)), static_cast<double>(most)));
        };
        // Levels end in slightly different places, and a box that reaches the edge of one means the edge of all.
        auto& [begin, end] = result[axis];
        begin = box[axis].begin == 0 ? 0 : within(std::ceil(low[axis] - rounding), 0, to.size[axis] - 1);
        end = box[axis].end == from.size[axis] ? to.size[axis]
                                               : within(std::ceil(high[axis] - rounding), begin + 1, to.size[axis]);
    }
    return result;
}

} // namespace

void requireLevel(int level, std::int64_t count) {
    if (level != 0 && (level < 0 || level >= count)) {
        throw UsageError(formatted("there is no --level {}: it has {}, counted from 0", level,
                                   counted(std::max<std::int64_t>(count, 1), "level")));
    }
}

SourceSettings atLevel(SourceSettings source, Levels levels, int level) {
    const int before = source.level.value_or(0);
    source.level = level;
    if (level == before) {
        return source;
    }
    if (source.crop) {
        source.crop = boxAtLevel(*source.crop, levels[before], levels[level]);
    }
    for (const Axis axis : allAxes) {
        if (source.spacingMm) {
            (*source.spacingMm)[axis] *= levels[level].spacingMm[axis] / levels[before].spacingMm[axis];
        }
    }
    return source;
}

std::optional<int> finestLevelWithin(const SourceSettings& source, Levels levels, double mostVoxels) {
    for (int level = 0; level < std::ssize(levels); ++level) {
        const Vec3 size = toVec3(sizeOf(atLevel(source, levels, level).crop.value_or(wholeBox(levels[level].size))));
        if (size.x * size.y * size.z <= mostVoxels) {
            return level;
        }
    }
    return std::nullopt;
}

} // namespace raysum
