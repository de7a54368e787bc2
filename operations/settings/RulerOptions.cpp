#include "operations/settings/RulerOptions.h"

#include "core/Error.h"
#include "core/Format.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

std::optional<std::vector<Ruler>> parseRulers(std::string_view text) {
    const auto isPosition = [](double value) { return std::abs(value) <= largestIndex; };
    std::vector<Ruler> rulers;
    for (const auto& numbers : parser::numberLists().parse(text).value_or(std::vector<std::vector<double>>())) {
        if ((numbers.size() != 4 && numbers.size() != 6) || !std::ranges::all_of(numbers, isPosition)) {
            return std::nullopt;
        }
        Ruler& ruler = rulers.emplace_back();
        for (std::size_t index = 0; index < numbers.size(); index += 2) {
            ruler.points.push_back({numbers[index], numbers[index + 1]});
        }
    }
    return rulers.empty() ? std::nullopt : std::optional(rulers);
}

std::string formatRulers(const std::vector<Ruler>& rulers) {
    std::vector<std::vector<double>> lists;
    for (const Ruler& ruler : rulers) {
        std::vector<double>& numbers = lists.emplace_back();
        for (const Ruler::Point& point : ruler.points) {
            numbers.push_back(point.column);
            numbers.push_back(point.row);
        }
    }
    return parser::numberLists().format(lists);
}

} // namespace

void addRulerOptions(OptionList& list, ViewSettings& views, const ViewName& captured) {
    const OptionParser<std::vector<Ruler>> rulersParser{
        "C,R,C,R[,C,R]/...", "the column and the row of two or three points, with / between rulers", parseRulers,
        formatRulers};
    const auto add = [&](const std::string& name, const std::function<ViewName()>& view, const char* help) {
        const auto get = [&views, view] {
            const auto found = views.rulers.find(view());
            return found != views.rulers.end() ? std::optional(found->second) : std::nullopt;
        };
        const auto set = [&views, view, name](const std::vector<Ruler>& rulers) {
            if (view() == ViewName::Sinogram && std::ranges::any_of(rulers, &Ruler::isAngle)) {
                throw UsageError(formatted("--{} takes no angle in a sinogram, whose rows are not lengths", name));
            }
            views.rulers[view()] = rulers;
        };
        list.add(name, rulersParser, get, set, help);
    };
    add(
        "rulers",
        [&captured] {
            return captured == ViewName::Window || captured == ViewName::Volume ? ViewName::Projection : captured;
        },
        "Measure the length between two points, or the angle at the middle one of three");
    add("slice-rulers", [] { return ViewName::Slice; }, "");
    add("sinogram-rulers", [] { return ViewName::Sinogram; }, "");
    add("reconstruction-rulers", [] { return ViewName::Reconstruction; }, "");
    add("fourier-rulers", [] { return ViewName::Fourier; }, "");
}

} // namespace raysum
