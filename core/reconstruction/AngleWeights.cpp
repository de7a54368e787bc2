#include "core/reconstruction/AngleWeights.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace raysum {
namespace {

// Directions are counted in whole steps, so that those that differ only by rounding are the same.
constexpr long long stepsPerDeg = 1'000'000;

long long directionOf(double angleDeg, int periodDeg) {
    const long long period = periodDeg * stepsPerDeg;
    return (std::llround(std::fmod(angleDeg, periodDeg) * stepsPerDeg) + period) % period;
}

/// The views at the edges of a missing wedge would draw two bright streaks if they stood for all of it.
void closeWedge(std::vector<long long>& gaps) {
    if (gaps.size() < 2) {
        return;
    }
    long long& widest = *std::ranges::max_element(gaps);
    const long long width = widest;
    widest = 0;
    const long long next = std::ranges::max(gaps);
    widest = 2 * width > 5 * next ? next : width;
}

/// The views along one direction, and the gaps to its neighbours, of which it stands for half.
struct SampledDirection {
    std::vector<std::size_t> views;
    long long gapBefore = 0;
    long long gapAfter = 0;
};

std::map<long long, SampledDirection> sampledDirections(std::span<const double> anglesDeg, int periodDeg) {
    std::map<long long, SampledDirection> directions;
    for (std::size_t view = 0; view < anglesDeg.size(); ++view) {
        directions[directionOf(anglesDeg[view], periodDeg)].views.push_back(view);
    }
    std::vector<long long> gaps;
    long long previous = directions.empty() ? 0 : directions.rbegin()->first - periodDeg * stepsPerDeg;
    for (const auto& [direction, sampled] : directions) {
        gaps.push_back(direction - previous);
        previous = direction;
    }
    closeWedge(gaps);
    for (std::size_t index = 0; auto& [direction, sampled] : directions) {
        sampled.gapBefore = gaps[index++];
        sampled.gapAfter = gaps[index % gaps.size()];
    }
    return directions;
}

} // namespace

std::vector<double> angleWeightsDeg(std::span<const double> anglesDeg, int periodDeg) {
    std::vector<double> weightsDeg(anglesDeg.size());
    for (const auto& [direction, sampled] : sampledDirections(anglesDeg, periodDeg)) {
        const auto around = static_cast<double>(sampled.gapBefore + sampled.gapAfter);
        for (const std::size_t view : sampled.views) {
            weightsDeg[view] = around / (2 * stepsPerDeg) / static_cast<double>(sampled.views.size());
        }
    }
    return weightsDeg;
}

std::vector<bool> oppositeIsCovered(std::span<const double> anglesDeg) {
    constexpr long long turn = 360 * stepsPerDeg;
    const auto directions = sampledDirections(anglesDeg, 360);
    std::vector<bool> covered(anglesDeg.size());
    for (std::size_t view = 0; directions.size() > 1 && view < anglesDeg.size(); ++view) {
        const long long opposite = directionOf(anglesDeg[view] + 180, 360);
        const auto found = directions.lower_bound(opposite);
        const auto next = found == directions.end() ? directions.begin() : found;
        const auto previous = std::prev(found == directions.begin() ? directions.end() : found);
        const long long distance =
            std::min((next->first - opposite + turn) % turn, (opposite - previous->first + turn) % turn);
        covered[view] = 2 * distance <= next->second.gapBefore;
    }
    return covered;
}

Interval coveredArcDeg(std::span<const double> anglesDeg) {
    constexpr long long turn = 360 * stepsPerDeg;
    const auto directions = sampledDirections(anglesDeg, 360);
    long long start = 0;
    long long width = 0;
    long long previous = directions.empty() ? 0 : directions.rbegin()->first - turn;
    for (const auto& [direction, sampled] : directions) {
        if (direction - std::exchange(previous, direction) > sampled.gapBefore) {
            start = direction - sampled.gapBefore / 2;
        }
        width += sampled.gapBefore;
    }
    return {static_cast<double>(start) / stepsPerDeg, static_cast<double>(start + width) / stepsPerDeg};
}

bool isFullTurn(std::span<const double> anglesDeg) {
    return coveredArcDeg(anglesDeg).width() >= 360;
}

} // namespace raysum
