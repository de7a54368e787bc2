#pragma once

#include "core/image/Volume.h"

namespace raysum {

/// The path of a round brush. With one point it is a disc.
struct Stroke {
    /// In the slice's voxels.
    struct Point {
        double column = 0;
        double row = 0;

        bool operator==(const Point&) const = default;
    };

    double value = 0;
    double radiusMm = 1;
    std::vector<Point> points;

    [[nodiscard]] bool isDisc() const { return points.size() == 1; }
    bool operator==(const Stroke&) const = default;
};

/// Later strokes cover earlier ones.
using Drawing = std::vector<Stroke>;

/// The axis along which a volume is one slice. Only such a volume can be drawn in.
std::optional<Axis> drawingAxis(const Size3& size);

/// The slice with the strokes in it, as floats. A voxel at a stroke's edge gets a share of its value. Throws UsageError
/// for a volume of several slices.
Volume withDrawing(const Volume& slice, const Drawing& drawing);

} // namespace raysum
