#pragma once

#include "core/display/DisplaySettings.h"
#include "ui/model/DisplayImage.h"

#include <QImage>

namespace raysum {

/// A look with what is automatic in it filled in.
struct ResolvedColorMapping {
    Interval window;
    ColorMapping colors;

    bool operator==(const ResolvedColorMapping&) const = default;
};

ResolvedColorMapping resolveColorMapping(const DisplaySettings& display, const DisplayImage& displayImage,
                                         const Volume& volume);

/// A picture as the viewer would show it, drawn without a display: upright, in its true aspect, and with a pixel for
/// each value along its finer axis. Its pixels must be in host memory.
QImage plainImage(const DisplayImage& displayImage, const ResolvedColorMapping& colorMapping);

} // namespace raysum
