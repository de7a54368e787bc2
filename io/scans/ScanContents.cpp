#include "io/scans/ScanContents.h"

#include "core/Format.h"
#include "io/formats/points/AngleNames.h"
#include "io/support/MessageText.h"

#include <cmath>
#include <numbers>

namespace raysum::scans {
namespace {

/// Empty for angles that can be used.
std::string errorInAngles(const std::vector<double>& angles, std::int64_t viewCount) {
    if (std::ssize(angles) != viewCount) {
        return formatted("there are {} for {}", angles.size(), counted(viewCount, "projection"));
    }
    if (!std::ranges::all_of(angles, [](double angle) { return std::isfinite(angle); })) {
        return "some are not finite";
    }
    return viewCount > 1 && std::ranges::count(angles, angles.front()) == viewCount ? "they are all the same" : "";
}

/// As degrees they would span too little for any reconstruction.
bool lookLikeRadians(const std::vector<double>& angles) {
    constexpr double turn = 2.05 * std::numbers::pi;
    const auto [low, high] = std::ranges::minmax(angles);
    return angles.size() > 2 && high - low < turn && std::max(-low, high) < 2 * turn;
}

} // namespace

void ScanContents::takeAngles(std::vector<double> angles, const QString& unit, const std::string& origin) {
    const std::optional<points::AngleUnit> stated = points::angleUnitNamed(unit.toStdString());
    const std::string fault = stated || unit.trimmed().isEmpty()
                                  ? errorInAngles(angles, projections.size().z)
                                  : formatted("their unit, {}, is neither degrees nor radians", quoted(unit));
    if (!fault.empty()) {
        warnings.push_back(formatted("the angles in {} are not used: {}", origin, fault));
        return;
    }
    if (stated ? stated == points::AngleUnit::Radians : lookLikeRadians(angles)) {
        if (!stated) {
            warnings.push_back(formatted("the angles in {} state no unit and run from {:.4g} to {:.4g}, so they were "
                                         "taken as radians",
                                         origin, angles.front(), angles.back()));
        }
        std::ranges::transform(angles, angles.begin(), [](double angle) { return angle / std::numbers::pi * 180; });
    }
    anglesDeg = std::move(angles);
}

} // namespace raysum::scans
