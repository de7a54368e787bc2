#include "core/reconstruction/RayWeights.h"

#include "core/cpu/ParallelChunks.h"
#include "core/reconstruction/AngleWeights.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace raysum {
namespace {

constexpr double radiansPerDeg = std::numbers::pi / 180;

/// From 0 to 1 as `share` goes from 0 to 1.
double smoothStep(double share) {
    return share <= 0 ? 0 : (share >= 1 ? 1 : std::pow(std::sin(share * std::numbers::pi / 2), 2));
}

RayWeights equalColumns(const std::vector<double>& weightsDeg, double factor, IndexRange columns) {
    RayWeights weights{.tableRows = std::vector<std::int32_t>(weightsDeg.size()),
                       .table = std::vector<float>(columns.count(), 1)};
    for (const double weightDeg : weightsDeg) {
        weights.ofViews.push_back(static_cast<float>(factor * weightDeg * radiansPerDeg));
    }
    return weights;
}

RayWeights wangWeights(const ScanGeometry& geometry, IndexRange columns) {
    const Detector& detector = geometry.detector;
    const double shortSide = static_cast<double>(detector.columnCount) / 2 - std::abs(detector.centerOffset);
    const double unmatched = 2 * std::abs(detector.centerOffset);
    // The weights stay at a half over as much of the overlap as a smooth change allows, which gives the least noise.
    const double ramp = std::min(shortSide, unmatched);

    RayWeights weights = equalColumns(angleWeightsDeg(geometry.anglesDeg, 360), 1, columns);
    weights.table.resize(2 * columns.count());
    for (std::int64_t index = 0; index < columns.count(); ++index) {
        const double towardsLongSide =
            (detector.centerOffset < 0 ? 1 : -1) * (static_cast<double>(columns.begin + index) - detector.axisColumn());
        const double step = smoothStep((std::abs(towardsLongSide) - shortSide + ramp) / ramp);
        weights.table[index] = static_cast<float>((1 + std::copysign(step, towardsLongSide)) / 2);
        // No other view has the rays that one without an opposite lacks. An edge would streak, so it fades out.
        weights.table[columns.count() + index] =
            static_cast<float>(smoothStep(1 + (towardsLongSide + shortSide) / unmatched));
    }
    if (!geometry.diverges()) {
        std::ranges::transform(oppositeIsCovered(geometry.anglesDeg), weights.tableRows.begin(),
                               [](bool covered) { return covered ? 0 : 1; });
    }
    return weights;
}

/// The ray at the fan angle g of the view at b is measured again at -g in the view at b + pi + 2 g.
RayWeights parkerWeights(const ScanGeometry& geometry, IndexRange columns, const Interval& arcDeg) {
    std::vector<double> fanAngles(columns.count());
    for (std::int64_t column = columns.begin; double& angle : fanAngles) {
        angle = std::atan(geometry.detector.positionMm(static_cast<double>(column++)) * geometry.tangentPerMm());
    }
    const double span = arcDeg.width() * radiansPerDeg;
    const double spare = span - std::numbers::pi;
    const auto rise = [](double along, double length) { return along < length ? smoothStep(along / length) : 1; };

    RayWeights weights = equalColumns(angleWeightsDeg(geometry.anglesDeg, 360), 1, columns);
    weights.table.resize(geometry.viewCount() * columns.count());
    runInChunks(geometry.viewCount(), 0, ignoreProgress, [&](std::int64_t view) {
        const double along = wrappedDeg(geometry.anglesDeg[view] - arcDeg.low) * radiansPerDeg;
        weights.tableRows[view] = static_cast<std::int32_t>(view);
        std::ranges::transform(fanAngles, weights.table.begin() + view * columns.count(), [&](double fanAngle) {
            return static_cast<float>(rise(along, spare - 2 * fanAngle) * rise(span - along, spare + 2 * fanAngle));
        });
    });
    return weights;
}

} // namespace

bool isOffsetScan(const ScanGeometry& geometry) {
    const double offset = std::abs(geometry.detector.centerOffset);
    if (offset < 1 || offset >= static_cast<double>(geometry.detector.columnCount) / 2) {
        return false;
    }
    // A few lost views must not cost a wide offset its weights.
    const double leastArcDeg = offset > static_cast<double>(geometry.detector.columnCount) / 6 ? 345 : 360;
    return geometry.diverges() ? coveredArcDeg(geometry.anglesDeg).width() >= leastArcDeg
                               : std::ranges::count(oppositeIsCovered(geometry.anglesDeg), true) > 2;
}

RayWeights rayWeights(const ScanGeometry& geometry, IndexRange wanted) {
    if (isOffsetScan(geometry)) {
        return wangWeights(geometry, wanted);
    }
    if (!geometry.diverges()) {
        return equalColumns(angleWeightsDeg(geometry.anglesDeg), 1, wanted);
    }
    return isFullTurn(geometry.anglesDeg) ? equalColumns(angleWeightsDeg(geometry.anglesDeg, 360), 0.5, wanted)
                                          : parkerWeights(geometry, wanted, coveredArcDeg(geometry.anglesDeg));
}

} // namespace raysum
