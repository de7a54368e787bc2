#include "io/support/DirectionCosines.h"

#include "core/image/Length.h"
#include "io/support/TextHeader.h"

#include <array>
#include <cmath>

namespace raysum {
namespace {

std::optional<Vec3> normalized(const Vec3& vector) {
    const std::optional<double> size = knownSpacing(length(vector));
    return size ? std::optional(1 / *size * vector) : std::nullopt;
}

} // namespace

std::optional<double> millimetresPer(const QString& unit) {
    struct Unit {
        const char* names;
        double millimetres;
    };
    constexpr std::array units{
        Unit{"|mm|millimet(er|re)s?", 1},  Unit{"cm|centimet(er|re)s?", 10},
        Unit{"m|met(er|re)s?", 1000},      Unit{"[uµμ]m|microns?|micromet(er|re)s?", 1e-3},
        Unit{"nm|nanomet(er|re)s?", 1e-6}, Unit{"[aå]|[aå]ngstr(o|ö|oe)ms?", 1e-7},
        Unit{"pm|picomet(er|re)s?", 1e-9}, Unit{"in|inch(es)?", 25.4},
    };
    for (const Unit& known : units) {
        if (matches(unit, known.names)) {
            return known.millimetres;
        }
    }
    return std::nullopt;
}

std::optional<double> knownSpacing(double spacing) {
    return isLength(std::abs(spacing)) ? std::optional(std::abs(spacing)) : std::nullopt;
}

double length(const Vec3& vector) {
    return std::sqrt(dot(vector, vector));
}

std::optional<Orientation> sliceFrame(const Vec3& row, const Vec3& column) {
    const std::optional<Vec3> x = normalized(row);
    const std::optional<Vec3> z = normalized(cross(x.value_or(Vec3()), normalized(column).value_or(Vec3())));
    return x && z ? std::optional(Orientation{*x, cross(*z, *x), *z}) : std::nullopt;
}

Vec3 inFrame(const Orientation& frame, const Vec3& point) {
    return {dot(point, frame.x), dot(point, frame.y), dot(point, frame.z)};
}

void setRowShear(ImageInfo& header, double cosine) {
    constexpr double rounding = 1e-3;
    std::optional<double>& spacingMm = header.spacingMm.y;
    if (spacingMm && std::abs(cosine) > rounding && std::abs(cosine) < 1) {
        header.rowShiftMm = *spacingMm * cosine;
        *spacingMm *= std::sqrt(1 - cosine * cosine);
    }
}

void setAxisDirections(ImageInfo& header, const PerAxis<Vec3>& directions, bool patient) {
    constexpr double rounding = 1e-3;
    std::optional<Orientation> frame = sliceFrame(directions.x, directions.y);
    if (!frame) {
        return;
    }
    setRowShear(header, dot(frame->x, directions.y) / length(directions.y));
    const Vec3 stack = normalized(directions.z).value_or(frame->z);
    if (dot(stack, frame->z) < 0) {
        frame->z = -1 * frame->z;
    }
    const Vec3 lean = inFrame(*frame, stack);
    if (header.spacingMm.z && lean.z > rounding && std::hypot(lean.x, lean.y) > rounding) {
        const Vec3 stepMm = *header.spacingMm.z * lean;
        header.spacingMm.z = stepMm.z;
        header.slicePositionMm = [stepMm](std::int64_t slice) { return static_cast<double>(slice) * stepMm; };
    }
    if (patient) {
        header.orientation = frame;
    }
}

} // namespace raysum
