#include "core/reconstruction/OffsetScan.h"

#include "core/reconstruction/AngleWeights.h"
#include "core/reconstruction/RowAccess.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace raysum {
namespace {

/// At `position` columns from the axis, towards the long side. A ray's weight and its opposite's add up to 1. They stay
/// at a half over as much of the overlap as a smooth change allows, since equal weights give the least noise.
double redundancyWeight(double position, double shortSide, double longSide) {
    const double ramp = std::min(shortSide, longSide - shortSide);
    const double share = std::clamp((std::abs(position) - shortSide + ramp) / ramp, 0.0, 1.0);
    return (1 + std::copysign(std::pow(std::sin(share * std::numbers::pi / 2), 2), position)) / 2;
}

/// No other view has the rays that this one lacks. Fading its last value out guesses them, where an edge would streak.
void extendShortSide(std::span<double> row, std::int64_t addedCount, bool isAtStart) {
    const auto at = [&](std::int64_t index) -> double& { return row[isAtStart ? index : std::ssize(row) - 1 - index]; };
    for (std::int64_t index = 0; index < addedCount; ++index) {
        const double share = static_cast<double>(index + 1) / static_cast<double>(addedCount + 1);
        at(index) = at(addedCount) * std::pow(std::sin(share * std::numbers::pi / 2), 2);
    }
}

} // namespace

std::optional<OffsetScan> OffsetScan::of(const FbpParameters& measured) {
    const double half = static_cast<double>(measured.detector.columnCount) / 2;
    const double offset = std::abs(measured.detector.centerOffset);
    if (offset < 1 || offset >= half) {
        return std::nullopt;
    }
    OffsetScan scan(measured, half - offset, half + offset);
    return std::ranges::count(scan.m_hasOpposite, true) > 2 ? std::optional(std::move(scan)) : std::nullopt;
}

OffsetScan::OffsetScan(const FbpParameters& measured, double shortSide, double longSide)
    : m_widened(measured), m_viewWeights(angleWeightsDeg(measured.anglesDeg, 360)),
      m_hasOpposite(oppositeIsCovered(measured.anglesDeg)) {
    const Detector& detector = measured.detector;
    const double towardsLongSide = detector.centerOffset < 0 ? 1 : -1;
    for (std::int64_t column = 0; column < detector.columnCount; ++column) {
        const double position = towardsLongSide * (static_cast<double>(column) - detector.axisColumn());
        m_columnWeights.push_back(redundancyWeight(position, shortSide, longSide));
    }
    // filtered() weighs a view by its share of half a turn, which these replace.
    std::ranges::transform(m_viewWeights, angleWeightsDeg(measured.anglesDeg), m_viewWeights.begin(), std::divides());

    const double added = std::ceil(longSide - shortSide);
    m_firstColumn = towardsLongSide > 0 ? std::llround(added) : 0;
    m_widened.detector.columnCount += std::llround(added);
    m_widened.detector.centerOffset += towardsLongSide * added / 2;
}

Array OffsetScan::weighted(const Array& sinogram) const {
    const std::int64_t width = m_widened.detector.columnCount;
    Array result({std::ssize(m_viewWeights), width}, ScalarType::Float64);
    std::ranges::fill(result.as<double>(), 0);
    for (std::int64_t view = 0; view < std::ssize(m_viewWeights); ++view) {
        const auto row = result.as<double>().subspan(view * width + m_firstColumn, m_columnWeights.size());
        readValues(sinogram, view * std::ssize(row), row, 0);
        for (std::size_t column = 0; column < row.size(); ++column) {
            row[column] *= m_viewWeights[view] * (m_hasOpposite[view] ? m_columnWeights[column] : 1);
        }
        if (!m_hasOpposite[view]) {
            extendShortSide(result.as<double>().subspan(view * width, width), width - std::ssize(row),
                            m_firstColumn > 0);
        }
    }
    return result;
}

} // namespace raysum
