#pragma once

#include "io/ImageReader.h"

#include <QString>

namespace raysum {

// How readers record what a file says of its channels, time points and segments.

/// Each frame has red, green and blue, and is read as luminance unless one of them is asked for.
void markAsColor(ImageInfo& header);

struct FrameDimension {
    std::int64_t size = 1;
    bool isChannel = false;
};

/// The first run of channel dimensions makes the channels, and all others count time points.
void setFrameDimensions(ImageInfo& header, const std::vector<FrameDimension>& fastestFirst);

/// None for what is no unit of time.
std::optional<double> secondsPer(const QString& unit);

/// Records the interval between time points, if the unit is one of time.
void setTimeStep(ImageInfo& header, double step, const QString& unit);

/// A name from a file, as one line of bounded length.
std::string plainName(const QString& name);

constexpr Rgb opaqueColor(std::uint8_t red, std::uint8_t green, std::uint8_t blue) {
    return 0xFF000000U | Rgb{red} << 16U | Rgb{green} << 8U | blue;
}

/// From red, green and blue between 0 and 1, such as "1 0.5 0".
std::optional<Rgb> colorFromFractions(const QString& text);

} // namespace raysum
