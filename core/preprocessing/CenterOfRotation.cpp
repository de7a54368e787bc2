// Where the detector sees the whole object, its centre of mass follows a sinusoid about the axis. Otherwise views from
// opposite sides are compared, which mirror each other about the axis.

#include "core/preprocessing/CenterOfRotation.h"

#include "core/geometry/rays/Rays.h"
#include "core/reconstruction/AngleWeights.h"
#include "core/reconstruction/RowAccess.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

namespace raysum {
namespace {

using Row = std::vector<double>;

class Views {
public:
    Views(const Array& sinogram, std::span<const double> anglesDeg) : m_sinogram(sinogram), m_anglesDeg(anglesDeg) {}

    [[nodiscard]] std::int64_t count() const { return std::ssize(m_anglesDeg); }
    [[nodiscard]] std::int64_t columnCount() const { return m_sinogram.shape().back(); }
    [[nodiscard]] double angleDeg(std::int64_t view) const { return m_anglesDeg[view]; }

    [[nodiscard]] Row row(std::int64_t view) const {
        Row values(columnCount());
        readValues(m_sinogram, view * columnCount(), values, 0);
        return values;
    }

    /// Linearly from the two nearest views, if there is one within 10 degrees and the other is at another angle.
    [[nodiscard]] std::optional<Row> rowAt(double wantedDeg) const {
        const auto offset = [&](std::int64_t view) { return std::remainder(angleDeg(view) - wantedDeg, 360); };
        std::vector<std::int64_t> order(count());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](std::int64_t view) { return std::abs(offset(view)); });
        const double near = offset(order.front());
        // From two views that lie closer together than to the wanted angle, noise would grow.
        const auto other = std::ranges::find_if(
            order, [&](std::int64_t view) { return std::abs(offset(view) - near) > std::abs(near); });
        if (std::abs(near) > 10) {
            return std::nullopt;
        }
        Row values = row(order.front());
        if (other != order.end()) {
            const double share = near / (near - offset(*other));
            std::ranges::transform(values, row(*other), values.begin(),
                                   [share](double a, double b) { return a + share * (b - a); });
        }
        return values;
    }

private:
    const Array& m_sinogram;
    std::span<const double> m_anglesDeg;
};

/// The value of air, if that is what both ends of the detector see at all angles.
std::optional<double> airLevel(const Views& views) {
    Row mean(views.columnCount());
    for (std::int64_t view = 0; view < views.count(); ++view) {
        std::ranges::transform(mean, views.row(view), mean.begin(), [&](double sum, double value) {
            return sum + value / static_cast<double>(views.count());
        });
    }
    const double level = (mean.front() + mean.back()) / 2;
    const double mass = std::accumulate(mean.begin(), mean.end(), 0.0) - level * static_cast<double>(mean.size());
    // A rise towards the middle is an object that reaches beyond the detector. A slope of the air itself would move
    // the centre of mass by this many columns.
    const std::size_t margin = (mean.size() + 31) / 32;
    const double unevenness =
        std::max({std::abs(mean[margin] - level), std::abs(mean[mean.size() - 1 - margin] - level),
                  std::abs(mean.front() - level)});
    const double shiftColumns = unevenness * std::pow(static_cast<double>(mean.size()), 2) / 6 / std::abs(mass);
    return shiftColumns < 0.15 ? std::optional(level) : std::nullopt;
}

/// Least squares for centre + a cos + b sin, by Cramer's rule.
std::optional<double> centerOfSine(const Views& views, double air) {
    PerAxis<Vec3> normal;
    Vec3 right;
    for (std::int64_t view = 0; view < views.count(); ++view) {
        double mass = 0;
        double moment = 0;
        double position = static_cast<double>(1 - views.columnCount()) / 2;
        for (const double value : views.row(view)) {
            mass += value - air;
            moment += (value - air) * position++;
        }
        const auto [cos, sin] = rotation(views.angleDeg(view));
        const Vec3 terms{1, cos, sin};
        for (const Axis term : allAxes) {
            normal[term] = normal[term] + mass * mass * terms[term] * terms;
        }
        right = right + mass * moment * terms;
    }
    const Vec3 cofactors = cross(normal.y, normal.z);
    const double determinant = dot(normal.x, cofactors);
    if (determinant <= 1e-9 * std::pow(normal.x.x, 3)) {
        return std::nullopt;
    }
    return dot(right, cofactors) / determinant;
}

/// Sums over the columns in which views overlap their mirrored opposites.
struct Overlap {
    double squaredDifference = 0;
    double squaredDeviation = 0;

    /// Column c of `front` faces column `columnSum` - c of `back`.
    void add(const Row& front, const Row& back, std::int64_t columnSum) {
        const std::int64_t first = std::max<std::int64_t>(0, columnSum - std::ssize(front) + 1);
        const std::int64_t last = columnSum - first;
        const double mean =
            std::accumulate(&front[first], &front[last] + 1, 0.0) / static_cast<double>(last - first + 1);
        for (std::int64_t column = first; column <= last; ++column) {
            squaredDifference += std::pow(front[column] - back[columnSum - column], 2);
            squaredDeviation += std::pow(front[column] - mean, 2) + std::pow(back[columnSum - column] - mean, 2);
        }
    }

    /// From 0 for a perfect match to about 1 for none. Air alone matches anywhere, and counts as none.
    [[nodiscard]] double mismatch() const { return squaredDeviation > 0 ? squaredDifference / squaredDeviation : 1; }
};

