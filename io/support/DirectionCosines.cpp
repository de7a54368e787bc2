#include "io/support/DirectionCosines.h"

#include "core/image/Length.h"
#include "io/support/TextHeader.h"

#include <array>
#include <cmath>

namespace raysum {
namespace {

/// A change of sign leaves them, and they would be printed as -0.
Vec3 withoutNegativeZeros(const Vec3& vector) {
    return vector + Vec3();
}

void setDirection(ImageInfo& header, const Orientation& direction) {
    for (const Axis axis : allAxes) {
        header.direction[axis] = withoutNegativeZeros(direction[axis]);
    }
}

std::optional<Vec3> unitAlong(const Vec3& vector) {
    const std::optional<double> size = knownSpacing(stepLength(vector));
    return size ? std::optional(1 / *size * vector) : std::nullopt;
}

std::optional<Vec3> knownPosition(const Vec3& pointMm) {
    const bool known = isCoordinate(pointMm.x) && isCoordinate(pointMm.y) && isCoordinate(pointMm.z);
    return known ? std::optional(withoutNegativeZeros(pointMm)) : std::nullopt;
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

double stepLength(const Vec3& step) {
    return std::sqrt(dot(step, step));
}

std::optional<Orientation> sliceFrame(const Vec3& row, const Vec3& column) {
    const std::optional<Vec3> x = unitAlong(row);
    const std::optional<Vec3> z = unitAlong(cross(x.value_or(Vec3()), unitAlong(column).value_or(Vec3())));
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

bool isCoordinate(double valueMm) {
    return std::abs(valueMm) < 1e11;
}

void setPosition(ImageInfo& header, const Vec3& originMm, const PerAxis<Vec3>& directions) {
    constexpr double leastDeterminant = 1e-3;
    Orientation units;
    for (const Axis axis : allAxes) {
        units[axis] = unitAlong(directions[axis]).value_or(Vec3());
    }
    if (std::abs(dot(cross(units.x, units.y), units.z)) > leastDeterminant) {
        header.originMm = knownPosition(originMm);
        setDirection(header, units);
    }
}

void setAxisDirections(ImageInfo& header, const PerAxis<Vec3>& directions, const std::optional<Vec3>& originMm,
                       bool patient) {
    constexpr double rounding = 1e-3;
    std::optional<Orientation> frame = sliceFrame(directions.x, directions.y);
    if (!frame) {
        return;
    }
    setRowShear(header, dot(frame->x, directions.y) / stepLength(directions.y));
    const Vec3 stack = unitAlong(directions.z).value_or(frame->z);
    if (dot(stack, frame->z) < 0) {
        frame->z = -1 * frame->z;
    }
    const Vec3 lean = inFrame(*frame, stack);
    if (header.spacingMm.z && lean.z > rounding && std::hypot(lean.x, lean.y) > rounding) {
        const Vec3 stepMm = *header.spacingMm.z * lean;
        header.spacingMm.z = stepMm.z;
        header.slicePositionMm = [stepMm](std::int64_t slice) { return static_cast<double>(slice) * stepMm; };
    }
    header.originMm = originMm ? knownPosition(*originMm) : std::nullopt;
    setDirection(header, *frame);
    header.relatesToPatient = patient;
}

} // namespace raysum
