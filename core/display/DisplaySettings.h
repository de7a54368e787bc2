#pragma once

#include "core/display/Rgb.h"
#include "core/image/Box.h"

#include <optional>

namespace raysum {

enum class ColorMap : std::uint8_t { Gray, Viridis, Magma, Bone, Diverging, Hot };

/// How values between the ends of the window become colours.
struct ColorMapping {
    ColorMap colorMap = ColorMap::Gray;
    bool inverted = false;
    double gamma = 1;
    bool logarithmic = false; ///< Over three decades of the distance from the window's low end.
    bool logOfValues = false; ///< Over the window's own decades. It comes first, where the window lies above 0.
    std::optional<Rgb> tint;  ///< A ramp from black to this colour, in place of the colour map.

    bool operator==(const ColorMapping&) const = default;
};

constexpr Interval centeredOn(double middle, double width) {
    return {middle - width / 2, middle + width / 2};
}

/// A magnification of the fitted image about a point of it, given in fractions of its shown width and height.
struct Zoom {
    double factor = 1;
    double centerX = 0.5;
    double centerY = 0.5;

    static constexpr Interval limits{0.01, 1000};
    bool operator==(const Zoom&) const = default;
};

/// A line on a result, from one (column, row) to another.
struct ProfileLine {
    double fromColumn = 0;
    double fromRow = 0;
    double toColumn = 0;
    double toRow = 0;

    bool operator==(const ProfileLine&) const = default;
};

/// How one view shows its values. Changing it computes nothing again.
struct DisplaySettings {
    std::optional<Interval> window; ///< Automatic without one.
    bool locked = false;            ///< Keeps the window even when the values become another quantity.
    ColorMapping colors;
    bool nearest = false;
    Zoom zoom;
    std::optional<ProfileLine> line; ///< The values along it are plotted.

    bool operator==(const DisplaySettings&) const = default;
};

enum class VolumePreset : std::uint8_t { Bone, SoftTissue, General };

/// The 3D view's camera, which circles the volume.
struct Camera {
    double azimuthDeg = 48;
    double elevationDeg = 16;
    double zoom = 1;

    bool operator==(const Camera&) const = default;
};

enum class Theme : std::uint8_t { Dark, Light };

} // namespace raysum
