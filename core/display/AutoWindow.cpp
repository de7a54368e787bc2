#include "core/display/AutoWindow.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace raysum {
namespace {

bool isTissue(float hounsfield) {
    return hounsfield > belowFatHounsfield;
}

/// Unmarks the pixels that lack a wall of tissue before or after them in their line. The shell of a table is too thin
/// to be one.
void keepEnclosed(std::vector<bool>& marked, const DisplayBuffer& mip, bool alongRows) {
    constexpr double thinnestWallShare = 0.03;
    const int lineCount = alongRows ? mip.height : mip.width;
    const int length = alongRows ? mip.width : mip.height;
    const auto indexOf = [&](std::int64_t line, std::int64_t step) {
        return alongRows ? line * mip.width + step : step * mip.width + line;
    };
    std::vector<int> totals(lineCount);
    for (int line = 0; line < lineCount; ++line) {
        for (int step = 0; step < length; ++step) {
            totals[line] += isTissue(mip.data.get()[indexOf(line, step)]) ? 1 : 0;
        }
    }
    const double wall = std::max(1.0, thinnestWallShare * std::ranges::max(totals));
    for (int line = 0; line < lineCount; ++line) {
        int before = 0;
        for (int step = 0; step < length; ++step) {
            if (std::min(before, totals[line] - before) < wall) {
                marked[indexOf(line, step)] = false;
            }
            before += isTissue(mip.data.get()[indexOf(line, step)]) ? 1 : 0;
        }
    }
}

} // namespace

double percentile(std::span<float> values, double fraction) {
    const auto nth = values.begin() + std::lround(fraction * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, nth);
    return *nth;
}

std::optional<Interval> radiographWindow(std::span<const float> transmissions) {
    constexpr double leastBodyShare = 0.15;     // Of the typical attenuation. A table or a blanket has less.
    constexpr double blackShare = 0.6;          // Of that of the body's thin parts, which then stand out from the air.
    constexpr float leastTransmission = 1e-30F; // A ray that nothing passes has no logarithm.
    std::vector<float> attenuations;
    double sum = 0;
    double squares = 0;
    for (const float transmission : transmissions) {
        if (transmission >= leastTransmission && std::isfinite(transmission)) {
            const double attenuation = attenuations.emplace_back(std::max(0.0F, -std::log(transmission)));
            sum += attenuation;
            squares += attenuation * attenuation;
        }
    }
    if (sum == 0) {
        return std::nullopt;
    }
    // The mean is weighted by the attenuation itself, so that any amount of air leaves it alone.
    const double leastOfBody = leastBodyShare * squares / sum;
    const double thinnest = percentile(attenuations, 0.005);
    std::erase_if(attenuations, [leastOfBody](float attenuation) { return attenuation < leastOfBody; });
    const double black = std::max(thinnest, blackShare * percentile(attenuations, 0.1));
    const double white = percentile(attenuations, 0.995);
    return white > black ? std::optional(Interval{std::exp(-white), std::exp(-black)}) : std::nullopt;
}

double lungShareOf(const DisplayBuffer& mip) {
    constexpr double aboveAirHounsfield = -950;
    const std::span pixels(mip.data.get(), static_cast<std::size_t>(mip.width) * mip.height);
    std::vector<bool> isLung;
    for (const float value : pixels) {
        isLung.push_back(value > aboveAirHounsfield && !isTissue(value));
    }
    keepEnclosed(isLung, mip, true);
    keepEnclosed(isLung, mip, false);
    const auto lung = static_cast<double>(std::count(isLung.begin(), isLung.end(), true));
    return lung == 0 ? 0 : lung / (lung + static_cast<double>(std::ranges::count_if(pixels, isTissue)));
}

Interval widenedForLung(const Interval& window, double lungShare) {
    constexpr Interval lungWindow{-1000, 150};
    constexpr Interval shares{0.04, 0.1}; // Gas in the bowel stays below these.
    const double weight = std::clamp((lungShare - shares.low) / shares.width(), 0.0, 1.0);
    return {std::lerp(window.low, lungWindow.low, weight), std::lerp(window.high, lungWindow.high, weight)};
}

} // namespace raysum
