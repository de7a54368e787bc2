#include "operations/settings/AngleSettings.h"

#include "core/geometry/CircularGeometry.h"
#include "io/AngleFile.h"

namespace raysum {

std::vector<double> anglesDegOf(const AngleSettings& angles, std::int64_t defaultCount) {
    if (const auto* even = std::get_if<EvenAngles>(&angles)) {
        return evenAnglesDeg(even->count.value_or(defaultCount), even->rangeDeg.value_or(EvenAngles::defaultRangeDeg));
    }
    return std::get<ListedAngles>(angles).anglesDeg;
}

EvenAngles& makeEven(AngleSettings& angles) {
    return std::holds_alternative<EvenAngles>(angles) ? std::get<EvenAngles>(angles) : angles.emplace<EvenAngles>();
}

void addOptions(OptionList& list, AngleSettings& angles) {
    const auto even = [&angles] {
        return std::holds_alternative<EvenAngles>(angles) ? std::get<EvenAngles>(angles) : EvenAngles();
    };
    const auto listed = [&angles] {
        const auto* found = std::get_if<ListedAngles>(&angles);
        return found != nullptr ? std::optional(found->anglesDeg) : std::nullopt;
    };
    const bool isRead = list.isFor({Command::Reconstruct});
    list.add(
        "angles", parser::integer("N", 1, 1'000'000), [even] { return even().count; },
        [&angles](std::int64_t count) { makeEven(angles).count = count; },
        isRead ? "Must be the number of rows" : "Number of angles (default 180)");
    list.add(
        "range", parser::angleRange(), [even] { return even().rangeDeg; },
        [&angles](const Interval& rangeDeg) { makeEven(angles).rangeDeg = rangeDeg; },
        isRead ? "The angles run from A up to B (default: the file's angles, else 0:180)"
               : "The angles run from A up to B (default 0:180)");
    list.add(
            "angle-list", parser::numberList("A,B,..."), listed,
            [&angles](const std::vector<double>& anglesDeg) { angles = ListedAngles{anglesDeg}; },
            "The angles in degrees")
        .excludes({"angles", "range"});
    list.addInput(
            "angle-file",
            [&angles] {
                const auto* found = std::get_if<ListedAngles>(&angles);
                return found != nullptr ? found->path : std::string();
            },
            [&angles](const std::string& path) { angles = ListedAngles{readAngleFile(path), path}; }, "the angle file",
            "A file with a column or a row of angles, in degrees unless it says radians")
        .excludes({"angle-list", "angles", "range"});
}

} // namespace raysum