/// Angles that have views near them and near their opposites. Half a turn has one, just before its first view.
std::vector<double> anglesWithOpposites(const Views& views) {
    Row angles;
    for (std::int64_t view = 0; view < views.count(); ++view) {
        angles.push_back(views.angleDeg(view));
    }
    const auto [first, last] = std::ranges::minmax(angles);
    const double spareDeg = std::min(last - first - 180, 180.0);
    const int count = spareDeg > 10 ? 16 : 1;
    angles.clear();
    for (int pair = 0; pair < count; ++pair) {
        angles.push_back(first + spareDeg * (pair + 0.5) / count);
    }
    return angles;
}

struct MirrorMatch {
    double centerOffset = 0;
    double mismatch = 1;
};

std::optional<MirrorMatch> bestMirror(const Views& views) {
    // The axis is sought in half columns. One pair of views could match by chance in a narrow overlap.
    const std::vector<double> anglesDeg = anglesWithOpposites(views);
    const std::int64_t reach = anglesDeg.size() > 1
                                   ? views.columnCount() - std::max<std::int64_t>(views.columnCount() / 20, 3)
                                   : views.columnCount() * 3 / 4;
    std::vector<Overlap> overlaps(2 * reach + 1);
    for (const double angleDeg : anglesDeg) {
        const auto front = views.rowAt(angleDeg);
        const auto back = views.rowAt(angleDeg + 180);
        if (front && back) {
            tbb::parallel_for(-reach, reach + 1, [&](std::int64_t shift) {
                overlaps[shift + reach].add(*front, *back, views.columnCount() - 1 + shift);
            });
        }
    }
    const auto best = std::ranges::min_element(overlaps, {}, &Overlap::mismatch);
    if (best == overlaps.begin() || best + 1 == overlaps.end() || best->mismatch() > 0.5) {
        return std::nullopt;
    }
    const double before = best[-1].mismatch() - best->mismatch();
    const double after = best[1].mismatch() - best->mismatch();
    return MirrorMatch{
        (static_cast<double>(best - overlaps.begin() - reach) + (before - after) / (2 * (before + after))) / 2,
        best->mismatch()};
}

/// Rebins a fan's rays to views of parallel ones. They keep their columns, which still mirror about the axis.
std::pair<Array, Row> rebinnedToParallel(const Views& fan, std::span<const double> anglesDeg, double tangentPerColumn) {
    const Interval arcDeg = coveredArcDeg(anglesDeg);
    std::map<double, Row> rows;
    for (std::int64_t view = 0; view < fan.count(); ++view) {
        rows[wrappedDeg(anglesDeg[view] - arcDeg.low)] = fan.row(view);
    }
    const auto fanAngleDeg = [&](std::int64_t column) {
        return std::atan(static_cast<double>(2 * column + 1 - fan.columnCount()) / 2 * tangentPerColumn) * 180 /
               std::numbers::pi;
    };
    const double marginDeg = isFullTurn(anglesDeg) ? 0 : -fanAngleDeg(0);
    const Row parallelDeg = evenAnglesDeg(fan.count(), {marginDeg, arcDeg.width() - marginDeg});
    if (isFullTurn(anglesDeg)) {
        const auto [first, last] = std::pair(*rows.begin(), *rows.rbegin());
        rows.insert({{first.first + 360, first.second}, {last.first - 360, last.second}});
    }
    Array sinogram({fan.count(), fan.columnCount()}, ScalarType::Float64);
    tbb::parallel_for(std::int64_t{0}, fan.columnCount(), [&](std::int64_t column) {
        for (std::int64_t view = 0; view < fan.count(); ++view) {
            const double angleDeg = wrappedDeg(parallelDeg[view] - fanAngleDeg(column));
            const auto next = rows.lower_bound(angleDeg);
            const auto after = next == rows.end() ? std::prev(next) : next;
            const auto before = next == rows.begin() ? next : std::prev(next);
            const double share = after == before ? 0 : (angleDeg - before->first) / (after->first - before->first);
            sinogram.as<double>()[view * fan.columnCount() + column] =
                std::lerp(before->second[column], after->second[column], share);
        }
    });
    return {sinogram, parallelDeg};
}

} // namespace

std::optional<double> findCenterOffset(const Array& sinogram, std::span<const double> anglesDeg,
                                       double tangentPerColumn) {
    const Views views(sinogram, anglesDeg);
    if (views.columnCount() < 4) {
        return std::nullopt;
    }
    if (tangentPerColumn != 0) {
        const auto [parallel, parallelDeg] = rebinnedToParallel(views, anglesDeg, tangentPerColumn);
        return findCenterOffset(parallel, parallelDeg);
    }
    const auto air = airLevel(views);
    if (const auto center = air ? centerOfSine(views, *air) : std::nullopt) {
        return center;
    }
    const std::optional<MirrorMatch> match = bestMirror(views);
    return match ? std::optional(match->centerOffset) : std::nullopt;
}

bool looksLikeFullTurn(const Array& sinogram) {
    constexpr std::int64_t pairCount = 16;
    const Row anglesDeg = evenAnglesDeg(sizeOf(sinogram).y, {0, 360});
    const Views views(sinogram, anglesDeg);
    const auto match = views.count() >= 2 * pairCount && views.columnCount() >= 16 ? bestMirror(views) : std::nullopt;
    if (!match) {
        return false;
    }
    Overlap unmirrored;
    for (std::int64_t pair = 0; pair < pairCount; ++pair) {
        const std::int64_t view = pair * views.count() / (2 * pairCount);
        Row back = views.row(view + views.count() / 2);
        std::ranges::reverse(back);
        unmirrored.add(views.row(view), back, views.columnCount() - 1);
    }
    return unmirrored.mismatch() > 1e-3 && match->mismatch < unmirrored.mismatch() / 5;
}

} // namespace raysum
