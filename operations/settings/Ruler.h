#pragma once

#include <vector>

namespace raysum {

/// Measures on a result: the length between two points, or the angle at the middle one of three.
struct Ruler {
    struct Point {
        double column = 0;
        double row = 0;

        bool operator==(const Point&) const = default;
    };

    std::vector<Point> points;

    [[nodiscard]] bool isAngle() const { return points.size() == 3; }
    bool operator==(const Ruler&) const = default;
};

} // namespace raysum
