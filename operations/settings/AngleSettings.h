#pragma once

#include "operations/settings/OptionList.h"

#include <variant>

namespace raysum {

struct EvenAngles {
    static constexpr std::int64_t defaultCount = 180;
    static constexpr Interval defaultRangeDeg{0, 180};

    std::optional<std::int64_t> count;
    std::optional<Interval> rangeDeg;

    bool operator==(const EvenAngles&) const = default;
};

struct ListedAngles {
    std::vector<double> anglesDeg;
    std::string path; ///< Of the file that they were read from, if any.

    bool operator==(const ListedAngles&) const = default;
};

using AngleSettings = std::variant<EvenAngles, ListedAngles>;

std::vector<double> anglesDegOf(const AngleSettings& angles, std::int64_t defaultCount = EvenAngles::defaultCount);

/// Drops a list of angles for the default ones, if there is one.
EvenAngles& makeEven(AngleSettings& angles);

void addOptions(OptionList& list, AngleSettings& angles);

} // namespace raysum
