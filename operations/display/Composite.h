#pragma once

// From values to colours on the CPU, as the window's shader does it.

#include "core/display/ValueSample.h"
#include "core/geometry/ImagePlane.h"
#include "operations/settings/CommandLineWriter.h"

#include <span>

class QImage;
class QTransform;

namespace raysum {

struct ShownLayer;

/// Display settings with what is automatic in them filled in.
struct ResolvedColorMapping {
    Interval window;
    ColorMapping colors; ///< Has at most one of its two logarithms.

    /// With g as this, `logOfValues` takes a fraction f of the window to log(1 + g f) / log(1 + g). 0 where the scale
    /// is linear. No lookup table has enough entries for many decades, so this comes before the table.
    [[nodiscard]] double logGain() const;
    /// Where a value lies in the lookup table: from 0 to 1, or NaN.
    [[nodiscard]] double fractionOf(double value) const;

    bool operator==(const ResolvedColorMapping&) const = default;
};

ResolvedColorMapping resolveColorMapping(const DisplaySettings& display, const ValueSample& values,
                                         const ProjectionRequest& request, const VolumeInfo& volume);

/// From fractions of a result's columns and rows to fractions of the image's shown width and height.
QTransform uprightTransform(const ImagePlane& layout);

/// Layers as the viewer would show them, on black: upright, in their true aspect, and with a pixel for each value along
/// the finer axis. It reads their `values` and `depths`, not their `pixels`. Label maps go over all others.
QImage composite(std::span<const ShownLayer> layers, const ImagePlane& layout);

/// Writes the composite(), with a note of the command that makes it. Throws Error.
void savePicture(const std::string& path, std::span<const ShownLayer> layers, const ImagePlane& layout,
                 const CommandInvocation& madeBy);

/// The same for one opaque layer.
void savePicture(const std::string& path, const Image& values, const ImagePlane& layout,
                 const ResolvedColorMapping& colorMapping, const CommandInvocation& madeBy);

/// The same for a volume of one slice.
void saveSlicePicture(const std::string& path, const Volume& slice, const DisplaySettings& display,
                      const CommandInvocation& madeBy);

} // namespace raysum
