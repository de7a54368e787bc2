#include "io/GeometryFile.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/NumberText.h"
#include "io/formats/points/Fields.h"
#include "io/support/AtomicFile.h"
#include "io/support/MessageText.h"
#include "io/support/TextHeader.h"

#include <algorithm>
#include <cctype>
#include <cmath>

namespace raysum {
namespace points::views {
namespace {

constexpr std::size_t numbersInView = 12;

/// Tells decimal marks from those that group thousands, once it has seen the whole file.
class DecimalMarks {
public:
    void see(std::string_view field, const Number& number) {
        m_hasPoint = m_hasPoint || number.mark == '.';
        m_hasComma = m_hasComma || number.mark == ',';
        m_commaIsDecimal = m_commaIsDecimal || (number.mark == ',' && !mayBeGrouped(field));
    }

    void requireCertain() const {
        if (m_hasComma && (m_hasPoint || !m_commaIsDecimal)) {
            throw Error(
                "its commas could be decimal marks or separate thousands; use decimal points and no other marks");
        }
    }

private:
    bool m_hasPoint = false;
    bool m_hasComma = false;
    bool m_commaIsDecimal = false;
};

void requireView(const ViewGeometry& view) {
    constexpr double leastSine = 1e-6;
    const Vec3 normal = cross(normalized(view.u), normalized(view.v));
    if (!(length(normal) > leastSine)) {
        throw Error("its steps from bin to bin and from row to row span no plane");
    }
    const Vec3 ray = view.diverges() ? view.detectorCenter - view.sourceOrDirection : view.sourceOrDirection;
    if (!(std::abs(dot(normalized(ray), normalized(normal))) > leastSine)) {
        throw Error(view.diverges() ? "its source lies in the detector's plane" : "its rays do not cross the detector");
    }
}

/// Columns count by their place, so a header that names each vector's axes in another order would be misread.
void requireAxesInOrder(const Fields& names) {
    std::string axes;
    for (const std::string_view name : names) {
        const std::size_t letter = name.find_last_of("xyzXYZ");
        axes += letter == std::string_view::npos ? ' ' : static_cast<char>(std::tolower(name[letter]));
    }
    constexpr std::string_view inOrder = "xyzxyzxyzxyz";
    if (axes != inOrder && std::ranges::is_permutation(axes, inOrder)) {
        throw Error("its header has the columns in another order; they must be x, y and z of the source or the rays' "
                    "direction, of the detector's centre, of the step from bin to bin and of the step from row to row");
    }
}

ViewGeometry viewIn(const Fields& fields, BeamKind beam, DecimalMarks& marks) {
    constexpr double farthestMm = 1e15;
    std::vector<double> numbers;
    for (const std::string_view field : fields) {
        const std::optional<Number> number = numberIn(field);
        if (!number || !(std::abs(number->value) < farthestMm)) {
            throw Error(formatted("{} is not a length in mm", quoted(decodeText(field.substr(0, 400)))));
        }
        marks.see(field, *number);
        numbers.push_back(number->value);
    }
    if (numbers.size() != numbersInView) {
        throw Error(formatted("it has {} numbers, and a view has {}", numbers.size(), numbersInView));
    }
    const auto vector = [&](std::size_t first) { return Vec3{numbers[first], numbers[first + 1], numbers[first + 2]}; };
    const ViewGeometry view{beam, vector(0), vector(3), vector(6), vector(9)};
    requireView(view);
    return view;
}

std::vector<ViewGeometry> viewsIn(std::string_view text, BeamKind beam) {
    std::vector<ViewGeometry> views;
    DecimalMarks marks;
    for (std::int64_t lineNumber = 1; !text.empty(); ++lineNumber) {
        const std::string_view line = trimmed(takeLine(text));
        if (isEmptyRow(line) || isComment(line)) {
            continue;
        }
        const std::string_view uncommented = trimmed(line.substr(0, line.find(" #")));
        Fields fields = split(uncommented, likeliestSeparator(uncommented));
        fields.resize(filledCount(fields));
        if (views.empty() && numberCount(fields) == 0) {
            for (const char separator : separators) { // A header has no numbers to tell its own by.
                requireAxesInOrder(split(uncommented, separator));
            }
            continue;
        }
        try {
            views.push_back(viewIn(fields, beam, marks));
        } catch (const Error& error) {
            throw Error(formatted("line {}: {}", lineNumber, error.what()));
        }
    }
    marks.requireCertain();
    if (views.empty()) {
        throw Error("it holds no views");
    }
    return views;
}

} // namespace
} // namespace points::views

std::vector<ViewGeometry> readGeometryFile(const std::string& path, BeamKind beam) {
    try {
        return points::views::viewsIn(points::readList(path), beam);
    } catch (const Error& error) {
        throw Error(formatted("cannot read the views in {}: {}", path, error.what()));
    }
}

void writeGeometryFile(const std::string& path, const ViewGeometry& view) {
    std::string line;
    for (const Vec3& vector : {view.sourceOrDirection, view.detectorCenter, view.u, view.v}) {
        for (const Axis axis : allAxes) {
            line += formatNumber(vector[axis] + 0.0) + ' '; // Adding 0 turns -0 into 0.
        }
    }
    line.back() = '\n';
    writeAtomically(path, [&](QIODevice& file) { writeBytes(file, std::as_bytes(std::span(line))); });
}

} // namespace raysum
