#include "core/reconstruction/AngleWeights.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace raysum {
namespace {

// Directions are counted in whole steps, so that those that differ only by rounding are the same.
constexpr long long stepsPerDeg = 1'000'000;
constexpr long long halfTurn = 180 * stepsPerDeg;

long long directionOf(double angleDeg) {
    return (std::llround(std::fmod(angleDeg, 180) * stepsPerDeg) + halfTurn) % halfTurn;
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

} // namespace

std::vector<double> angleWeightsDeg(std::span<const double> anglesDeg) {
    std::map<long long, std::vector<std::size_t>> views;
    for (std::size_t view = 0; view < anglesDeg.size(); ++view) {
        views[directionOf(anglesDeg[view])].push_back(view);
    }
    std::vector<long long> gapsBefore;
    long long previous = views.empty() ? 0 : views.rbegin()->first - halfTurn;
    for (const auto& [direction, alike] : views) {
        gapsBefore.push_back(direction - previous);
        previous = direction;
    }
    closeWedge(gapsBefore);

    std::vector<double> weightsDeg(anglesDeg.size());
    std::size_t index = 0;
    for (const auto& [direction, alike] : views) {
        const auto around = static_cast<double>(gapsBefore[index] + gapsBefore[(index + 1) % views.size()]);
        for (const std::size_t view : alike) {
            weightsDeg[view] = around / (2 * stepsPerDeg) / static_cast<double>(alike.size());
        }
        ++index;
    }
    return weightsDeg;
}

} // namespace raysum
