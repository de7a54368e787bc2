#pragma once

#include "core/volume/Space.h"

#include <optional>

namespace raysum {

enum class ColourMap : std::uint8_t { Gray, Viridis, Magma, Bone, Diverging };

/// How values between the ends of the window become colours.
struct Shading {
    ColourMap colourMap = ColourMap::Gray;
    bool inverted = false;
    double gamma = 1;
    bool logarithmic = false;

    bool operator==(const Shading&) const = default;
};

constexpr Interval centredOn(double middle, double width) {
    return {middle - width / 2, middle + width / 2};
}

/// A magnification of the fitted picture about a point of it, given in fractions of its shown width and height.
struct Zoom {
    double factor = 1;
    double centreX = 0.5;
    double centreY = 0.5;

    static constexpr Interval limits{0.01, 1000};
    bool operator==(const Zoom&) const = default;
};

/// A line on a result, from one (column, row) to another.
struct Segment {
    double fromColumn = 0;
    double fromRow = 0;
    double toColumn = 0;
    double toRow = 0;

    bool operator==(const Segment&) const = default;
};

/// How one view shows its values. Changing it computes nothing again.
struct Look {
    std::optional<Interval> window; ///< Automatic without one.
    bool locked = false;            ///< Keeps the window even when the values become another quantity.
    Shading shading;
    bool nearest = false;
    Zoom zoom;
    std::optional<Segment> line; ///< The values along it are plotted.

    bool operator==(const Look&) const = default;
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
